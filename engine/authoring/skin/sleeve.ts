import { quatn, vec3n } from 'wgpu-matrix';
import { rotationTo } from '../rig/rig.ts';

/** Cells round the axis, along it, and from either end's rim to its pole. */
const [AROUND, ALONG, CAP] = [20, 8, 3];
/** A radius over this many times any beside it is that of a stray vertex. */
const SPIKE = 1.3;
const ROWS = ALONG + 2 * CAP;

/** Where a point lies about a sleeve's axis. The same address in another sleeve is the same place on that body. */
export interface Address {
  /** The nearest point of the axis, from 0 to 1. */
  readonly along: number;
  /** A unit vector from there, in the sleeve's frame, whose Y is the axis. */
  readonly direction: number[];
  readonly distance: number;
}

/** A part of a body, as an axis and the distance from it to the body's surface in every direction. */
export class Sleeve {
  /** From its own frame to the world. */
  readonly rotation: number[];
  /** For each cell, the nearest surface seen so far, and whose that is. */
  private readonly radii = new Float32Array(ROWS * AROUND).fill(Infinity);
  readonly owners = new Int32Array(ROWS * AROUND).fill(-1);
  private readonly axis: number[];

  /** @param side Any direction across the axis that is the same on every body. */
  constructor(
    readonly from: number[],
    readonly to: number[],
    readonly side: number[],
  ) {
    this.axis = vec3n.subtract(to, from);
    this.rotation = rotationTo(this.axis, side);
  }

  address(point: number[]): Address {
    const offset = vec3n.subtract(point, this.from);
    const along = Math.min(1, Math.max(0, vec3n.dot(offset, this.axis) / vec3n.lengthSq(this.axis)));
    const outward = vec3n.addScaled(offset, this.axis, -along, offset);
    const distance = vec3n.length(outward);
    const direction = vec3n.transformQuat(vec3n.normalize(outward, outward), quatn.conjugate(this.rotation), outward);
    return { along, direction, distance };
  }

  point({ along, direction }: Address, distance: number): number[] {
    const onAxis = vec3n.addScaled(this.from, this.axis, along);
    return vec3n.addScaled(onAxis, vec3n.transformQuat(direction, this.rotation), distance, onAxis);
  }

  /** Notes a point of the surface. */
  see(address: Address, owner: number): void {
    const cell = Math.min(ROWS - 1, Math.floor(rowOf(address))) * AROUND + (Math.floor(columnOf(address)) % AROUND);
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
        if (before[cell] === Infinity) radii[cell] = seen.reduce((sum, radius) => sum + radius) / seen.length;
        else if (pass === 0) radii[cell] = Math.min(before[cell], SPIKE * Math.max(...seen));
      }
    }
  }

  radius(address: Address): number {
    const row = Math.min(ROWS - 1, Math.max(0, rowOf(address) - 0.5));
    const column = columnOf(address) - 0.5 + AROUND;
    const at = (r: number, c: number) =>
      this.radii[Math.min(ROWS - 1, Math.floor(r)) * AROUND + (Math.floor(c) % AROUND)];
    const inRow = (r: number) => at(r, column) + (column % 1) * (at(r, column + 1) - at(r, column));
    return inRow(row) + (row % 1) * (inRow(row + 1) - inRow(row));
  }
}

function rowOf({ along, direction }: Address): number {
  const elevation = Math.asin(Math.min(1, Math.max(-1, direction[1]))) / (Math.PI / 2);
  return CAP + along * ALONG + elevation * CAP;
}

const columnOf = ({ direction }: Address): number =>
  AROUND * (0.5 + Math.atan2(direction[0], direction[2]) / (2 * Math.PI));
