import {
  ACTIVE_STATE,
  BELLY_PULLS,
  BELLY_RISES,
  BELLY_SWELLS,
  FIBRES,
  LOADS,
  MUSCLE_END_VERTEX,
  MUSCLE_FIRST_VERTEX,
  MUSCLE_PATH,
  MUSCLE_SUMMARY,
  OFFSETS,
  PATH_POINTS,
  PATH_SEGMENT,
  PATH_SEGMENTS,
  PATH_WEIGHTS,
  REST_FIBRES,
  TURNS,
} from '../../layout';
import {
  ACTIVE_STATE_RATE,
  ACTIVE_STATE_TOLERANCE,
  CORNER_SHORTENING,
  LONGEST_BELLY,
  MAX_RISE,
  MAX_SLACK_RISE,
  RISE_SATURATION,
  SHORTEST_BELLY,
  SLACK_RISE,
  TONE,
} from '../../tuning';
import {
  float,
  hasJumped,
  header,
  inModel,
  inState,
  posed,
  poseOf,
  quad,
  setFloat,
  setQuad,
  slot,
  word,
} from './buffers';
import { scratch } from './lanes';
import { bellyPull } from './predict';
import {
  add,
  addProduct,
  allSum,
  allW,
  allX,
  allY,
  dot,
  greatest,
  least,
  mul,
  rotate,
  scale,
  splat,
  sub,
  withW,
  withWOf,
} from './quads';

/** Adds the pull towards the belly's shape to a muscle's loads. belly.wgsl explains it. */
export function shapeBelly(record: usize, activation: f32): void {
  const slides = scratch;
  const summary = inState(record, MUSCLE_SUMMARY);
  const stretch = measurePath(record, slides);
  const wanted = activation + (1 - activation) * <f32>TONE * max<f32>(1 - stretch, 0);
  const last = float(summary, ACTIVE_STATE);
  const arrives = hasJumped() || word(record, MUSCLE_PATH) === 0 || abs(wanted - last) < <f32>ACTIVE_STATE_TOLERANCE;
  const activeState = arrives ? wanted : last + <f32>ACTIVE_STATE_RATE * (wanted - last);
  setFloat(summary, ACTIVE_STATE, activeState);
  const height = min<f32>(1 / (stretch * stretch), <f32>MAX_RISE);
  const relaxed = min<f32>(<f32>SLACK_RISE * max<f32>(1 - stretch, 0), <f32>MAX_SLACK_RISE);
  const risen = relaxed + (height - relaxed) * riseAt(activeState);
  const rising = (height - relaxed) * (riseAt(activeState) - riseAt(last));
  const swollen: f32 = 1 / sqrt(stretch) - 1;

  const offsets = inState(header(), OFFSETS);
  const loads = inState(header(), LOADS);
  const turns = inState(header(), TURNS);
  const fibres = inState(header(), FIBRES);
  const pulls = inModel(header(), BELLY_PULLS);
  const rises = inModel(header(), BELLY_RISES);
  const swells = inModel(header(), BELLY_SWELLS);
  const restFibres = inModel(header(), REST_FIBRES);
  const zero = splat(0);
  for (let v = word(record, MUSCLE_FIRST_VERTEX), end = word(record, MUSCLE_END_VERTEX); v < end; v++) {
    const turn = quad(turns, v);
    const pull = quad(pulls, v);
    const swell = quad(swells, v);
    const rise = rotate(turn, withWOf(quad(rises, v), zero));
    const fibre = rotate(turn, withWOf(quad(restFibres, v), zero));
    const first = mul(passed(allW(swell), f32x4(0, 1, 2, 3)), quad(slides, 0));
    const slide = allSum(addProduct(first, passed(allW(swell), f32x4(4, 5, 6, 7)), quad(slides, 1)));
    const across = add(scale(rise, risen), scale(rotate(turn, withWOf(swell, zero)), swollen));
    const spring = withWOf(fibre, add(allX(pull), scale(quad(rises, v), activeState)));
    setQuad(fibres, v, spring);
    setQuad(loads, v, add(quad(loads, v), bellyPull(addProduct(across, fibre, slide), spring, allY(pull))));
    setQuad(offsets, v, add(quad(offsets, v), scale(rise, rising)));
  }
}

// @inline
function riseAt(activation: f32): f32 {
  return (activation * <f32>(1 + RISE_SATURATION)) / (activation + <f32>RISE_SATURATION);
}

/** How much of each of four segments lies before a station. */
// @inline
function passed(station: v128, segments: v128): v128 {
  return least(greatest(sub(station, segments), splat(0)), splat(1));
}

/** Writes how much longer than skinned each segment is to be, and returns the belly's stretch. */
function measurePath(record: usize, slides: usize): f32 {
  memory.fill(slides, 0, 4 * PATH_SEGMENTS);
  if (word(record, MUSCLE_PATH) === 0) return 1;
  const path = inModel(record, MUSCLE_PATH);
  let stretch: f32 = 1;
  let slack: f32 = 0;
  let before = pathPoint(path, 0);
  let start = before;
  for (let i: u32 = 0; i < <u32>PATH_SEGMENTS; i++) {
    const segment = slot(path, PATH_SEGMENT + i);
    const end = pathPoint(path, i + 1);
    const change = distance(start, end) - float(segment, 0);
    const cut: f32 = i > 0 ? cornerCut(path, i, before, start, end) : 0;
    setFloat(slides, i, cut - float(segment, 1) * change);
    slack += float(slides, i);
    stretch += float(segment, 3) * (change - cut);
    before = start;
    start = end;
  }
  for (let i: u32 = 0; i < <u32>PATH_SEGMENTS; i++) {
    setFloat(slides, i, float(slides, i) - float(slot(path, PATH_SEGMENT + i), 2) * slack);
  }
  return min<f32>(max<f32>(stretch, <f32>SHORTEST_BELLY), <f32>LONGEST_BELLY);
}

function cornerCut(path: usize, i: u32, before: v128, corner: v128, after: v128): f32 {
  const rest = float(slot(path, PATH_SEGMENT + i - 1), 0) + float(slot(path, PATH_SEGMENT + i), 0);
  const restChord = distance(quad(path, PATH_POINTS + i - 1), quad(path, PATH_POINTS + i + 1));
  const change = distance(before, corner) + distance(corner, after) - rest;
  const inside = min<f32>(max<f32>(-change / (<f32>CORNER_SHORTENING * rest), 0), 1);
  return inside * max<f32>(change - (distance(before, after) - restChord), 0);
}

// @inline
function distance(a: v128, b: v128): f32 {
  const gap = sub(a, b);
  return sqrt(dot(gap, gap));
}

function pathPoint(path: usize, i: u32): v128 {
  const rest = slot(path, PATH_POINTS + i);
  const weights = slot(path, PATH_WEIGHTS + i);
  let point = splat(0);
  for (let k: u32 = 0; k < 4 && float(weights, k) > 0; k++) {
    point = add(point, scale(posed(poseOf(load<u8>(rest + k, 12), 0), withW(quad(rest, 0), 0)), float(weights, k)));
  }
  return point;
}
