import { Box3, Line3, Matrix4, Quaternion, type Ray, Vector3 } from 'three/webgpu';
import type { CharacterMesh } from '../../../api/character-mesh.ts';
import { VERTEX } from '../../../api/three/muscle-mesh.ts';
import { POSE_STRIDE, posePoint } from '../../../engine/core/geometry/poses.ts';
import type { Actor } from './actor.ts';
import type { DisplayOptions } from './options.ts';
import { readSurfaces } from './read-back.ts';

/** Metres: how far a ray may miss a line, or a bone's box. */
const LINE_REACH = 0.008;
const BOX_REACH = 0.02;
/** Metres: skin that is further than this from any muscle, such as the scalp, has none beneath. */
const SKIN_REACH = 0.06;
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

/** Among the layers that are shown or, if the ray meets none of those, beneath the skin. */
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
  const shown = nearest([...lines, ...volumes.flat()]);
  if (shown) return shown;
  const touched = nearest(
    actors.flatMap((actor) => {
      const point = actor.sides[0].hitSkin(ray);
      return point ? [{ actor, point, distance: point.distanceTo(ray.origin) }] : [];
    }),
  );
  return touched && (touched.actor.character.mesh ? muscleBeneath(touched) : lineBeneath(touched));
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

/** Every straight piece of every line muscle, as drawn. */
function segmentsOf({ anatomy: { figure, poses } }: Actor) {
  return figure.lines.flatMap(({ name, path }, line) => {
    const points = path.map(({ bone, point }) => new Vector3().fromArray(posePoint(poses, bone, point, [0, 0, 0])));
    return points.slice(1).map((end, start) => ({ name, lines: [line], segment: new Line3(points[start], end) }));
  });
}

function lineHits(actor: Actor, ray: Ray): MuscleHit[] {
  const onRay = new Vector3();
  return segmentsOf(actor).flatMap(({ name, lines, segment: { start, end } }) => {
    const missed = ray.distanceSqToSegment(start, end, onRay) > LINE_REACH ** 2;
    return missed ? [] : [{ actor, name, lines, distance: onRay.distanceTo(ray.origin) }];
  });
}

/** Learned tissue has no surfaces beneath its skin, so the nearest line stands for them. */
function lineBeneath({ actor, point }: Hit & { point: Vector3 }): MuscleHit | undefined {
  const onLine = new Vector3();
  const hits = segmentsOf(actor).map(({ name, lines, segment }) => {
    return { actor, name, lines, distance: segment.closestPointToPoint(point, true, onLine).distanceTo(point) };
  });
  return nearest(hits.filter(({ distance }) => distance < SKIN_REACH));
}

async function volumeHits(actor: Actor, ray: Ray): Promise<MuscleHit[]> {
  const { origin, surfaces } = await readMuscles(actor, actor.anatomy.mesh);
  const local = ray.clone();
  local.origin.sub(origin);
  return surfaces.flatMap(({ name, lines, vertices, triangles }) =>
    crossings(local, vertices, triangles).map((distance) => ({ actor, name, lines, distance })),
  );
}

/** The nearest to a point of the skin. A ray could pass through fat alone, and go on to another limb. */
async function muscleBeneath({ actor, point, distance }: Hit & { point: Vector3 }): Promise<MuscleHit | undefined> {
  const { origin, surfaces } = await readMuscles(actor, (await actor.sides[0].anatomyUnderSkin()).mesh);
  const [local, vertex] = [point.clone().sub(origin), new Vector3()];
  let [found, leastGap]: [MuscleHit | undefined, number] = [undefined, SKIN_REACH];
  for (const { name, lines, vertices } of surfaces) {
    for (let at = VERTEX.position; at < vertices.length; at += VERTEX.stride) {
      const gap = vertex.fromArray(vertices, at).distanceTo(local);
      if (gap < leastGap) [found, leastGap] = [{ actor, name, lines, distance }, gap];
    }
  }
  return found;
}

async function readMuscles({ world, character: { entity } }: Actor, mesh: CharacterMesh | undefined) {
  if (!mesh) return { origin: new Vector3(), surfaces: [] };
  const { Anatomy, Character, Muscle } = world.components;
  const allTendons = Character.tendons[entity];
  const lines = Anatomy.muscles[entity].map((muscle) => Muscle.tendons[muscle].map((own) => allTendons.indexOf(own)));
  const origin = new Vector3().fromArray(mesh.origin);
  const floats = await readSurfaces(mesh);
  const surfaces = mesh.muscles.map(({ name, first, count, triangles }, muscle) => {
    const vertices = floats.subarray(VERTEX.stride * first, VERTEX.stride * (first + count));
    return { name, lines: lines[muscle], vertices, triangles };
  });
  return { origin, surfaces };
}

/** How far along the ray it meets each triangle that it does. */
function crossings(ray: Ray, vertices: Float32Array, triangles: Uint32Array): number[] {
  const [a, b, c, point] = Array.from({ length: 4 }, () => new Vector3());
  const distances: number[] = [];
  for (let first = 0; first < triangles.length; first += 3) {
    for (const [k, corner] of [a, b, c].entries()) corner.fromArray(vertices, VERTEX.stride * triangles[first + k]);
    if (ray.intersectTriangle(a, b, c, false, point)) distances.push(point.distanceTo(ray.origin));
  }
  return distances;
}

function nearest<Kind extends Hit>(hits: readonly Kind[]): Kind | undefined {
  return hits.toSorted((a, b) => a.distance - b.distance)[0];
}
