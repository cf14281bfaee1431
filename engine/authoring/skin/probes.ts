import * as L from '../../../shaders/skin-layout.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import type { ClearanceProbes } from '../../simulation/skin/clearance.ts';
import { type Probes, SKIN_RADIUS } from '../../simulation/skin/drape.ts';
import { neighboursOf } from '../../simulation/skin/neighbours.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { INFLUENCES, unitNormals } from '../../simulation/skin/skinning.ts';
import { addBoneWeights, type Flesh, thinOut } from './flesh.ts';

/** Metres: flesh down to each depth has probes this far apart. What lies deeper never comes near the skin. */
type Strata = readonly {
  readonly depth: number;
  readonly spacing: number;
  /** Each muscle has probes of its own, as it may slide out from under its neighbours'. */
  readonly byMuscle?: boolean;
}[];

/** For a shell, depth counts from the top of the flesh, which lies up to `DEEPEST` under it. */
const SHELL_STRATA: Strata = [
  { depth: 0.004, spacing: 0.012 },
  { depth: 0.014, spacing: 0.024 },
];
const DEEPEST = 0.036;

/** For each point of the flesh, the surface's nearest vertex within `reach`, or -1; and how far under that it lies. */
function sound({ positions, triangles }: Envelope, flesh: Flesh, reach: number) {
  const tree = new PointTree(positions);
  const normals = unitNormals(positions, triangles);
  const homes = new Int32Array(flesh.positions.length / 3).map((_, point) =>
    tree.nearest(flesh.positions, point, reach),
  );
  const heightOver = (vertex: number, point: number) => {
    let [height, squared] = [0, 0];
    for (let k = 0; k < 3; k++) {
      const offset = flesh.positions[3 * point + k] - positions[3 * vertex + k];
      height += offset * normals[3 * vertex + k];
      squared += offset * offset;
    }
    return { height, asideSquared: squared - height * height };
  };
  const depths = Float32Array.from(homes, (home, point) => (home < 0 ? Infinity : -heightOver(home, point).height));
  return { homes, depths, heightOver };
}

/** The shallowest point in each cube of its stratum, in the order of the vertices over them. */
function choose(
  flesh: Flesh,
  homes: Int32Array,
  depths: Float32Array,
  strata: Strata,
  isWanted: (point: number) => boolean,
) {
  const candidates = [...homes.keys()].filter((point) => homes[point] >= 0 && isWanted(point));
  candidates.sort((a, b) => depths[a] - depths[b]);
  return strata
    .flatMap(({ depth, spacing, byMuscle }, layer) => {
      const from = strata[layer - 1]?.depth ?? -Infinity;
      const groups: number[][] = [];
      for (const point of candidates) {
        if (depths[point] < from || depths[point] >= depth) continue;
        const group = byMuscle ? flesh.muscles[point] + 1 : 0;
        groups[group] ??= [];
        groups[group].push(point);
      }
      return groups.flatMap((points) => thinOut(flesh.positions, points, spacing));
    })
    .sort((a, b) => homes[a] - homes[b]);
}

function packProbes(
  { corners, shares }: Flesh,
  points: readonly number[],
  homes: Int32Array,
  carrierOf: (corner: number) => number,
  clearanceOf: (point: number) => number,
): Uint32Array {
  const probes = new Uint32Array(4 * L.PROBE_STRIDE * points.length);
  const floats = new Float32Array(probes.buffer);
  for (const [probe, point] of points.entries()) {
    const at = 4 * L.PROBE_STRIDE * probe;
    for (let i = 0; i < 4; i++) {
      probes[at + 4 * L.PROBE_CORNERS + i] = carrierOf(corners[4 * point + i]);
      floats[at + 4 * L.PROBE_SHARES + i] = shares[4 * point + i];
    }
    probes[at + 4 * L.PROBE_HOME] = homes[point];
    floats[at + 4 * L.PROBE_HOME + 1] = clearanceOf(point);
  }
  return probes;
}

/** Numbers things from 0, in the order in which they are first asked for. */
function numbering(): { numbers: Map<number, number>; numberOf(thing: number): number } {
  const numbers = new Map<number, number>();
  return { numbers, numberOf: (thing) => numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1 };
}

