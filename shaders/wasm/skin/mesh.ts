import * as L from '../../skin-layout';
import { CREASED, CRUMPLED, FOLD_EASE, LEAST_DETERMINANT } from '../../skin-tuning';
import {
  add,
  addProduct,
  cross,
  dot,
  higher,
  lower,
  mix,
  mul,
  rotate,
  scale,
  splat,
  sub,
  sum,
  withW,
  wOf,
  xOf,
  yOf,
  zOf,
} from '../tissue/quads';
import { mapPoint } from './drape';
import { combine, floats, quad, record, setQuad, setTriple, unit, word } from './records';
import { fanNormal } from './rings';

/**
 * Moves each vertex with the shell, skins it about its own centre of rotation, which keeps a joint's volume (Le and
 * Hodgins 2016), and presses it flat where a limb meets the next. In x of `tension` it notes how far it is to be drawn smooth.
 */
export function poseVertices(
  count: u32,
  vertices: usize,
  outputs: usize,
  looks: usize,
  sways: usize,
  bones: usize,
  folds: usize,
  positions: usize,
  posed: usize,
  tension: usize,
): void {
  for (let v: u32 = 0; v < count; v++) {
    const at = record(vertices, v, L.VERTEX_STRIDE);
    const taps = record(at, L.VERTEX_TAPS, 1);
    let look = splat(0);
    let sway = splat(0);
    for (let i: u32 = 0; i < u32(L.TAPS); i++) {
      const source = load<u16>(taps + 8 + 4 * i);
      const share = f32x4.convert_i32x4_s(i32x4.shr_u(v128.load32_splat(taps + 8 + 4 * i), 16));
      look = addProduct(look, share, quad(looks, source));
      sway = addProduct(sway, share, quad(sways, source));
    }
    look = scale(look, f32(1.0 / 65535));
    sway = scale(sway, f32(1.0 / 65535));
    const place = quad(at, L.VERTEX_PLACE);
    const rise = quad(at, L.VERTEX_RISE);
    const centre = quad(at, L.VERTEX_CENTRE);
    const cloth = wOf(rise);
    const height = lower(xOf(look) + cloth * (higher(xOf(look), yOf(look)) - xOf(look)), wOf(centre));
    const move = addProduct(scale(rise, height), sway, splat(wOf(place)));

    const first = record(bones, load<u8>(taps), L.BONE_STRIDE);
    let x = quad(first, L.BONE_MAP);
    let y = quad(first, L.BONE_MAP + 1);
    let z = quad(first, L.BONE_MAP + 2);
    let shift = quad(first, L.BONE_MAP + 3);
    let turn = quad(first, L.BONE_ROTATION);
    let pivot = add(shift, combine(x, y, z, centre));
    const weight = floats(at, 4 * L.VERTEX_WEIGHTS);
    if (xOf(weight) < 1) {
      const leading = turn;
      pivot = mul(pivot, floats(at, 4 * L.VERTEX_TIGHT_WEIGHTS));
      x = mul(x, weight);
      y = mul(y, weight);
      z = mul(z, weight);
      shift = mul(shift, weight);
      turn = mul(turn, floats(at, 4 * L.VERTEX_TIGHT_WEIGHTS));
      for (let i: u32 = 1; i < 4; i++) {
        const share = floats(at, 4 * L.VERTEX_WEIGHTS + i);
        if (xOf(share) === 0) break;
        const bone = record(bones, load<u8>(taps + i), L.BONE_STRIDE);
        const rotation = quad(bone, L.BONE_ROTATION);
        x = addProduct(x, share, quad(bone, L.BONE_MAP));
        y = addProduct(y, share, quad(bone, L.BONE_MAP + 1));
        z = addProduct(z, share, quad(bone, L.BONE_MAP + 2));
        shift = addProduct(shift, share, quad(bone, L.BONE_MAP + 3));
        const tight = floats(at, 4 * L.VERTEX_TIGHT_WEIGHTS + i);
        pivot = addProduct(pivot, tight, mapPoint(bone, centre));
        turn = addProduct(turn, splat(copysign(xOf(tight), sum(mul(rotation, leading)))), rotation);
      }
      turn = scale(turn, 1 / sqrt<f32>(sum(mul(turn, turn))));
    }
    let position = add(pivot, rotate(turn, add(sub(place, centre), move)));
    for (let i: u32 = 4; i < 8 && load<i8>(taps + i + 1) !== 0; i += 2) {
      position = press(position, record(folds, load<u8>(taps + i), L.FOLD_STRIDE), f32(load<i8>(taps + i + 1)) / 127);
    }
    setQuad(positions, v, withW(position, 0));

    const out = record(posed, v, L.POSED_STRIDE);
    const row = cross(y, z);
    const determinant = dot(x, row);
    const inverse: f32 = 1 / higher(determinant, f32(LEAST_DETERMINANT));
    const output = record(outputs, v, L.OUTPUT_STRIDE);
    store<f32>(
      tension + 16 * v,
      wOf(quad(output, L.OUTPUT_NORMAL)) * lower(1, (f32(1 - CREASED) - determinant) * f32(1 / (CRUMPLED - CREASED))),
    );
    setQuad(out, L.POSED_UNSKINNING, scale(row, inverse));
    setQuad(out, L.POSED_UNSKINNING + 1, scale(cross(z, x), inverse));
    setQuad(out, L.POSED_UNSKINNING + 2, scale(cross(x, y), inverse));
    setQuad(out, L.POSED_PLAIN, add(shift, combine(x, y, z, place)));
    setQuad(out, L.POSED_DETAIL, rotate(turn, quad(output, L.OUTPUT_DETAIL)));
    setQuad(out, L.POSED_LOOK, scale(look, 1 - cloth));
  }
}

