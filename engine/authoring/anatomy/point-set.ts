import { sum } from '../../core/math.ts';

/** Points on a surface, each standing for some of its area. */
export interface PointSet {
  /** pointCount × 3. */
  readonly positions: Float32Array;
  /** m². */
  readonly areas: Float32Array;
}

export const indicesOf = ({ length }: ArrayLike<unknown>): number[] => Array.from({ length }, (_, i) => i);

/** The rows of `values`, each `width` long, that `indices` name. */
export function gather(values: ArrayLike<number>, indices: ArrayLike<number>, width = 1): Float32Array {
  const rows = new Float32Array(indices.length * width);
  for (let row = 0; row < indices.length; row++) {
    for (let i = 0; i < width; i++) rows[row * width + i] = values[indices[row] * width + i];
  }
  return rows;
}

export function subset({ positions, areas }: PointSet, indices: readonly number[]): PointSet {
  return { positions: gather(positions, indices, 3), areas: gather(areas, indices) };
}

export function joinPositions(sets: readonly { readonly positions: Float32Array }[]): Float32Array {
  const joined = new Float32Array(sets.reduce((length, { positions }) => length + positions.length, 0));
  let offset = 0;
  for (const { positions } of sets) {
    joined.set(positions, offset);
    offset += positions.length;
  }
  return joined;
}

export const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
export const greatest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The area-weighted mean of the rows of `values` that `indices` name. */
export function meanByArea(
  values: Float32Array,
  width: number,
  areas: Float32Array,
  indices: readonly number[],
): number[] {
  const area = sum(indices.map((i) => areas[i]));
  return Array.from({ length: width }, (_, k) => sum(indices.map((i) => areas[i] * values[i * width + k])) / area);
}

export const dotAt = (values: ArrayLike<number>, index: number, v: ArrayLike<number>): number =>
  values[3 * index] * v[0] + values[3 * index + 1] * v[1] + values[3 * index + 2] * v[2];

export const pointAt = (values: Float32Array, index: number): Float32Array => values.subarray(3 * index, 3 * index + 3);
