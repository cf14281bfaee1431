// Keeps a posed skin outside the flesh. Each of its passes skips the vertices that it has nothing to do for.

import * as L from '../../skin-layout';
import { NEAR, REACH, SLACK, TAUT } from '../../skin-tuning';
import { add, dot, higher, lower, mix, scale, sub, withW, wOf, xOf } from '../tissue/quads';
import { placeProbe } from './drape';
import { floats, quad, record, setQuad, word } from './records';
import { fanNormal, ringMean } from './rings';

export function shiftPoints(count: u32, points: usize, x: f32, y: f32, z: f32): void {
  for (let v: u32 = 0; v < count; v++) setQuad(points, v, add(quad(points, v), f32x4(x, y, z, 0)));
}

/** Unit normals, and in w twice the area around each vertex. */
export function vertexNormals(count: u32, starts: usize, fans: usize, positions: usize, normals: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const normal = fanNormal(v, starts, fans, positions);
    const area = sqrt<f32>(dot(normal, normal) + 1e-30);
    setQuad(normals, v, withW(scale(normal, 1 / area), area));
  }
}

/** How taut each vertex is, 0 to 1, in x. One that has turned over is taut too. */
export function findTension(
  count: u32,
  starts: usize,
  list: usize,
  normals: usize,
  restAreas: usize,
  out: usize,
): void {
  for (let v: u32 = 0; v < count; v++) {
    const normal = quad(normals, v);
    let strain: f32 = 1 - wOf(normal) / load<f32>(restAreas + 4 * v);
    if (strain > f32(SLACK) && dot(normal, quad(normals, word(list, word(starts, v)))) < 0) strain = f32(TAUT);
    setQuad(out, v, f32x4(higher(0, lower(1, (strain - f32(SLACK)) / (f32(TAUT) - f32(SLACK)))), 0, 0, 0));
  }
}

/** Moves each vertex by its share, in x, of the way to the mean of itself and its neighbours. */
export function relax(count: u32, starts: usize, list: usize, from: usize, to: usize, shares: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    const share = xOf(quad(shares, v));
    setQuad(to, v, share > 0 ? mix(quad(from, v), ringMean(v, starts, list, from), share) : quad(from, v));
  }
}

/**
 * Finds the vertex over each watched probe, and raises what it and its ring need to what the probe does.
 * @param watched Pairs of words, a probe and the vertex to look from. Those that are well clear are dropped.
 * @param least Metres of need that are let go.
 */
export function findNeeds(
  count: u32,
  watched: usize,
  probes: usize,
  carriers: usize,
  starts: usize,
  list: usize,
  positions: usize,
  normals: usize,
  needs: usize,
  least: f32,
): void {
  let kept: u32 = 0;
  for (let p: u32 = 0; p < count && word(watched, 2 * p) !== u32(L.UNWATCHED); p++) {
    const probe = word(watched, 2 * p);
    const at = record(probes, probe, L.PROBE_STRIDE);
    const point = placeProbe(at, carriers);
    let nearest = word(watched, 2 * p + 1);
    let offset = sub(point, quad(positions, nearest));
    let squared = dot(offset, offset);
    for (let from: u32 = u32.MAX_VALUE; from !== nearest; ) {
      from = nearest;
      for (let i = word(starts, from), end = word(starts, from + 1); i < end; i++) {
        offset = sub(point, quad(positions, word(list, i)));
        const trial = dot(offset, offset);
        nearest = select(word(list, i), nearest, trial < squared);
        squared = lower(trial, squared);
      }
    }
    const need =
      dot(sub(point, quad(positions, nearest)), quad(normals, nearest)) + xOf(floats(at, 4 * L.PROBE_HOME + 1));
    if (!(need > -f32(NEAR))) continue;
    store<u32>(watched + 8 * kept, probe);
    store<u32>(watched + 8 * kept++ + 4, nearest);
    if (need <= least || squared > f32(REACH) * f32(REACH)) continue;
    // The whole ring is raised, so that smoothing leaves a mound of about the full height and not a spike.
    store<f32>(needs + 4 * nearest, higher(need, load<f32>(needs + 4 * nearest)));
    for (let i = word(starts, nearest), end = word(starts, nearest + 1); i < end; i++) {
      store<f32>(needs + 4 * word(list, i), higher(need, load<f32>(needs + 4 * word(list, i))));
    }
  }
  if (kept < count) store<u32>(watched + 8 * kept, u32(L.UNWATCHED));
}

/** What each vertex needs, along its normal, smoothed once. */
export function findLifts(count: u32, starts: usize, list: usize, needs: usize, normals: usize, lifts: usize): void {
  memory.fill(lifts, 0, 16 * count);
  for (let v: u32 = 0; v < count; v++) {
    const need = load<f32>(needs + 4 * v);
    if (need > 0) shareOut(v, starts, list, withW(scale(quad(normals, v), need), 0), lifts);
  }
}

/** Moves each vertex by its lift, smoothed once more. */
export function lift(count: u32, starts: usize, list: usize, lifts: usize, positions: usize): void {
  for (let v: u32 = 0; v < count; v++) {
    if (v128.any_true(quad(lifts, v))) shareOut(v, starts, list, quad(lifts, v), positions);
  }
}

// @inline
function shareOut(v: u32, starts: usize, list: usize, value: v128, out: usize): void {
  const first = word(starts, v);
  const end = word(starts, v + 1);
  setQuad(out, v, add(quad(out, v), scale(value, 1 / f32(end - first + 1))));
  for (let i = first; i < end; i++) {
    const other = word(list, i);
    setQuad(
      out,
      other,
      add(quad(out, other), scale(value, 1 / f32(word(starts, other + 1) - word(starts, other) + 1))),
    );
  }
}
