import {
  ANCHOR_GOAL,
  ANCHOR_INFO,
  ANCHOR_LAST_GOAL,
  ANCHOR_NORMALS,
  ANCHOR_POINT,
  ANCHOR_STIFFNESS,
  ANCHOR_VERTICES,
  ANCHOR_WEIGHTS,
  CONTACT,
  LINK,
  LINK_PARTNER_VERTICES,
  LINK_PARTNER_WEIGHTS,
  MOVES,
  MUSCLE_END_ANCHOR,
  MUSCLE_FIRST_ANCHOR,
  MUSCLE_FIRST_CONTACT,
  MUSCLE_FIRST_PIN,
  PIN,
} from '../../layout';
import {
  activeContactsOf,
  anchorRecord,
  anchorState,
  blend,
  header,
  inModel,
  inState,
  muscleRecord,
  predictionsOf,
  quad,
  setQuad,
  slot,
  weigh,
  word,
} from './buffers';
import { progressOf } from './predict';
import { add, addProduct, allSum, allW, allX, allY, allZ, div, mul, splat, sub, withW, withWOf } from './quads';
import { addMove, yielding } from './tets';

/** Solves a muscle's anchors in turn. Each kind has its own loop, so that none has to ask what an anchor is. */
export function solveAnchors(muscle: u32, substep: u32): void {
  const record = muscleRecord(muscle);
  const predictions = predictionsOf(substep);
  const moves = inState(header(), MOVES);
  const normals = inState(header(), ANCHOR_NORMALS);
  const progress = splat(progressOf(substep));
  const firstPin = word(record, MUSCLE_FIRST_PIN);
  for (let a = word(record, MUSCLE_FIRST_ANCHOR), end = word(record, MUSCLE_FIRST_CONTACT); a < end; a++) {
    solveAnchor(LINK, a, predictions, moves, normals, progress);
  }
  for (let at = activeContactsOf(muscle); word(at, 0) < firstPin; at += 4) {
    solveAnchor(CONTACT, word(at, 0), predictions, moves, normals, progress);
  }
  for (let a = firstPin, end = word(record, MUSCLE_END_ANCHOR); a < end; a++) {
    solveAnchor(PIN, a, predictions, moves, normals, progress);
  }
}

/** `progress` is how far through the tick this substep ends, 0 to 1. */
// @inline
function solveAnchor(kind: u32, anchor: u32, predictions: usize, moves: usize, normals: usize, progress: v128): void {
  const state = anchorState(anchor);
  const record = anchorRecord(anchor);
  const vertices = slot(record, ANCHOR_VERTICES);
  const weights = kind === CONTACT ? slot(state, ANCHOR_POINT) : slot(record, ANCHOR_WEIGHTS);
  const lastGoal = quad(state, ANCHOR_LAST_GOAL);
  let goal = addProduct(lastGoal, sub(quad(state, ANCHOR_GOAL), lastGoal), progress);
  if (kind === LINK) {
    const link = inModel(record, 4 * ANCHOR_INFO + 2);
    goal = add(goal, blend(predictions, slot(link, LINK_PARTNER_VERTICES), slot(link, LINK_PARTNER_WEIGHTS)));
  }
  const a = quad(predictions, word(vertices, 0));
  const b = quad(predictions, word(vertices, 1));
  const c = quad(predictions, word(vertices, 2));
  const d = quad(predictions, word(vertices, 3));
  const gap = withWOf(sub(sub(goal, weigh(a, b, c, d, weights)), blend(moves, vertices, weights)), splat(0));

  const inverseMasses = v128.shuffle<f64>(
    v128.shuffle<f32>(a, b, 2, 6, 3, 7),
    v128.shuffle<f32>(c, d, 2, 6, 3, 7),
    1,
    3,
  );
  const shares = mul(inverseMasses, quad(weights, 0));
  const stiffness = quad(record, ANCHOR_STIFFNESS);
  const kw = mul(stiffness, allSum(mul(shares, quad(weights, 0))));
  // A link's partner closes its half of the gap at the same time.
  const gains = div(stiffness, yielding(kind === LINK ? add(kw, kw) : kw));
  let impulse = mul(gap, allZ(gains));
  if (kind === PIN) setQuad(normals, anchor, withW(impulse, 1));
  else {
    const normal = withWOf(quad(normals, anchor), gap);
    const pressed = allSum(mul(gap, normal));
    const normalGain = v128.bitselect(allX(gains), allY(gains), f32x4.gt(pressed, splat(0)));
    impulse = addProduct(impulse, normal, mul(pressed, sub(normalGain, allZ(gains))));
  }
  addMove(moves, word(vertices, 0), mul(impulse, allX(shares)));
  addMove(moves, word(vertices, 1), mul(impulse, allY(shares)));
  addMove(moves, word(vertices, 2), mul(impulse, allZ(shares)));
  addMove(moves, word(vertices, 3), mul(impulse, allW(shares)));
}
