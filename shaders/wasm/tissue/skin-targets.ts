import {
  CAGE_STEP,
  LAST_OFFSETS,
  LAST_TARGETS,
  LOADS,
  MUSCLE_CAGE_SIZE,
  MUSCLE_CAGE_STATE,
  MUSCLE_END_VERTEX,
  MUSCLE_FIRST_VERTEX,
  MUSCLE_LOAD_SCALE,
  OFFSETS,
  POSE_LAST,
  POSE_ROTATION,
  POSE_TRANSLATION,
  REST_FIBRES,
  RESTS,
  SKIN_WEIGHTS,
  STEPS,
  TARGETS,
  TICKS_PER_SECOND_SQUARED,
  TURNS,
} from '../../layout';
import { DUAL_QUATERNION_SHARE, MAX_ACCELERATION } from '../../tuning';
import { shapeBelly } from './belly';
import {
  activationOf,
  allOf,
  float,
  hasJumped,
  header,
  inModel,
  inputLoad,
  inState,
  muscleRecord,
  posed,
  poseOf,
  quad,
  setQuad,
  slot,
  word,
} from './buffers';
import { predict } from './predict';
import {
  add,
  addProduct,
  allSum,
  allW,
  capLength,
  conjugate,
  cross,
  div,
  mix,
  mul,
  rotate,
  scale,
  splat,
  sub,
  withW,
  withWOf,
} from './quads';

const SIGN_BIT = 1 << 31;

/** Moves a muscle's targets to this tick's pose, works out the loads that follow, and predicts the first substep. */
export function skinTargets(muscle: u32): void {
  const record = muscleRecord(muscle);
  const targets = inState(header(), TARGETS);
  const lastTargets = inState(header(), LAST_TARGETS);
  const loads = inState(header(), LOADS);
  const jumped = hasJumped();
  for (let v = word(record, MUSCLE_FIRST_VERTEX), end = word(record, MUSCLE_END_VERTEX); v < end; v++) {
    const target = skinVertex(v);
    const last = jumped ? target : quad(targets, v);
    const before = jumped ? target : quad(lastTargets, v);
    setQuad(targets, v, target);
    setQuad(lastTargets, v, last);
    const acceleration = scale(sub(sub(target, last), sub(last, before)), float(header(), TICKS_PER_SECOND_SQUARED));
    const load = capLength(withW(sub(inputLoad(), acceleration), 0), <f32>MAX_ACCELERATION);
    setQuad(loads, v, scale(load, float(record, MUSCLE_LOAD_SCALE)));
    if (jumped) carryOver(v);
    setQuad(inState(header(), LAST_OFFSETS), v, quad(inState(header(), OFFSETS), v));
  }
  if (jumped) {
    const size = word(record, MUSCLE_CAGE_SIZE);
    for (let i: u32 = 0; i < size; i++) setQuad(inState(record, MUSCLE_CAGE_STATE), CAGE_STEP * size + i, splat(0));
  }
  shapeBelly(record, activationOf(muscle));
  predict(record, 0);
}

// @inline
function boneOf(v: u32, influence: u32): u32 {
  return load<u8>(slot(inModel(header(), REST_FIBRES), v) + influence, 12);
}

/** Returns the vertex's target, and stores how the skin turns there. */
// @inline
function skinVertex(v: u32): v128 {
  const weights = slot(inModel(header(), SKIN_WEIGHTS), v);
  const rest = withW(quad(inModel(header(), RESTS), v), 0);
  const leading = quad(poseOf(boneOf(v, 0), 0), POSE_ROTATION);
  if (float(weights, 0) === 1) {
    setQuad(inState(header(), TURNS), v, leading);
    return posed(poseOf(boneOf(v, 0), 0), rest);
  }
  let linear = splat(0);
  let real = splat(0);
  let dual = splat(0);
  for (let i: u32 = 0; i < 4 && float(weights, i) > 0; i++) {
    const pose = poseOf(boneOf(v, i), 0);
    const rotation = quad(pose, POSE_ROTATION);
    const shift = quad(pose, POSE_TRANSLATION);
    const weight = v128.or(allOf(weights, i), v128.and(allSum(mul(rotation, leading)), i32x4.splat(SIGN_BIT)));
    linear = addProduct(linear, posed(pose, rest), allOf(weights, i));
    real = addProduct(real, rotation, weight);
    const along = f32x4.neg(allSum(mul(shift, rotation)));
    dual = addProduct(dual, withWOf(addProduct(cross(shift, rotation), shift, allW(rotation)), along), weight);
  }
  const normaliser = div(splat(1), f32x4.sqrt(allSum(mul(real, real))));
  const turn = mul(real, normaliser);
  const shift = mul(add(sub(mul(dual, allW(turn)), mul(turn, allW(dual))), cross(turn, dual)), normaliser);
  setQuad(inState(header(), TURNS), v, turn);
  return withW(mix(linear, add(rotate(turn, rest), shift), <f32>DUAL_QUATERNION_SHARE), 0);
}

/** After a jump the tissue keeps its shape, turned with its leading bone, and starts from standstill. */
function carryOver(v: u32): void {
  const bone = boneOf(v, 0);
  const offsets = inState(header(), OFFSETS);
  const unturned = rotate(conjugate(quad(poseOf(bone, POSE_LAST), POSE_ROTATION)), quad(offsets, v));
  setQuad(offsets, v, rotate(quad(poseOf(bone, 0), POSE_ROTATION), unturned));
  setQuad(inState(header(), STEPS), v, splat(0));
}
