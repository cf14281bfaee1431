import { vec3d } from 'wgpu-matrix';
import { nearestOnTriangle } from '../../engine/core/geometry/triangles.ts';
import { GRAVITY, mean, sum } from '../../engine/core/math.ts';
import { TICK_SECONDS, TICKS_PER_SECOND } from '../../engine/core/time.ts';
import { unitNormals } from '../../engine/simulation/skin/skinning.ts';
import { percentile } from '../../engine/simulation/tissue/measure.ts';
import type { HostModel } from './host-model.ts';

const HOLD_TICKS = 40;
const [FALL_TICKS, STOP_TICKS] = [12, 4];
const pointOf = (positions: Float32Array, vertex: number) =>
  Float64Array.from(positions.subarray(3 * vertex, 3 * vertex + 3));

/** Bends a limb's middle joint to so many degrees from straight. @param towards The way that its far end goes. */
export function bend(host: HostModel, limb: readonly [string, string, string], towards: number[], degrees: number) {
  const [top, middle, end] = limb.map((role) => host.joint(role));
  const [upper, lower] = [vec3d.subtract(middle, top), vec3d.subtract(end, middle)];
  const bound = (vec3d.angle(upper, lower) * 180) / Math.PI;
  // A limb that is bound nearly straight does not show its hinge.
  const axis = vec3d.normalize(vec3d.cross(upper, bound > 20 ? lower : towards));
  const signed = Math.atan2(vec3d.dot(vec3d.cross(upper, lower), axis), vec3d.dot(upper, lower));
  return { role: limb[1], axis, degrees: degrees - (signed * 180) / Math.PI };
}

export const ARM = ['rightUpperArm', 'rightLowerArm', 'rightHand'] as const;
export const LEG = ['rightUpperLeg', 'rightLowerLeg', 'rightFoot'] as const;

/** Millimetres round the upper arm: straight and bent at its middle, and tensed at its largest. */
export async function measureArm(host: HostModel) {
  const girthAt = async (degrees: number, activation: number, places: readonly number[]) => {
    host.pose([bend(host, ARM, [0, 0, 1], degrees)]);
    host.tense(activation);
    await host.hold(HOLD_TICKS);
    const positions = host.vertices();
    return 1000 * Math.max(...places.map((along) => tape(host, positions, along)));
  };
  const straightMm = await girthAt(0, 0, [0.5]);
  const bentMm = await girthAt(100, 0, [0.5]);
  const tensedMm = await girthAt(100, 1, [0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7]);
  return { straightMm, bentMm, tensedMm, bentGain: bentMm / straightMm - 1, tensedGain: tensedMm / straightMm - 1 };
}

/** The perimeter of a section's convex hull is π times its mean width (Cauchy). */
function tape(host: HostModel, positions: Float32Array, along: number): number {
  const [shoulder, elbow] = ARM.map((role) => host.joint(role));
  const centre = vec3d.lerp(shoulder, elbow, along);
  const axis = vec3d.normalize(vec3d.subtract(elbow, shoulder));
  const section: Float64Array[] = [];
  for (const [corner, vertex] of host.triangles.entries()) {
    if (host.roles[vertex] !== ARM[0]) continue;
    const other = host.triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    if (host.roles[other] !== ARM[0]) continue;
    const [a, b] = [vertex, other].map((end) => vec3d.subtract(pointOf(positions, end), centre));
    const [from, to] = [vec3d.dot(a, axis), vec3d.dot(b, axis)];
    if (from * to < 0) section.push(vec3d.lerp(a, b, from / (from - to)));
  }
  const across = vec3d.normalize(vec3d.cross(axis, [0, 0, 1]));
  const widths = Array.from({ length: 180 }, (_, degree) => {
    const angle = (degree * Math.PI) / 180;
    const direction = vec3d.addScaled(vec3d.scale(across, Math.cos(angle)), vec3d.cross(axis, across), Math.sin(angle));
    const reaches = section.map((point) => vec3d.dot(point, direction));
    return Math.max(...reaches) - Math.min(...reaches);
  });
  return Math.PI * mean(widths);
}

