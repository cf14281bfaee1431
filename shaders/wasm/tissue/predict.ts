import {
  BELLY_PULLS,
  DRAG,
  FIBRES,
  LAST_TARGETS,
  LOADS,
  MOVES,
  MUSCLE_END_VERTEX,
  MUSCLE_FIRST_VERTEX,
  MUSCLE_MASS_SCALE,
  OFFSETS,
  RESTS,
  STEPS,
  SUBSTEPS,
  TARGETS,
} from '../../layout';
import { allOf, float, header, inModel, inState, predictionsOf, quad, setQuad, slot, word } from './buffers';
import { add, addProduct, allSum, allW, mix, mul, scale, splat, sub, withWOf } from './quads';

/** How far through the tick a substep ends. */
// @inline
export function progressOf(substep: u32): f32 {
  return <f32>(substep + 1) / <f32>word(header(), SUBSTEPS);
}

/** What a belly spring takes back of an offset. `fibre` has the pull across it in w. */
// @inline
export function bellyPull(offset: v128, fibre: v128, along: v128): v128 {
  const direction = withWOf(fibre, splat(0));
  return addProduct(mul(offset, allW(fibre)), direction, mul(allSum(mul(offset, direction)), sub(along, allW(fibre))));
}

/** Carries each vertex along with its target and its own velocity, and starts its move with loads and belly springs. */
export function predict(record: usize, substep: u32): void {
  const rests = inModel(header(), RESTS);
  const pulls = inModel(header(), BELLY_PULLS);
  const lastTargets = inState(header(), LAST_TARGETS);
  const targets = inState(header(), TARGETS);
  const offsets = inState(header(), OFFSETS);
  const steps = inState(header(), STEPS);
  const loads = inState(header(), LOADS);
  const fibres = inState(header(), FIBRES);
  const moves = inState(header(), MOVES);
  const predictions = predictionsOf(substep);
  const progress = progressOf(substep);
  const drag = float(header(), DRAG) / float(record, MUSCLE_MASS_SCALE);
  for (let v = word(record, MUSCLE_FIRST_VERTEX), end = word(record, MUSCLE_END_VERTEX); v < end; v++) {
    const offset = add(quad(offsets, v), quad(steps, v));
    const target = mix(quad(lastTargets, v), quad(targets, v), progress);
    setQuad(predictions, v, withWOf(add(target, offset), quad(rests, v)));
    const belly = bellyPull(offset, quad(fibres, v), allOf(slot(pulls, v), 1));
    setQuad(moves, v, sub(sub(quad(loads, v), scale(quad(steps, v), drag)), belly));
  }
}
