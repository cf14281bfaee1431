import { mat3d, vec3d, vec3n } from 'wgpu-matrix';
import { mean } from '../../core/math.ts';
import { rotationTo } from '../rig/source.ts';

/** Cells round the axis, along it, and from either end's rim to its pole. */
const [AROUND, ALONG, CAP] = [20, 8, 3];
/** A radius over this many times any beside it is that of a stray vertex. */
const SPIKE = 1.3;
const ROWS = ALONG + 2 * CAP;

/** Where a point lies about a sleeve's axis. The same address in another sleeve is the same place on that body. */
export class Address {
  /** The nearest point of the axis, from 0 to 1. */
  along = 0;
  /** A unit vector from there, in the sleeve's frame, whose Y is the axis. */
  readonly direction = new Float64Array(3);
  distance = 0;
  /** Among a sleeve's cells. */
  row = 0;
  column = 0;
}

/** A part of a body, as an axis and the distance from it to the body's surface in every direction. */
export class Sleeve {
  /** For each cell, the nearest surface seen so far, and whose that is. */
  private readonly radii = new Float32Array(ROWS * AROUND).fill(Infinity);
  readonly owners = new Int32Array(ROWS * AROUND).fill(-1);
  /** Its frame's axes in the world, as a 3 × 3 matrix by padded columns. */
  private readonly frame: Float64Array;
  private readonly length: number;

  /** @param side Any direction across the axis that is the same on every body. */
  constructor(
    readonly from: number[],
    readonly to: number[],
    readonly side: number[],
  ) {
    this.length = vec3n.distance(from, to);
    this.frame = mat3d.fromQuat(rotationTo(vec3n.subtract(to, from), side));
  }

  /** Finds the address of the point that starts at `points[at]`. */
  locate(points: ArrayLike<number>, at: number, out: Address): Address {
    const { direction } = out;
    for (let k = 0; k < 3; k++) direction[k] = points[at + k] - this.from[k];
    this.toFrame(direction);
    out.along = Math.min(1, Math.max(0, direction[1] / this.length));
    direction[1] -= out.along * this.length;
    out.distance = Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2);
    for (let k = 0; k < 3; k++) direction[k] /= out.distance || 1;
    const elevation = Math.asin(Math.min(1, Math.max(-1, direction[1]))) / (Math.PI / 2);
    out.row = CAP + out.along * ALONG + elevation * CAP;
    out.column = AROUND * (0.5 + Math.atan2(direction[0], direction[2]) / (2 * Math.PI));
    return out;
  }

  /** Adds `share` of the point at this address, and this far from the axis, to `out`. */
  addPoint({ along, direction }: Address, distance: number, share: number, out: Float64Array): void {
    const { frame, from } = this;
    const y = along * this.length + distance * direction[1];
    for (let k = 0; k < 3; k++) {
      out[k] +=
        share * (from[k] + distance * (frame[k] * direction[0] + frame[8 + k] * direction[2]) + frame[4 + k] * y);
    }
  }

  /** Turns a direction, in place, from the world's axes to its own. */
  toFrame(v: Float64Array): Float64Array {
    const { frame } = this;
    const x = v[0];
    const y = v[1];
    const z = v[2];
    for (let k = 0; k < 3; k++) v[k] = frame[4 * k] * x + frame[4 * k + 1] * y + frame[4 * k + 2] * z;
    return v;
  }

  fromFrame(v: Float64Array): Float64Array {
    return vec3d.transformMat3(v, this.frame, v);
  }

  /** Notes a point of the surface. */
  see(address: Address, owner: number): void {
    const cell = Math.min(ROWS - 1, Math.floor(address.row)) * AROUND + (Math.floor(address.column) % AROUND);
    if (!(address.distance < this.radii[cell])) return;
    this.radii[cell] = address.distance;
    this.owners[cell] = owner;
  }

  /** Cuts off spikes, and gives the cells that saw nothing, where the next part goes on, the radius of those beside them. */
  smooth(): void {
    const { radii } = this;
    for (let pass = 0; pass < ROWS + AROUND && (pass === 0 || radii.includes(Infinity)); pass++) {
      const before = radii.slice();
      for (let cell = 0; cell < radii.length; cell++) {
        const row = cell - (cell % AROUND);
        const beside = [
          cell - AROUND,
          cell + AROUND,
          row + ((cell + 1) % AROUND),
          row + ((cell + AROUND - 1) % AROUND),
        ];
        const seen = beside.map((other) => before[other]).filter((radius) => radius < Infinity);
        if (seen.length === 0) continue;
        if (before[cell] === Infinity) radii[cell] = mean(seen);
        else if (pass === 0) radii[cell] = Math.min(before[cell], SPIKE * Math.max(...seen));
      }
    }
  }

  radius(address: Address): number {
    const row = Math.min(ROWS - 1, Math.max(0, address.row - 0.5));
    const column = address.column - 0.5 + AROUND;
    const lower = this.radiusInRow(Math.floor(row), column);
    return lower + (row % 1) * (this.radiusInRow(Math.ceil(row), column) - lower);
  }

  private radiusInRow(row: number, column: number): number {
    const before = this.radii[row * AROUND + (Math.floor(column) % AROUND)];
    return before + (column % 1) * (this.radii[row * AROUND + (Math.ceil(column) % AROUND)] - before);
  }
}