/** Degrees by which the normals of the mesh's own triangles turn on trunk and limbs, from relaxed to tensed. */
export async function measureNormals(host: HostModel) {
  const normalsAt = async (activation: number) => {
    host.pose([]);
    host.tense(activation);
    await host.hold(HOLD_TICKS);
    return unitNormals(host.vertices(false), host.triangles);
  };
  const [relaxed, tensed] = [await normalsAt(0), await normalsAt(1)];
  const turns = host.roles.flatMap((role, vertex) =>
    /hips|spine|chest|Shoulder|Arm|Leg/.test(role)
      ? (vec3d.angle(pointOf(relaxed, vertex), pointOf(tensed, vertex)) * 180) / Math.PI
      : [],
  );
  return { medianDeg: percentile(turns, 0.5), p90Deg: percentile(turns, 0.9) };
}

/** After a drop of 0.2 m: the greatest mean downward motion, the swing back as a share of that, and what is left after 1 s. */
export async function measureDrop(host: HostModel, activation: number) {
  const speeds = Array.from({ length: FALL_TICKS + STOP_TICKS }, (_, tick) =>
    tick < FALL_TICKS ? tick + 0.5 : FALL_TICKS * (1 - (tick + 0.5 - FALL_TICKS) / STOP_TICKS),
  );
  const steps = speeds.map((speed) => speed * GRAVITY * TICK_SECONDS ** 2);
  host.pose([]);
  host.tense(activation);
  host.height = sum(steps);
  await host.hold(2 * HOLD_TICKS);
  const rest = host.vertices(false);
  const [hips, shoulders] = [LEG[0], ARM[0]].map((role) => host.joint(role));
  const navel = hips[1] + 0.3 * (shoulders[1] - hips[1]);
  const all = [...host.roles.keys()];
  const patches = [
    all.filter(
      (v) => Math.abs(rest[3 * v]) < 0.05 && Math.abs(rest[3 * v + 1] - navel) < 0.06 && rest[3 * v + 2] > hips[2],
    ),
    all.filter((v) => host.roles[v] === LEG[0]),
  ];
  const sinks = patches.map((): number[] => []);
  for (let tick = 0; tick < steps.length + 1.25 * TICKS_PER_SECOND; tick++) {
    host.height -= steps[tick] ?? 0;
    await host.hold(1);
    const now = host.vertices(false);
    for (const [i, patch] of patches.entries())
      sinks[i].push(1000 * mean(patch.map((v) => rest[3 * v + 1] - now[3 * v + 1])));
  }
  host.height = 0;
  const [belly, thigh] = sinks.map((mm) => {
    const peakMm = Math.max(...mm);
    const swingBack = -Math.min(...mm.slice(mm.indexOf(peakMm))) / peakMm;
    return { peakMm, swingBack, lateMm: Math.max(...mm.slice(steps.length + TICKS_PER_SECOND).map(Math.abs)) };
  });
  return { belly, thigh };
}

/** How many of the calf's vertices lie over 5 mm inside the thigh, with the knee at 140°. */
export async function measureKnee(host: HostModel): Promise<number> {
  host.pose([bend(host, LEG, [0, 0, -1], 140)]);
  host.tense(0);
  await host.hold(HOLD_TICKS);
  const positions = host.vertices();
  const { roles } = host;
  const triangles = host.triangles.filter((_, i, all) =>
    [0, 1, 2].every((k) => roles[all[i - (i % 3) + k]] === LEG[0]),
  );
  const [nearest, normal, ...rays] = [0, 1, 2, 3, 4].map(() => vec3d.create());
  return [...roles.keys()].filter((vertex) => {
    if (roles[vertex] !== LEG[1]) return false;
    const point = pointOf(positions, vertex);
    let [least, solidAngle] = [Infinity, 0];
    for (let i = 0; i < triangles.length; i += 3) {
      // biome-ignore format: the triangle, then the point
      const squared = nearestOnTriangle(
        positions, triangles[i], triangles[i + 1], triangles[i + 2],
        point[0], point[1], point[2], nearest,
      );
      least = Math.min(least, squared);
      for (let corner = 0; corner < 3; corner++) {
        for (let k = 0; k < 3; k++) rays[corner][k] = positions[3 * triangles[i + corner] + k] - point[k];
        vec3d.normalize(rays[corner], rays[corner]);
      }
      const cosines = vec3d.dot(rays[0], rays[1]) + vec3d.dot(rays[1], rays[2]) + vec3d.dot(rays[2], rays[0]);
      solidAngle += 2 * Math.atan2(vec3d.dot(rays[0], vec3d.cross(rays[1], rays[2], normal)), 1 + cosines);
    }
    // The thigh is open at both ends, so a point is inside where it sees more of it than of the sky.
    return solidAngle > 2 * Math.PI && least > 0.005 ** 2;
  }).length;
}
