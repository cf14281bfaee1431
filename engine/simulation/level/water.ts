import { vec3d } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses, posePoint, unposePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import type { Box, Figure } from '../skeleton/figure.ts';
import { rotate } from '../skeleton/rotations.ts';
import { heightAbove } from './collide-height-field.ts';
import { distanceTo, type Level } from './level.ts';

/** kg/m³. A body's is taken to be the same, so that buoyancy cancels the weight of what is under water. */
const WATER_DENSITY = 1000;

const UP = [0, 1, 0];
const [centre, local, normal] = Array.from({ length: 3 }, () => new Float64Array(3));
const boxRotation = new Float64Array(4);

/**
 * Writes the share of each bone that is in water, from 0 to 1. It grows evenly as the bone sinks by its own height.
 * @returns Whether any is.
 */
export function findImmersion(
  { colliders, Collider }: Level,
  { bones, submerged = false }: Figure,
  poses: Poses,
  out: Float64Array,
): boolean {
  let isWet = submerged;
  out.fill(submerged ? 1 : 0);
  for (let i = 0; i < colliders.length; i++) {
    if (!Collider.water[colliders[i]]) continue;
    const shape = Collider.shape[colliders[i]];
    for (let bone = 0; bone < bones.length; bone++) {
      const { box } = bones[bone];
      unposePoint(Collider.pose[colliders[i]], 0, posePoint(poses, bone, box.centre, centre), local);
      const distance = shape.type === 'heightfield' ? heightAbove(shape, local, normal) : distanceTo(shape, local);
      intoBox(box, poses, bone, UP, local);
      const height =
        Math.abs(local[0] * box.size[0]) + Math.abs(local[1] * box.size[1]) + Math.abs(local[2] * box.size[2]);
      out[bone] = clamp(0.5 - distance / height, out[bone], 1);
      isWet ||= out[bone] > 0;
    }
  }
  return isWet;
}

/**
 * The water's push on a bone's box that moves through it: ½ ρ A v² against each face.
 * @param yields The step over the bone's mass, s/kg. Drag is then taken at the step's end, so it cannot turn the bone back.
 */
export function dragOn(
  box: Box,
  poses: Poses,
  bone: number,
  velocity: Float64Array,
  out: Float64Array,
  yields = 0,
): Float64Array {
  intoBox(box, poses, bone, velocity, out);
  for (let k = 0; k < 3; k++) {
    const viscosity = (WATER_DENSITY / 2) * box.size[(k + 1) % 3] * box.size[(k + 2) % 3] * Math.abs(out[k]);
    out[k] *= viscosity / (1 + yields * viscosity);
  }
  return vec3d.negate(rotate(poses, bone * POSE_STRIDE + 3, rotate(boxRotation, 0, out, 0, out), 0, out), out);
}

/** A vector of the world, along the box's edges. */
function intoBox(box: Box, poses: Poses, bone: number, vector: ArrayLike<number>, out: Float64Array): void {
  boxRotation.set(box.rotation);
  rotate(boxRotation, 0, rotate(poses, bone * POSE_STRIDE + 3, vector, 0, out, -1), 0, out, -1);
}
