import {
  ANCHOR_GOAL,
  ANCHOR_INFO,
  ANCHOR_LAST_GOAL,
  ANCHOR_NORMALS,
  ANCHOR_POINT,
  ANCHOR_REST,
  ANCHOR_VERTICES,
  ANCHOR_WEIGHTS,
  LAST_TARGETS,
  MUSCLE_OBSTACLE_COUNT,
  MUSCLE_OBSTACLES,
  OFFSETS,
  POSE_LAST,
  POSE_ROTATION,
  RESTS,
  TARGETS,
} from '../../layout';
import {
  CONTACT_MARGIN,
  LEAST_CLOSING_SPEED,
  MAX_CONTACT_PUSH,
  MAX_SLEEP_TICKS,
  PROBE_SPREAD,
  PROBE_TIE,
  SPEED_ALLOWANCE,
  TOUCHING_GAP,
} from '../../tuning';
import {
  anchorRecord,
  anchorState,
  blend,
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
  weigh,
  word,
} from './buffers';
import {
  clearance,
  clearances,
  OBSTACLE_BYTES,
  placeAtRest,
  placeOf,
  restPointOf,
  sampleField,
  speedsOf,
} from './distance';
import { scratch, transposeVector } from './lanes';
import { add, div, dot, higher, least, lower, mul, rotate, scale, splat, sub, withW, wOf } from './quads';

// Four contacts search at once, a lane each, until one is near enough to a bone for its probes to be looked at.
// find-contacts.wgsl explains the search.

// The scratch, in quads, which the obstacles follow.
/** Four a contact: where its tet's corners will be at the end of the tick. */
const CORNERS = 0;
/** Vectors of all four: the middle of their probes at the end of the tick, and at its start. */
const MIDDLES = 16;
const LAST_MIDDLES = 19;
const RADII = 22;
/** Ticks that each may sleep. */
const SLEEPS = 23;
const TICKS_A_METRE = 24;
/** Two a contact, of its deepest probe: its place in the bone's rest pose, with the bone in w; the gradient, and its gap. */
const DEEPEST = 25;
const SEARCH_QUADS = 33;

// @inline
export function obstacleOf(index: u32): usize {
  return slot(scratch, SEARCH_QUADS) + OBSTACLE_BYTES * index;
}

/** Of the `count` contacts at `list`, which is at most four. */
export function searchContacts(record: usize, list: usize, count: u32): void {
  const search = scratch;
  for (let lane: u32 = 0; lane < 4; lane++) placeContact(search, lane, anchorRecord(word(list, min(lane, count - 1))));
  const places = slot(search, DEEPEST);
  transposeVector(slot(search, MIDDLES), quad(places, 0), quad(places, 2), quad(places, 4), quad(places, 6));
  transposeVector(slot(search, LAST_MIDDLES), quad(places, 1), quad(places, 3), quad(places, 5), quad(places, 7));
  for (let lane: u32 = 0; lane < 4; lane++) setQuad(places, 2 * lane + 1, splat(<f32>CONTACT_MARGIN));
  setQuad(search, SLEEPS, splat(hasJumped() ? 0 : <f32>MAX_SLEEP_TICKS));
  const reaches = add(scale(quad(search, RADII), <f32>PROBE_SPREAD), splat(<f32>CONTACT_MARGIN));

  for (let o: u32 = 0; o < word(record, MUSCLE_OBSTACLE_COUNT); o++) {
    const obstacle = obstacleOf(o);
    const rooms = sub(clearances(obstacle, slot(search, MIDDLES)), reaches);
    const speeds = speedsOf(obstacle, slot(search, MIDDLES), slot(search, LAST_MIDDLES));
    const ticksAMetre = div(splat(1), add(splat(<f32>LEAST_CLOSING_SPEED), scale(speeds, <f32>SPEED_ALLOWANCE)));
    const near = f32x4.le(rooms, splat(0));
    const sleeps = quad(search, SLEEPS);
    setQuad(search, SLEEPS, v128.bitselect(sleeps, least(sleeps, mul(rooms, ticksAMetre)), near));
    setQuad(search, TICKS_A_METRE, ticksAMetre);
    for (let lanes = i32x4.bitmask(near) & ((1 << count) - 1); lanes !== 0; lanes &= lanes - 1) {
      searchProbes(obstacle, word(inModel(record, MUSCLE_OBSTACLES), o), ctz(lanes), word(list, ctz(lanes)));
    }
  }
  for (let lane: u32 = 0; lane < count; lane++) settleContact(lane, word(list, lane));
}