/** @param side Its sign is the side of the plane on which the point belongs. */
// @inline
function press(point: v128, fold: usize, side: f32): v128 {
  const plane = quad(fold, L.FOLD_PLANE);
  const strength = quad(fold, L.FOLD_STRENGTH);
  const depth = f32(FOLD_EASE) - copysign<f32>(1, side) * (dot(point, plane) - wOf(plane));
  if (depth <= 0 || xOf(strength) === 0) return point;
  const push =
    xOf(strength) *
    side *
    (depth < 2 * f32(FOLD_EASE) ? (depth * depth) / (4 * f32(FOLD_EASE)) : depth - f32(FOLD_EASE));
  return addProduct(point, plane, splat(push));
}

/**
 * Writes a mesh's vertices as they must be before the host's linear skinning, for that to put them where they now are.
 * @param toMesh By columns, from the standing bind pose to the mesh's own space.
 * @param masks A float for each of the model's vertices, which with `share` scales the whole effect.
 */
export function finishVertices(
  count: u32,
  first: u32,
  outputs: usize,
  starts: usize,
  fans: usize,
  positions: usize,
  posed: usize,
  toMesh: usize,
  masks: usize,
  share: f32,
  outPositions: usize,
  outNormals: usize,
  outEfforts: usize,
  outGrooves: usize,
): void {
  const x = quad(toMesh, 0);
  const y = quad(toMesh, 1);
  const z = quad(toMesh, 2);
  for (let v = first; v < first + count; v++) {
    const at = record(posed, v, L.POSED_STRIDE);
    const output = record(outputs, v, L.OUTPUT_STRIDE);
    const index = word(output, 4 * L.OUTPUT_POSITION + 3);
    const strength = share * load<f32>(masks + 4 * index);
    // The unskinning, by columns.
    const low = v128.shuffle<f32>(quad(at, L.POSED_UNSKINNING), quad(at, L.POSED_UNSKINNING + 1), 0, 4, 1, 5);
    const high = v128.shuffle<f32>(quad(at, L.POSED_UNSKINNING), quad(at, L.POSED_UNSKINNING + 1), 2, 6, 3, 7);
    const last = quad(at, L.POSED_UNSKINNING + 2);
    const a = v128.shuffle<f32>(low, last, 0, 1, 4, 4);
    const b = v128.shuffle<f32>(low, last, 2, 3, 5, 5);
    const c = v128.shuffle<f32>(high, last, 0, 1, 6, 6);
    const move = combine(x, y, z, combine(a, b, c, sub(quad(positions, v), quad(at, L.POSED_PLAIN))));
    setTriple(outPositions, index, addProduct(withW(quad(output, L.OUTPUT_POSITION), 0), move, splat(strength)));

    const detail = quad(at, L.POSED_DETAIL);
    const normal = addProduct(detail, unit(fanNormal(v, starts, fans, positions)), splat(wOf(detail)));
    const unskinned = unit(combine(x, y, z, combine(a, b, c, normal)));
    setTriple(outNormals, index, mix(quad(output, L.OUTPUT_NORMAL), unskinned, strength));
    const look = scale(quad(at, L.POSED_LOOK), strength);
    // Its weights sum to 1 only within rounding.
    store<f32>(outEfforts + 4 * index, lower(1, zOf(look)));
    store<f32>(outGrooves + 4 * index, lower(1, wOf(look)));
  }
}
