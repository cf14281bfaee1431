/** A k-d tree for finding the nearest of a fixed set of points. */
export class PointTree {
  /** Point indices in tree order: the middle of each range splits the rest along its axis. */
  private readonly order: Uint32Array;
  private readonly axes: Uint8Array;
  /** The box around the points. */
  private readonly low = new Float64Array(3).fill(Infinity);
  private readonly high = new Float64Array(3).fill(-Infinity);
  private readonly query = new Float64Array(3);
  private best = -1;
  private bestSquared = 0;

  constructor(private readonly positions: Float32Array) {
    this.order = Uint32Array.from({ length: positions.length / 3 }, (_, i) => i);
    this.axes = new Uint8Array(this.order.length);
    positions.forEach((value, i) => {
      this.low[i % 3] = Math.min(this.low[i % 3], value);
      this.high[i % 3] = Math.max(this.high[i % 3], value);
    });
    this.split(0, this.order.length);
  }

  /** False only if no point of one tree lies within `reach` of a point of the other. */
  mayReach({ low, high }: PointTree, reach: number): boolean {
    return low.every((_, axis) => low[axis] - reach <= this.high[axis] && this.low[axis] - reach <= high[axis]);
  }

  /** The index of the point nearest to point `index` of `points`; -1 if none lies within `reach`. */
  nearest(points: ArrayLike<number>, index: number, reach = Infinity): number {
    for (let axis = 0; axis < 3; axis++) {
      const value = points[3 * index + axis];
      if (value < this.low[axis] - reach || value > this.high[axis] + reach) return -1;
      this.query[axis] = value;
    }
    this.best = -1;
    this.bestSquared = reach * reach;
    this.search(0, this.order.length);
    return this.best;
  }

  /** How far that point is, or `reach` if that is less. */
  distance(points: ArrayLike<number>, index: number, reach = Infinity): number {
    return this.nearest(points, index, reach) < 0 ? reach : Math.sqrt(this.bestSquared);
  }

  private split(from: number, to: number): void {
    if (to - from <= LEAF_SIZE) return;
    const range = this.order.subarray(from, to);
    const extents = [0, 1, 2].map((axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (let i = 0; i < range.length; i++) {
        low = Math.min(low, this.positions[3 * range[i] + axis]);
        high = Math.max(high, this.positions[3 * range[i] + axis]);
      }
      return high - low;
    });
    const middle = (from + to) >> 1;
    this.axes[middle] = extents.indexOf(Math.max(...extents));
    this.select(from, to - 1, middle, this.axes[middle]);
    this.split(from, middle);
    this.split(middle + 1, to);
  }

  /** Hoare's selection: puts the point of rank `middle` in its place, with none greater before it. */
  private select(first: number, last: number, middle: number, axis: number): void {
    const { order, positions } = this;
    while (first < last) {
      const pivot = positions[3 * order[middle] + axis];
      let [i, j] = [first, last];
      while (i <= j) {
        while (positions[3 * order[i] + axis] < pivot) i++;
        while (positions[3 * order[j] + axis] > pivot) j--;
        if (i > j) break;
        const swapped = order[i];
        order[i++] = order[j];
        order[j--] = swapped;
      }
      if (j < middle) first = i;
      if (middle < i) last = j;
    }
  }

  private search(from: number, to: number): void {
    if (to - from <= LEAF_SIZE) {
      for (let i = from; i < to; i++) this.consider(this.order[i]);
      return;
    }
    const middle = (from + to) >> 1;
    const axis = this.axes[middle];
    const beyond = this.query[axis] - this.positions[3 * this.order[middle] + axis];
    this.consider(this.order[middle]);
    if (beyond < 0) this.search(from, middle);
    else this.search(middle + 1, to);
    if (beyond * beyond >= this.bestSquared) return;
    if (beyond < 0) this.search(middle + 1, to);
    else this.search(from, middle);
  }

  private consider(point: number): void {
    const { positions, query } = this;
    const x = positions[3 * point] - query[0];
    const y = positions[3 * point + 1] - query[1];
    const z = positions[3 * point + 2] - query[2];
    const squared = x * x + y * y + z * z;
    if (squared >= this.bestSquared) return;
    this.bestSquared = squared;
    this.best = point;
  }
}

const LEAF_SIZE = 8;
