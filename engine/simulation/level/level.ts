import { vec3d } from 'wgpu-matrix';
import type { ColliderShape, createCollider } from '../../../components/collider.ts';
import { POSE_STRIDE, restPoses } from '../../core/geometry/poses.ts';

/** A world's colliders: their entities, and the component that describes them. */
export interface Level {
  readonly colliders: ArrayLike<number>;
  readonly Collider: ReturnType<typeof createCollider>;
}

/** The colliders in the order in which they were added, which a query does not keep. */
export function inOrder({ colliders, Collider }: Level): number[] {
  return Array.from(colliders).sort((a, b) => Collider.serial[a] - Collider.serial[b]);
}

const AT_REST = restPoses(1);

/**
 * Whether a collider is the floor that every world starts with: a still plane at y = 0, with a friction of 1. Controllers
 * are trained on it, and it is all that most ticks touch, so simulated and posed skeletons each have a short way with it.
 */
export function isDefaultFloor({ Collider }: Pick<Level, 'Collider'>, collider: number): boolean {
  if (Collider.shape[collider].type !== 'plane' || Collider.friction[collider] !== 1) return false;
  for (let k = 0; k < POSE_STRIDE; k++) {
    if (Collider.pose[collider][k] !== AT_REST[k] || Collider.velocity[collider][k % 6] !== 0) return false;
  }
  return !Collider.water[collider];
}

/** The default floor's entity, unless it has been changed or removed. */
export function findDefaultFloor(level: Level): number | undefined {
  const { colliders } = level;
  for (let i = 0; i < colliders.length; i++) if (isDefaultFloor(level, colliders[i])) return colliders[i];
  return undefined;
}

/** The velocity of the point that a collider at `pose` carries with it. */
export function velocityAt(pose: Float64Array, velocity: Float64Array, point: Float64Array, out: Float64Array): void {
  for (let k = 0; k < 3; k++) {
    const i = (k + 1) % 3;
    const j = (k + 2) % 3;
    out[k] = velocity[k] + velocity[3 + i] * (point[j] - pose[j]) - velocity[3 + j] * (point[i] - pose[i]);
  }
}

const beyond = new Float64Array(3);

/** From a point in a shape's own frame, and negative inside. For a height field, it is the distance to its bounds. */
export function distanceTo(shape: ColliderShape, p: Float64Array): number {
  if (shape.type === 'plane') return p[1];
  const { size } = shape;
  if (shape.type === 'sphere' || shape.type === 'capsule') {
    const past = Math.max(Math.abs(p[1]) - (size[1] - size[0]) / 2, 0);
    return Math.sqrt(p[0] * p[0] + past * past + p[2] * p[2]) - size[0] / 2;
  }
  for (let k = 0; k < 3; k++) beyond[k] = Math.abs(p[k]) - size[k] / 2;
  if (shape.type === 'heightfield') beyond[1] = p[1] - size[1];
  const farthest = Math.max(beyond[0], beyond[1], beyond[2]);
  for (let k = 0; k < 3; k++) beyond[k] = Math.max(beyond[k], 0);
  return farthest < 0 ? farthest : vec3d.length(beyond);
}

/** Two unit vectors across `normal`. The first is as near to `wanted` as it can be. */
export function tangentsOf(
  normal: Float64Array,
  wanted: Float64Array,
  first: Float64Array,
  second: Float64Array,
): void {
  vec3d.cross(normal, wanted, second);
  if (vec3d.lengthSq(second) < 1e-6) {
    const isAlongX = Math.abs(normal[0]) > 0.7;
    vec3d.cross(normal, vec3d.set(isAlongX ? 0 : 1, 0, isAlongX ? 1 : 0, first), second);
  }
  vec3d.cross(vec3d.normalize(second, second), normal, first);
}
