import * as L from '../../skin-layout';
import { REACH } from '../../skin-tuning';
import { DUAL_QUATERNION_SHARE } from '../../tuning';
import {
  add,
  addProduct,
  conjugate,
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
  wOf,
  xOf,
} from '../tissue/quads';
import { combine, floats, quad, record, setQuad, word } from './records';
import { ringMean } from './rings';

/** Places the tissue's vertices between two ticks. `state` holds its targets and offsets, and then their last values. */
export function placeLattice(count: u32, state: usize, blend: f32, presence: f32, out: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const skinned = mix(quad(state, 2 * count + v), quad(state, v), blend);
    const offset = mix(quad(state, 3 * count + v), quad(state, count + v), blend);
    setQuad(out, v, f32x4.replace_lane(addProduct(skinned, splat(presence), offset), 3, 0));
  }
}

/** Takes lattice vertices back to the bind pose: each lies as far from its place there as it does from its skinned one. */
export function unposeCarriers(count: u32, carriers: usize, bones: usize, lattice: usize, out: usize): void {
  for (let c: u32 = 0; c < count; c++) {
    const at = record(carriers, c, L.CARRIER_STRIDE);
    const place = quad(at, L.CARRIER_PLACE);
    const leading = quad(record(bones, word(at, 4 * L.CARRIER_BONES), L.BONE_STRIDE), L.BONE_ROTATION);
    let linear = splat(0);
    let real = splat(0);
    let dual = splat(0);
    for (let i: u32 = 0; i < 4; i++) {
      const weight = xOf(floats(at, 4 * L.CARRIER_WEIGHTS + i));
      if (weight === 0) break;
      const bone = record(bones, word(at, 4 * L.CARRIER_BONES + i), L.BONE_STRIDE);
      const rotation = quad(bone, L.BONE_ROTATION);
      const signed = splat(sum(mul(rotation, leading)) < 0 ? -weight : weight);
      linear = addProduct(linear, splat(weight), mapPoint(bone, place));
      real = addProduct(real, signed, rotation);
      dual = addProduct(dual, signed, quad(bone, L.BONE_DUAL));
    }
    const inverseLength: f32 = 1 / sqrt<f32>(sum(mul(real, real)));
    const turn = scale(real, inverseLength);
    const shift = add(sub(scale(dual, wOf(turn)), scale(turn, wOf(dual))), cross(turn, dual));
    const point = f32x4.replace_lane(place, 3, 0);
    const skinned = mix(linear, add(rotate(turn, point), scale(shift, inverseLength)), f32(DUAL_QUATERNION_SHARE));
    const offset = sub(quad(lattice, word(at, 4 * L.CARRIER_PLACE + 3)), skinned);
    setQuad(out, c, add(point, rotate(conjugate(turn), f32x4.replace_lane(offset, 3, 0))));
  }
}

// @inline
export function mapPoint(bone: usize, p: v128): v128 {
  return add(
    combine(quad(bone, L.BONE_MAP), quad(bone, L.BONE_MAP + 1), quad(bone, L.BONE_MAP + 2), p),
    quad(bone, L.BONE_MAP + 3),
  );
}

/**
 * Raises each vertex's height, in x, to where a surface that bends no tighter than `radius` must lie to clear the probes
 * under it. A probe finds its vertex anew each time, which is how the surface slides.
 */
export function drape(
  count: u32,
  probes: usize,
  carriers: usize,
  starts: usize,
  list: usize,
  positions: usize,
  normals: usize,
  heights: usize,
  radius: f32,
): void {
  const droop: f32 = 0.5 / radius;
  for (let p: u32 = 0; p < count; p++) {
    const at = record(probes, p, L.PROBE_STRIDE);
    const point = placeProbe(at, carriers);
    let nearest = word(at, 4 * L.PROBE_HOME);
    let least = hold(point, droop, nearest, positions, normals, heights);
    for (let from: u32 = u32.MAX_VALUE; from !== nearest; ) {
      from = nearest;
      for (let i = word(starts, from), end = word(starts, from + 1); i < end; i++) {
        const trial = hold(point, droop, word(list, i), positions, normals, heights);
        nearest = select(word(list, i), nearest, trial < least);
        least = lower(trial, least);
      }
    }
  }
}

/** Each height's change from the bind pose, in x, eased towards `mostRise` above and `mostSink` below. */
export function easeHeights(count: u32, heights: usize, bound: usize, mostRise: f32, mostSink: f32, out: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const rise = xOf(quad(heights, v)) - xOf(quad(bound, v));
    const share = rise / (rise > 0 ? mostRise : mostSink);
    store<f32>(out + 16 * v, rise / sqrt<f32>(1 + share * share));
  }
}

/** Writes a float a vertex: the mean of its x and its neighbours'. */
export function smoothHeights(count: u32, starts: usize, list: usize, heights: usize, out: usize): void {
  for (let v: u32 = 0; v < count; v++) store<f32>(out + 4 * v, xOf(ringMean(v, starts, list, heights)));
}

// @inline
export function placeProbe(at: usize, carriers: usize): v128 {
  let point = splat(0);
  for (let i: u32 = 0; i < 4; i++) {
    point = addProduct(point, floats(at, 4 * L.PROBE_SHARES + i), quad(carriers, word(at, L.PROBE_CORNERS + i)));
  }
  return point;
}

/** @returns The square of the point's distance from the vertex. */
// @inline
function hold(point: v128, droop: f32, v: u32, positions: usize, normals: usize, heights: usize): f32 {
  const offset = sub(point, quad(positions, v));
  const height = dot(offset, quad(normals, v));
  const squared = dot(offset, offset);
  const needed = height - droop * (squared - height * height);
  if (squared < f32(REACH) * f32(REACH)) store<f32>(heights + 16 * v, higher(load<f32>(heights + 16 * v), needed));
  return squared;
}
