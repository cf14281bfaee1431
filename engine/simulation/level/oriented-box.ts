import { vec3d } from 'wgpu-matrix';

/** Is given each point of a bone's box that is near a shape, the shape's normal there, and the gap in metres. */
export type OnContact = (point: Float64Array, normal: Float64Array, gap: number) => void;

/** A box at any angle. Its corners are numbered by three bits: bit k is set on the far side along axis k. */
export class OrientedBox {
  readonly centre = new Float64Array(3);
  /** Half its extents. */
  readonly half = new Float64Array(3);
  readonly axes = [Float64Array.of(1, 0, 0), Float64Array.of(0, 1, 0), Float64Array.of(0, 0, 1)];

  corner(index: number, out: Float64Array): Float64Array {
    out.set(this.centre);
    for (let k = 0; k < 3; k++)
      vec3d.addScaled(out, this.axes[k], index & (1 << k) ? this.half[k] : -this.half[k], out);
    return out;
  }

  /** How far a point lies from its centre along one of its axes. */
  coordinate(axis: number, point: Float64Array): number {
    return vec3d.dot(point, this.axes[axis]) - vec3d.dot(this.centre, this.axes[axis]);
  }

  /** How far it reaches from its centre along a unit vector. */
  reach(direction: Float64Array): number {
    let sum = 0;
    for (let k = 0; k < 3; k++) sum += this.half[k] * Math.abs(vec3d.dot(this.axes[k], direction));
    return sum;
  }

  /** The corner that is farthest against `direction`. */
  lowestCorner(direction: Float64Array): number {
    let index = 0;
    for (let k = 0; k < 3; k++) if (vec3d.dot(this.axes[k], direction) < 0) index |= 1 << k;
    return index;
  }

  /** The signed distance from a point to its surface. Writes the unit vector that points into it at the nearest place. */
  distance(point: Float64Array, inward: Float64Array): number {
    let [farthest, face] = [Number.NEGATIVE_INFINITY, 0];
    inward.fill(0);
    for (let k = 0; k < 3; k++) {
      const along = this.coordinate(k, point);
      const beyond = Math.abs(along) - this.half[k];
      if (beyond > 0) vec3d.addScaled(inward, this.axes[k], -Math.sign(along) * beyond, inward);
      if (beyond <= farthest) continue;
      farthest = beyond;
      face = k;
    }
    if (farthest > 1e-9) {
      const length = vec3d.length(inward);
      vec3d.divScalar(inward, length, inward);
      return length;
    }
    vec3d.scale(this.axes[face], this.coordinate(face, point) > 0 ? -1 : 1, inward);
    return farthest;
  }
}
