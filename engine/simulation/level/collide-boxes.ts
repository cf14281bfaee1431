import { vec3d } from 'wgpu-matrix';
import { clamp } from '../../core/math.ts';
import type { OnContact, OrientedBox } from './oriented-box.ts';

/** A later axis must part the boxes by this much more to be chosen, metres, so that a resting contact does not flicker. */
const PREFERENCE = 0.001;

const [between, axis, normal, outward, point, other] = Array.from({ length: 6 }, () => new Float64Array(3));
/** A quadrilateral that is cut four times has at most eight corners. */
let [polygon, spare] = [0, 1].map(() => Array.from({ length: 8 }, () => new Float64Array(3)));

/** By separating axes, and then clipping one face against the other (Ericson, Real-Time Collision Detection, 4.4 and 8.3). */
export function collideBoxes(bone: OrientedBox, solid: OrientedBox, margin: number, onContact: OnContact): void {
  vec3d.subtract(bone.centre, solid.centre, between);
  let [gap, best] = [Number.NEGATIVE_INFINITY, 0];
  // The solid's three faces, the bone's three, and then the nine pairs of edges.
  for (let i = 0; i < 15; i++) {
    if (i < 6) axis.set((i < 3 ? solid : bone).axes[i % 3]);
    else if (vec3d.lengthSq(vec3d.cross(solid.axes[i % 3], bone.axes[Math.floor(i / 3) - 2], axis)) < 1e-6) continue;
    vec3d.normalize(axis, axis);
    const apart = vec3d.dot(between, axis);
    const separation = Math.abs(apart) - solid.reach(axis) - bone.reach(axis);
    if (separation >= margin) return;
    if (separation <= gap + PREFERENCE) continue;
    gap = separation;
    best = i;
    vec3d.scale(axis, apart < 0 ? -1 : 1, normal);
  }
  if (best >= 6) {
    crossEdges(bone, Math.floor(best / 3) - 2, solid, best % 3);
    onContact(point, normal, gap);
    return;
  }
  const [reference, incident] = best < 3 ? [solid, bone] : [bone, solid];
  vec3d.scale(normal, best < 3 ? 1 : -1, outward);
  const level = vec3d.dot(reference.centre, outward) + reference.half[best % 3];
  const count = clipFace(incident, reference, best % 3);
  for (let i = 0; i < count; i++) {
    const height = vec3d.dot(polygon[i], outward) - level;
    if (height < margin) onContact(vec3d.addScaled(polygon[i], normal, best < 3 ? 0 : height, point), normal, height);
  }
}

/** Leaves in `polygon` the part of `incident`'s nearest face that lies over `reference`'s. @returns How many corners it has. */
function clipFace(incident: OrientedBox, reference: OrientedBox, referenceFace: number): number {
  let face = 0;
  for (let k = 1; k < 3; k++) {
    if (Math.abs(vec3d.dot(incident.axes[k], outward)) > Math.abs(vec3d.dot(incident.axes[face], outward))) face = k;
  }
  let corner = incident.lowestCorner(outward);
  for (let i = 0; i < 4; i++) {
    incident.corner(corner, polygon[i]);
    corner ^= 1 << ((face + 1 + (i % 2)) % 3);
  }
  let count = 4;
  for (let side = 0; side < 4; side++)
    count = cut(count, reference, (referenceFace + 1 + (side >> 1)) % 3, side % 2 ? 1 : -1);
  return count;
}

/** Sutherland and Hodgman's step: keeps what lies within one side of `box`. */
function cut(count: number, box: OrientedBox, k: number, sign: number): number {
  let kept = 0;
  for (let i = 0; i < count && kept < spare.length; i++) {
    const from = polygon[i];
    const to = polygon[(i + 1) % count];
    const a = sign * box.coordinate(k, from) - box.half[k];
    const b = sign * box.coordinate(k, to) - box.half[k];
    if (a <= 0) spare[kept++].set(from);
    if (a * b < 0 && kept < spare.length) vec3d.lerp(from, to, a / (a - b), spare[kept++]);
  }
  [polygon, spare] = [spare, polygon];
  return kept;
}

/** Leaves in `point` the place on the bone's edge that is nearest to the solid's. */
function crossEdges(bone: OrientedBox, boneAxis: number, solid: OrientedBox, solidAxis: number): void {
  const [u, v] = [bone.axes[boneAxis], solid.axes[solidAxis]];
  bone.corner(bone.lowestCorner(normal) & ~(1 << boneAxis), point);
  vec3d.subtract(solid.corner(7 ^ solid.lowestCorner(normal), other), point, other);
  const cosine = vec3d.dot(u, v);
  const along = (vec3d.dot(other, u) - cosine * vec3d.dot(other, v)) / (1 - cosine * cosine);
  vec3d.addScaled(point, u, clamp(along, 0, 2 * bone.half[boneAxis]), point);
}
