import {
  BELLY_PULLS,
  CAGE_BOOST,
  CAGE_CORNERS,
  CAGE_RETENTION,
  CAGE_SHIFT,
  CAGE_STEP,
  CAGE_WEIGHTS,
  KICK_SHARE,
  MAX_STEP,
  MOVES,
  MUSCLE_BAND,
  MUSCLE_CAGE_MATRIX,
  MUSCLE_CAGE_SIZE,
  MUSCLE_CAGE_STATE,
  MUSCLE_DETAIL_RETENTION,
  MUSCLE_END_VERTEX,
  MUSCLE_FIRST_VERTEX,
  MUSCLE_MASS_FACTOR,
  MUSCLE_MASS_SCALE,
  MUSCLE_RESTRICTION,
  OFFSETS,
  SPARSE_ENTRY,
  SPARSE_ROW,
  STEPS,
  SUBSTEPS,
} from '../../layout';
import { substitute } from './band';
import { allOf, float, header, inModel, inState, muscleRecord, quad, setQuad, slot, weigh, word } from './buffers';
import { predict } from './predict';
import { add, addProduct, capLength, scale, splat, sub } from './quads';
import { sweep } from './sweep';

/** One substep of `count` muscles, listed at `team`. cycle.wgsl explains the stages. */
export function cycle(team: usize, count: u32, substep: u32): void {
  sweep(team, count, substep);
  for (let i: u32 = 0; i < count; i++) {
    const record = muscleRecord(word(team, i));
    restrictMoves(record);
    solveCage(record);
    prolong(record);
    if (substep + 1 < word(header(), SUBSTEPS)) predict(record, substep + 1);
  }
}

// @inline
function cageArray(record: usize, array: u32): usize {
  return slot(inState(record, MUSCLE_CAGE_STATE), array * word(record, MUSCLE_CAGE_SIZE));
}

function restrictMoves(record: usize): void {
  const rows = inModel(record, MUSCLE_RESTRICTION);
  const moves = inState(header(), MOVES);
  const shifts = cageArray(record, CAGE_SHIFT);
  const boosts = cageArray(record, CAGE_BOOST);
  let entry = header() + 4 * word(rows, 0);
  for (let row: u32 = 0, size = word(record, MUSCLE_CAGE_SIZE); row < size; row++) {
    let impulse = splat(0);
    for (const end = header() + 4 * word(rows, row * SPARSE_ROW + 1); entry < end; entry += 4 * SPARSE_ENTRY) {
      impulse = addProduct(impulse, quad(moves, word(entry, 0)), allOf(entry, 1));
    }
    setQuad(shifts, row, impulse);
    setQuad(boosts, row, impulse);
  }
}

function solveCage(record: usize): void {
  const size = word(record, MUSCLE_CAGE_SIZE);
  const shifts = cageArray(record, CAGE_SHIFT);
  const boosts = cageArray(record, CAGE_BOOST);
  const steps = cageArray(record, CAGE_STEP);
  const band = inModel(record, MUSCLE_BAND);
  substitute(inState(record, MUSCLE_CAGE_MATRIX), inModel(record, MUSCLE_MASS_FACTOR), band, size, shifts, boosts);
  const limit = float(header(), MAX_STEP);
  const retention = float(header(), CAGE_RETENTION);
  const detail = float(record, MUSCLE_DETAIL_RETENTION);
  for (let row: u32 = 0; row < size; row++) {
    const kick = capLength(scale(quad(shifts, row), float(record, MUSCLE_MASS_SCALE)), limit);
    const restricted = quad(boosts, row);
    const step = capLength(add(scale(quad(steps, row), retention), kick), limit);
    setQuad(shifts, row, sub(scale(kick, float(header(), KICK_SHARE)), restricted));
    setQuad(boosts, row, add(scale(sub(kick, restricted), detail), scale(step, retention - detail)));
    setQuad(steps, row, step);
  }
}

// @inline
function onCage(array: usize, corners: usize, weights: usize): v128 {
  const a = quad(array, load<u16>(corners, 0));
  const b = quad(array, load<u16>(corners, 2));
  return weigh(a, b, quad(array, load<u16>(corners, 4)), quad(array, load<u16>(corners, 6)), weights);
}

function prolong(record: usize): void {
  const hasCage = word(record, MUSCLE_CAGE_SIZE) > 0;
  const corners = inModel(header(), BELLY_PULLS) + 4 * CAGE_CORNERS;
  const weights = inModel(header(), CAGE_WEIGHTS);
  const shifts = cageArray(record, CAGE_SHIFT);
  const boosts = cageArray(record, CAGE_BOOST);
  const offsets = inState(header(), OFFSETS);
  const steps = inState(header(), STEPS);
  const moves = inState(header(), MOVES);
  const detail = float(record, MUSCLE_DETAIL_RETENTION);
  const limit = float(header(), MAX_STEP);
  for (let v = word(record, MUSCLE_FIRST_VERTEX), end = word(record, MUSCLE_END_VERTEX); v < end; v++) {
    let travel = add(quad(steps, v), quad(moves, v));
    let step = scale(travel, detail);
    if (hasCage) {
      travel = add(travel, onCage(shifts, slot(corners, v), slot(weights, v)));
      step = add(step, onCage(boosts, slot(corners, v), slot(weights, v)));
    }
    setQuad(offsets, v, add(quad(offsets, v), travel));
    setQuad(steps, v, capLength(step, limit));
  }
}