/** The muscles that hold a shell up; and for each of its vertices, the height at which bone does. @param count Of those that can move. */
export function shellProbes(envelope: Envelope, flesh: Flesh, count: number): { probes: Probes; floor: Float32Array } {
  const { homes, depths, heightOver } = sound(envelope, flesh, DEEPEST);
  const isMuscle = (point: number) => flesh.corners[4 * point] < flesh.latticeCount;
  const { numbers, numberOf } = numbering();
  const tops = new Float32Array(envelope.positions.length / 3).fill(Infinity);
  for (const [point, home] of homes.entries()) if (home >= 0) tops[home] = Math.min(tops[home], depths[point]);
  const buried = depths.map((depth, point) => depth - tops[homes[point]]);
  const chosen = choose(flesh, homes, buried, SHELL_STRATA, (point) => isMuscle(point) && homes[point] < count);
  const probes = packProbes(flesh, chosen, homes, numberOf, () => 0);

  const carriers = new Uint32Array(4 * L.CARRIER_STRIDE * numbers.size);
  const floats = new Float32Array(carriers.buffer);
  for (const [vertex, carrier] of numbers) {
    const at = 4 * L.CARRIER_STRIDE * carrier;
    const influences = [INFLUENCES * vertex, INFLUENCES * (vertex + 1)];
    floats.set(flesh.boundCarriers.subarray(3 * vertex, 3 * vertex + 3), at + 4 * L.CARRIER_PLACE);
    carriers[at + 4 * L.CARRIER_PLACE + 3] = vertex;
    floats.set(flesh.carriers.weights.subarray(...influences), at + 4 * L.CARRIER_WEIGHTS);
    carriers.set(flesh.carriers.joints.subarray(...influences), at + 4 * L.CARRIER_BONES);
  }

  const floor = new Float32Array(envelope.positions.length / 3).fill(-DEEPEST);
  const { starts, list } = neighboursOf(envelope.triangles, floor.length);
  for (const [point, home] of homes.entries()) {
    if (home < 0 || isMuscle(point)) continue;
    for (const vertex of [home, ...list.subarray(starts[home], starts[home + 1])]) {
      const { height, asideSquared } = heightOver(vertex, point);
      floor[vertex] = Math.max(floor[vertex], height - asideSquared / (2 * SKIN_RADIUS));
    }
  }
  return { probes: { probes, carriers, latticeCount: flesh.latticeCount }, floor: floor.slice(0, count) };
}

/** Metres that the built-in skin keeps from a probe, besides a share of its fat, unless it lay nearer at rest. */
const [CLEARANCE, LEAST_CLEARANCE, FAT_KEPT] = [0.005, 0.0018, 0.15];

/** The muscles and bones that could come through the built-in skin. @param fat Metres on the trunk. */
export function clearanceProbes(envelope: Envelope, flesh: Flesh, fat: number): ClearanceProbes {
  const { joints, weights, rig } = envelope;
  const { latticeCount, carriers } = flesh;
  const strata = [
    { depth: 0.0035, spacing: 0.003 },
    { depth: fat + 0.018, spacing: 0.01, byMuscle: true },
    { depth: fat + 0.05, spacing: 0.02 },
  ];
  const { homes, depths } = sound(envelope, flesh, strata[2].depth);
  const ridesAlone = (point: number) =>
    depths[point] > LEAST_CLEARANCE &&
    flesh.corners[4 * point] >= latticeCount &&
    weights[INFLUENCES * homes[point]] > 0.999 &&
    joints[INFLUENCES * homes[point]] === carriers.joints[INFLUENCES * flesh.corners[4 * point]];
  // What a shoulder blade carries comes up from the depths under a raised arm.
  const gliders = [...rig.bones.keys()].filter((bone) => rig.bones[bone].rhythm && !rig.bones[bone].follows);
  const boneWeights = new Float32Array(rig.bones.length);
  const shallowest = depths.map((depth, point) => {
    if (depth < strata[1].depth || depth === Infinity) return depth;
    addBoneWeights(flesh, point, boneWeights.fill(0));
    return gliders.some((bone) => boneWeights[bone] > 0.3) ? strata[1].depth - 1e-4 : depth;
  });
  const { numbers, numberOf } = numbering();
  const probes = packProbes(
    flesh,
    choose(flesh, homes, shallowest, strata, (point) => !ridesAlone(point)),
    homes,
    (corner) => (corner < latticeCount ? corner : latticeCount + numberOf(corner)),
    (point) => Math.max(LEAST_CLEARANCE, Math.min(0.7 * depths[point], CLEARANCE + FAT_KEPT * fat)),
  );
  const used = [...numbers.keys()];
  return {
    probes,
    latticeCount,
    bonePoints: Float32Array.from(
      used.flatMap((corner) => [...carriers.positions.subarray(3 * corner, 3 * corner + 3)]),
    ),
    bones: Uint8Array.from(used, (corner) => carriers.joints[INFLUENCES * corner]),
  };
}