/** Leaves its middle, and its last, where its deepest probe will be. */
// @inline
function placeContact(search: usize, lane: u32, anchor: usize): void {
  const targets = inState(header(), TARGETS);
  const offsets = inState(header(), OFFSETS);
  const vertices = slot(anchor, ANCHOR_VERTICES);
  const weights = slot(anchor, ANCHOR_WEIGHTS);
  const corners = slot(search, CORNERS + 4 * lane);
  for (let i: u32 = 0; i < 4; i++)
    setQuad(corners, i, add(quad(targets, word(vertices, i)), quad(offsets, word(vertices, i))));
  const middle = weigh(quad(corners, 0), quad(corners, 1), quad(corners, 2), quad(corners, 3), weights);
  const moved = sub(blend(targets, vertices, weights), blend(inState(header(), LAST_TARGETS), vertices, weights));
  setQuad(search, DEEPEST + 2 * lane, middle);
  setQuad(search, DEEPEST + 2 * lane + 1, sub(middle, moved));
  setFloat(slot(search, RADII), lane, float(slot(anchor, ANCHOR_REST), 3));
}

function searchProbes(obstacle: usize, bone: u32, lane: u32, contact: u32): void {
  const anchor = anchorRecord(contact);
  const info = slot(anchor, ANCHOR_INFO);
  const corners = slot(scratch, CORNERS + 4 * lane);
  const deepest = slot(scratch, DEEPEST + 2 * lane);
  let toBeat = wOf(quad(deepest, 1)) - <f32>PROBE_TIE;
  let leastBound = <f32>Infinity;
  for (let weights = inModel(info, 2), end = slot(weights, word(info, 1)); weights < end; weights += 16) {
    const place = placeOf(
      obstacle,
      weigh(quad(corners, 0), quad(corners, 1), quad(corners, 2), quad(corners, 3), weights),
    );
    const bound = clearance(obstacle, place);
    leastBound = lower(leastBound, bound);
    if (!(bound <= toBeat)) continue;
    const sample = sampleField(obstacle, place);
    if (!(wOf(sample) < toBeat) || dot(sample, sample) === 0) continue;
    const atRest = placeAtRest(obstacle, blend(inModel(header(), RESTS), slot(anchor, ANCHOR_VERTICES), weights));
    const gap = wOf(sample) - lower(wOf(sampleField(obstacle, atRest)), 0);
    if (!(gap < toBeat)) continue;
    toBeat = gap - <f32>PROBE_TIE;
    setQuad(deepest, 0, withW(restPointOf(obstacle, place), <f32>bone));
    setQuad(deepest, 1, withW(sample, gap));
    setQuad(anchorState(contact), ANCHOR_POINT, quad(weights, 0));
  }
  const sleep = (leastBound - <f32>CONTACT_MARGIN) * float(slot(scratch, TICKS_A_METRE), lane);
  setFloat(slot(scratch, SLEEPS), lane, lower(float(slot(scratch, SLEEPS), lane), sleep));
}

// @inline
function settleContact(lane: u32, contact: u32): void {
  const point = quad(scratch, DEEPEST + 2 * lane);
  const gradient = quad(scratch, DEEPEST + 2 * lane + 1);
  const gap = wOf(gradient);
  if (gap === <f32>CONTACT_MARGIN) {
    setQuad(inState(header(), ANCHOR_NORMALS), contact, f32x4(float(slot(scratch, SLEEPS), lane), 0, 0, 0));
    return;
  }
  const normal = scale(gradient, 1 / sqrt(dot(gradient, gradient)));
  const onPlane = sub(point, scale(normal, higher(gap, -(<f32>MAX_CONTACT_PUSH))));
  const closeness = <f32>TOUCHING_GAP / higher(gap, <f32>TOUCHING_GAP);
  setPlane(contact, <u32>wOf(point), onPlane, normal, closeness * closeness);
}

/** From a point and a normal in the bone's rest pose. */
// @inline
export function setPlane(contact: u32, bone: u32, point: v128, normal: v128, nearness: f32): void {
  const pose = poseOf(bone, 0);
  const state = anchorState(contact);
  setQuad(inState(header(), ANCHOR_NORMALS), contact, withW(rotate(quad(pose, POSE_ROTATION), normal), nearness));
  setQuad(state, ANCHOR_GOAL, withW(posed(pose, point), <f32>bone));
  setQuad(state, ANCHOR_LAST_GOAL, withW(posed(poseOf(bone, hasJumped() ? 0 : POSE_LAST), point), 0));
}
