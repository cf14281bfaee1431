import { vec3d } from 'wgpu-matrix';
import type { ColliderShape } from '../../../components/collider.ts';
import { clamp } from '../../core/math.ts';
import { collideBoxes } from './collide-boxes.ts';
import { collideHeightField } from './collide-height-field.ts';
import { type OnContact, OrientedBox } from './oriented-box.ts';

// MuJoCo has a narrow phase too. But a posed character loads no MuJoCo, and a model cannot gain a geom without being
// compiled anew, for every character, with a copy of every height field.

/** Each keeps two thirds of a stretch, so these narrow a bone's length to under 0.1 mm. */
const THIRDINGS = 24;
/** Two contacts along a capsule that are nearer than this are one, metres. */
const DISTINCT = 0.01;

const UP = Float64Array.of(0, 1, 0);
const [point, normal] = [new Float64Array(3), new Float64Array(3)];
const solid = new OrientedBox();

/** Finds where a bone's box, given in the shape's own frame, is within `margin` metres of the shape. */
export function collide(bone: OrientedBox, shape: ColliderShape, margin: number, onContact: OnContact): void {
  if (shape.type === 'plane') {
    for (let i = 0; i < 8; i++) if (bone.corner(i, point)[1] < margin) onContact(point, UP, point[1]);
  } else if (shape.type === 'heightfield') {
    collideHeightField(bone, shape, margin, onContact);
  } else if (shape.type === 'box') {
    for (let k = 0; k < 3; k++) solid.half[k] = shape.size[k] / 2;
    collideBoxes(bone, solid, margin, onContact);
  } else {
    collideCapsule(bone, shape.size[0] / 2, (shape.size[1] - shape.size[0]) / 2, margin, onContact);
  }
}

/** A sphere is a capsule with no length. A face that lies along one rests on both ends of their overlap. */
function collideCapsule(bone: OrientedBox, radius: number, halfLength: number, margin: number, onContact: OnContact) {
  const gapAt = (y: number) => bone.distance(vec3d.set(0, y, 0, point), normal) - radius;
  const touch = (y: number) => {
    const gap = gapAt(y);
    if (gap < margin) onContact(vec3d.addScaled(point, normal, gap + radius, point), normal, gap);
  };
  const onAxis = (y: number) => clamp(y, -halfLength, halfLength);
  const [first, last] = [onAxis(bone.centre[1] - bone.reach(UP)), onAxis(bone.centre[1] + bone.reach(UP))];
  // The distance to a box is convex along a line.
  let [low, high] = [first, last];
  for (let i = 0; i < THIRDINGS && high > low; i++) {
    const third = (high - low) / 3;
    if (gapAt(low + third) < gapAt(high - third)) high -= third;
    else low += third;
  }
  touch(low);
  if (last - first < DISTINCT) return;
  // The stretch of the axis that lies over the nearest face.
  let [from, to] = [first, last];
  for (let k = 0; k < 3; k++) {
    const tilt = bone.axes[k][1];
    if (Math.abs(vec3d.dot(bone.axes[k], normal)) > Math.SQRT1_2 || Math.abs(tilt) < 1e-6) continue;
    const middle = vec3d.dot(bone.centre, bone.axes[k]) / tilt;
    from = Math.max(from, middle - bone.half[k] / Math.abs(tilt));
    to = Math.min(to, middle + bone.half[k] / Math.abs(tilt));
  }
  if (from < to && low - from > DISTINCT) touch(from);
  if (from < to && to - low > DISTINCT) touch(to);
}
