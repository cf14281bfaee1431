// Passes over a closed mesh. The neighbours of vertex v are `list[starts[v]]` up to `list[starts[v + 1]]`.

import { add, addProduct, cross, greatest, scale, splat, sub } from '../tissue/quads';
import { quad, setQuad, word } from './records';

/** Moves each lane by its share of the way to the mean of a vertex and its neighbours. */
export function blur(count: u32, starts: usize, list: usize, from: usize, to: usize, shares: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const own = quad(from, v);
    setQuad(to, v, addProduct(own, quad(shares, 0), sub(ringMean(v, starts, list, from), own)));
  }
}

// @inline
export function ringMean(v: u32, starts: usize, list: usize, values: usize): v128 {
  const first = word(starts, v);
  const end = word(starts, v + 1);
  let total = quad(values, v);
  for (let i = first; i < end; i++) total = add(total, quad(values, word(list, i)));
  return scale(total, 1 / f32(end - first + 1));
}

/** As `blur`, towards the greatest of them. */
export function spread(count: u32, starts: usize, list: usize, from: usize, to: usize, shares: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const own = quad(from, v);
    let most = own;
    for (let i = word(starts, v), end = word(starts, v + 1); i < end; i++) {
      most = greatest(most, quad(from, word(list, i)));
    }
    setQuad(to, v, addProduct(own, quad(shares, 0), sub(most, own)));
  }
}

/** Twice the area normal around a vertex. `fans` holds the other two corners of each of its triangles. */
// @inline
export function fanNormal(v: u32, starts: usize, fans: usize, positions: usize): v128 {
  const centre = quad(positions, v);
  let total = splat(0);
  for (let i = word(starts, v), end = word(starts, v + 1); i < end; i++) {
    const a = sub(quad(positions, word(fans, 2 * i)), centre);
    total = add(total, cross(a, sub(quad(positions, word(fans, 2 * i + 1)), centre)));
  }
  return total;
}
