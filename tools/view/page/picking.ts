import { Box3, Matrix4, Quaternion, type Ray, Vector3 } from 'three/webgpu';
import { POSE_STRIDE, posePoint } from '../../../engine/core/geometry/poses.ts';
import { placePoints } from '../../../engine/core/geometry/tets.ts';
import type { Actor } from './actor.ts';
import type { DisplayOptions } from './controls.ts';
import { readDrawnLattice } from './drawn-lattice.ts';

/** Metres: how far a ray may miss a line, or a bone's box. */
const LINE_REACH = 0.008;
const BOX_REACH = 0.02;
const UNIT_SCALE = new Vector3(1, 1, 1);

interface Hit {
  readonly actor: Actor;
  readonly distance: number;
}

export interface BoneHit extends Hit {
  readonly bone: number;
}

export interface MuscleHit extends Hit {
  readonly name: string;
  /** The figure's lines that drive it. A tendon has none. */
  readonly lines: readonly number[];
}

/** By the figure's boxes, which need no read-back, so that a press knows at once whether it has hold of a body. */
export function pickBone(actors: readonly Actor[], ray: Ray): BoneHit | undefined {
  return nearest(actors.flatMap((actor) => boneHits(actor, ray)));
}

/** Among the layers that are shown. */
export async function pickMuscle(
  actors: readonly Actor[],
  ray: Ray,
  display: DisplayOptions,
): Promise<MuscleHit | undefined> {
  const lines = display.lines ? actors.flatMap((actor) => lineHits(actor, ray)) : [];
  const fleshed = actors.filter(
    ({ character }) => character.mesh && (display.muscles || display.strokes || display.tets),
  );
  const volumes = await Promise.all(fleshed.map((actor) => volumeHits(actor, ray)));
  return nearest([...lines, ...volumes.flat()]);
}

function boneHits(actor: Actor, ray: Ray): BoneHit[] {
  const { figure, poses } = actor.character;
  return figure.bones.flatMap(({ box }, bone) => {
    const turn = new Quaternion().fromArray(poses, bone * POSE_STRIDE + 3).multiply(new Quaternion(...box.rotation));
    const local = ray.clone().applyMatrix4(new Matrix4().compose(actor.boneCentre(bone), turn, UNIT_SCALE).invert());
    const bounds = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...box.size)).expandByScalar(BOX_REACH);
    const point = local.intersectBox(bounds, new Vector3());
    return point ? [{ actor, bone, distance: point.distanceTo(local.origin) }] : [];
  });
}

function lineHits(actor: Actor, ray: Ray): MuscleHit[] {
  const { figure, poses } = actor.character;
  const onRay = new Vector3();
  return figure.lines.flatMap(({ name, path }, line) => {
    const points = path.map(({ bone, point }) => new Vector3().fromArray(posePoint(poses, bone, point, [0, 0, 0])));
    return points.slice(1).flatMap((end, start) => {
      const missed = ray.distanceSqToSegment(points[start], end, onRay) > LINE_REACH ** 2;
      return missed ? [] : [{ actor, name, lines: [line], distance: onRay.distanceTo(ray.origin) }];
    });
  });
}

async function volumeHits(actor: Actor, ray: Ray): Promise<MuscleHit[]> {
  const { Anatomy, Character, Muscle } = actor.world.components;
  const { entity } = actor.character;
  const allTendons = Character.tendons[entity];
  const lines = Anatomy.muscles[entity].map((muscle) => Muscle.tendons[muscle].map((own) => allTendons.indexOf(own)));
  const { body, origin, vertices } = await readDrawnLattice(actor.world, actor.character);
  const local = ray.clone();
  local.origin.sub(new Vector3().fromArray(origin));
  return body.muscles.flatMap(({ name, lattice, surface }, muscle) => {
    if (!local.intersectsBox(new Box3().setFromArray(vertices[muscle]))) return [];
    const positions = placePoints(surface, lattice.tets, vertices[muscle]);
    return crossings(local, positions, surface.triangles).map((distance) => {
      return { actor, name, lines: lines[muscle], distance };
    });
  });
}

/** How far along the ray it meets each triangle that it does. */
function crossings(ray: Ray, positions: Float32Array, triangles: Uint32Array): number[] {
  const [a, b, c, point] = Array.from({ length: 4 }, () => new Vector3());
  const distances: number[] = [];
  for (let first = 0; first < triangles.length; first += 3) {
    for (const [k, corner] of [a, b, c].entries()) corner.fromArray(positions, 3 * triangles[first + k]);
    if (ray.intersectTriangle(a, b, c, false, point)) distances.push(point.distanceTo(ray.origin));
  }
  return distances;
}

function nearest<Kind extends Hit>(hits: readonly Kind[]): Kind | undefined {
  return hits.toSorted((a, b) => a.distance - b.distance)[0];
}
