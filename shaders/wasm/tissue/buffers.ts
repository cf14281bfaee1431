import {
  ACTIVE_CONTACTS,
  ANCHOR_STATE_STRIDE,
  ANCHOR_STATES,
  ANCHOR_STRIDE,
  ANCHORS,
  INPUT_ACTIVATIONS,
  INPUT_AGE,
  INPUT_LOAD,
  INPUT_POSES,
  MUSCLE_FIRST_ANCHOR,
  MUSCLE_STRIDE,
  MUSCLES,
  POSE_QUADS,
  POSE_ROTATION,
  POSE_TRANSLATION,
  PREDICTIONS,
} from '../../layout';
import { add, conjugate, mul, rotate, sub } from './quads';

// Byte addresses of the buffers that layout.ts describes. Globals belong to an instance, so each thread has its own.
let model: usize = 0;
let fields: usize = 0;
let inputs: usize = 0;
let state: usize = 0;

export function bind(modelAt: usize, fieldsAt: usize, inputsAt: usize, stateAt: usize): void {
  model = modelAt;
  fields = fieldsAt;
  inputs = inputsAt;
  state = stateAt;
}

// @inline
export function quad(array: usize, index: u32): v128 {
  return v128.load(array + (index << 4));
}

// @inline
export function setQuad(array: usize, index: u32, value: v128): void {
  v128.store(array + (index << 4), value);
}

// @inline
export function word(array: usize, index: u32): u32 {
  return load<u32>(array + (index << 2));
}

// @inline
export function float(array: usize, index: u32): f32 {
  return load<f32>(array + (index << 2));
}

/** A float, in all four lanes. */
// @inline
export function allOf(array: usize, index: u32): v128 {
  return v128.load32_splat(array + (index << 2));
}

// @inline
export function setFloat(array: usize, index: u32, value: f32): void {
  store<f32>(array + (index << 2), value);
}

// @inline
export function header(): usize {
  return model;
}

/** The part of the model whose address is word `index` of `record`. */
// @inline
export function inModel(record: usize, index: u32): usize {
  return model + (word(record, index) << 4);
}

// @inline
export function inState(record: usize, index: u32): usize {
  return state + (word(record, index) << 4);
}

// @inline
export function inFields(record: usize, index: u32): usize {
  return fields + word(record, index);
}

// @inline
export function muscleRecord(muscle: u32): usize {
  return inModel(model, MUSCLES) + ((muscle * MUSCLE_STRIDE) << 4);
}

// @inline
export function anchorRecord(anchor: u32): usize {
  return inModel(model, ANCHORS) + ((anchor * ANCHOR_STRIDE) << 4);
}

// @inline
export function anchorState(anchor: u32): usize {
  return inState(model, ANCHOR_STATES) + ((anchor * ANCHOR_STATE_STRIDE) << 4);
}

/** The address of a muscle's list of the contacts that act this tick. */
// @inline
export function activeContactsOf(muscle: u32): usize {
  return inState(model, ACTIVE_CONTACTS) + 4 * (word(muscleRecord(muscle), MUSCLE_FIRST_ANCHOR) + muscle);
}

// @inline
export function predictionsOf(substep: u32): usize {
  return inState(model, PREDICTIONS + (substep & 1));
}

// @inline
export function activationOf(muscle: u32): f32 {
  return float(inputs + (INPUT_ACTIVATIONS << 4), muscle);
}

// @inline
export function input(index: u32): f32 {
  return float(inputs, index);
}

// @inline
export function inputLoad(): v128 {
  return quad(inputs, INPUT_LOAD);
}

// @inline
export function hasJumped(): bool {
  return input(INPUT_AGE) === 0;
}

/** A bone's pose at the end of the tick, or with `when` = POSE_LAST at its start. */
// @inline
export function poseOf(bone: u32, when: u32): usize {
  return inputs + ((word(model, INPUT_POSES) + bone * POSE_QUADS + when) << 4);
}

// @inline
export function posed(pose: usize, rest: v128): v128 {
  return add(rotate(quad(pose, POSE_ROTATION), rest), quad(pose, POSE_TRANSLATION));
}

// @inline
export function unposed(pose: usize, point: v128): v128 {
  return rotate(conjugate(quad(pose, POSE_ROTATION)), sub(point, quad(pose, POSE_TRANSLATION)));
}

/** Σ weightᵢ array[indexᵢ], over the four words at `indices` and the four floats at `weights`. */
// @inline
export function blend(array: usize, indices: usize, weights: usize): v128 {
  const a = quad(array, word(indices, 0));
  return weigh(a, quad(array, word(indices, 1)), quad(array, word(indices, 2)), quad(array, word(indices, 3)), weights);
}

// @inline
export function weigh(a: v128, b: v128, c: v128, d: v128, weights: usize): v128 {
  const first = add(mul(a, v128.load32_splat(weights, 0)), mul(b, v128.load32_splat(weights, 4)));
  return add(first, add(mul(c, v128.load32_splat(weights, 8)), mul(d, v128.load32_splat(weights, 12))));
}

/** The address of quad `index` of `array`. */
// @inline
export function slot(array: usize, index: u32): usize {
  return array + (index << 4);
}
