import type { Vec3 } from '../../core/geometry/vectors.ts';
import type { Figure } from './figure.ts';
import { type Posture, rotationAt } from './kinematics.ts';

/** How far a bone may lie from the mirror image of its twin, metres. */
const TOLERANCE = 0.02;

export const mirrorPoint = ([x, y, z]: Vec3): Vec3 => [-x, y, z];

/** An axis of rotation keeps the component that a point loses. */
export const mirrorAxis = ([x, y, z]: Vec3): Vec3 => [x, -y, -z];

/** Each bone's twin across x = 0, or nothing if the figure is lopsided. A bone on the midline is its own twin. */
export function mirrorBones({ bones }: Figure): number[] | undefined {
  const twins: number[] = [];
  for (const { box, joint, parent } of bones) {
    const image = mirrorPoint(box.centre);
    const gaps = bones.map((other) =>
      other.joint.type === joint.type && other.parent === (twins[parent] ?? -1)
        ? Math.hypot(...other.box.centre.map((value, k) => value - image[k]))
        : Number.POSITIVE_INFINITY,
    );
    const nearest = Math.min(...gaps);
    if (nearest > TOLERANCE) return undefined;
    twins.push(gaps.indexOf(nearest));
  }
  return twins;
}

export function mirrorPosture(posture: Posture, twins: readonly number[]): Posture {
  const image = posture.slice();
  image[0] = -posture[0];
  for (const [bone, twin] of twins.entries()) {
    const [x, y, z, w] = posture.subarray(rotationAt(twin));
    image.set([x, -y, -z, w], rotationAt(bone));
  }
  return image;
}
