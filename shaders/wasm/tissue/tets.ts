import {
  ACTIVE_STATE,
  BLOCK_STRIDE,
  FIBRE_COHESION,
  HILL_LAST_ROW,
  HILL_ROWS_PER_UNIT,
  HILL_TABLE,
  MEAN_LENGTH,
  MUSCLE_REST_LENGTH,
  MUSCLE_SUMMARY,
  SWELL,
  TET_BULK,
  TET_FIBRE_MOBILITY,
  TET_INVERSE_REST,
  TET_MOBILITY,
  TET_MUSCLE,
  TET_SHEAR,
  TET_TENDON,
  TET_VERTICES,
} from '../../layout';
import { COFACTOR_RANGE, MAX_JOINT_GAIN, MAX_STRAIN_STEP, ROTATION_FADE, ROTATION_STEPS } from '../../tuning';
import { float, header, inModel, inState, muscleRecord, quad, setQuad, slot, word } from './buffers';
import { cofactorAndGram, column, MATRIX_BYTES, multiply, scratch, transpose, transposeVector } from './lanes';
import { add, addProduct, div, greatest, least, mul, splat, sub } from './quads';

// The constraints of four tets, which tets.wgsl explains. Their stress impulse is Π = F M + c cof F, with M symmetric.

// A block's scratch, in bytes from its start.
const F_AT: usize = 0;
const COFACTOR_AT: usize = MATRIX_BYTES;
/** FᵀF, and then M: xx, yy, zz, xy, xz, yz. */
const SYMMETRIC_AT: usize = 2 * MATRIX_BYTES;
/** Quads: see J and those after it. */
const NUMBERS_AT: usize = SYMMETRIC_AT + 96;
const J = 0;
const I1 = 1;
const I2 = 2;
const STRETCH_SUM = 3;
const PULL = 4;
const FIBRE_GAIN = 5;
const COFACTOR_SHARE = 6;
/** Words: the block's address, its muscle's record and its summary's address. */
const ENLISTED_AT: usize = NUMBERS_AT + 112;
const WORK_AT: usize = ENLISTED_AT + 16;
const SCRATCH_A_BLOCK: usize = WORK_AT + 192;

/** How many blocks `solveTets` takes at once. */
export const BATCH: u32 = 4;

/** Makes a block number `index` of the next batch. No two of a batch may share a vertex. */
// @inline
export function enlist(index: u32, block: usize, muscle: u32): void {
  const at = scratchOf(index) + ENLISTED_AT;
  const record = muscleRecord(muscle);
  store<usize>(at, block);
  store<usize>(at, record, 4);
  store<usize>(at, inState(record, MUSCLE_SUMMARY), 8);
}

/** Each stage is a long chain of dependent steps. Taking it for every block in turn lets the processor overlap them. */
export function solveTets(count: u32, predictions: usize, moves: usize): void {
  const first = scratch;
  const end = scratchOf(count);
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) {
    deformation(own, enlisted(own, 0), predictions, moves);
    setQuad(own + NUMBERS_AT, J, cofactorAndGram(own + COFACTOR_AT, own + SYMMETRIC_AT, own + F_AT));
  }
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) findInvariants(own + NUMBERS_AT, own + SYMMETRIC_AT);
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) solveFibre(own, enlisted(own, 0));
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) findStress(own, enlisted(own, 0));
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) moveCorners(own, enlisted(own, 0), predictions, moves);
}

// @inline
function enlisted(own: usize, index: u32): usize {
  return word(own + ENLISTED_AT, index);
}

// @inline
function scratchOf(index: u32): usize {
  return scratch + index * SCRATCH_A_BLOCK;
}

// @inline
export function blockOf(blocks: usize, index: u32): usize {
  return slot(blocks, index * BLOCK_STRIDE);
}

/** Writes F = Ds Dm⁻¹ to the start of `own`, a thread's scratch. */
// @inline
export function deformation(own: usize, block: usize, predictions: usize, moves: usize): void {
  const edges = own + WORK_AT;
  const a = positionOf(block, 0, 0, predictions, moves);
  const b = positionOf(block, 0, 1, predictions, moves);
  const c = positionOf(block, 0, 2, predictions, moves);
  const d = positionOf(block, 0, 3, predictions, moves);
  gatherEdge(edges, block, 1, a, b, c, d, predictions, moves);
  gatherEdge(edges, block, 2, a, b, c, d, predictions, moves);
  gatherEdge(edges, block, 3, a, b, c, d, predictions, moves);
  multiply(own + F_AT, edges, slot(block, TET_INVERSE_REST));
}

/** From each lane's corner 0, which is at a, b, c or d. */
// @inline
function gatherEdge(
  edges: usize,
  block: usize,
  corner: u32,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  predictions: usize,
  moves: usize,
): void {
  transposeVector(
    column(edges, corner - 1),
    sub(positionOf(block, corner, 0, predictions, moves), a),
    sub(positionOf(block, corner, 1, predictions, moves), b),
    sub(positionOf(block, corner, 2, predictions, moves), c),
    sub(positionOf(block, corner, 3, predictions, moves), d),
  );
}

// @inline
function positionOf(block: usize, corner: u32, lane: u32, predictions: usize, moves: usize): v128 {
  const vertex = word(block, 4 * (TET_VERTICES + corner) + lane);
  return add(quad(predictions, vertex), quad(moves, vertex));
}

/** |F|², |cof F|², and the sum of F's signed singular values. */
// @inline
function findInvariants(numbers: usize, C: usize): void {
  const xx = quad(C, 0);
  const yy = quad(C, 1);
  const zz = quad(C, 2);
  const shears = addProduct(addProduct(mul(quad(C, 3), quad(C, 3)), quad(C, 4), quad(C, 4)), quad(C, 5), quad(C, 5));
  const i1 = add(add(xx, yy), zz);
  const i2 = greatest(sub(addProduct(mul(xx, yy), add(xx, yy), zz), shears), splat(0));
  const twiceJ = add(quad(numbers, J), quad(numbers, J));
  let t = f32x4.sqrt(add(i1, f32x4.sqrt(mul(splat(12), i2))));
  for (let step = 0; step < ROTATION_STEPS; step++) {
    const excess = sub(mul(t, t), i1);
    const quartic = sub(mul(splat(0.25), mul(excess, excess)), addProduct(i2, twiceJ, t));
    t = sub(t, div(quartic, quarticSlope(t, i1, twiceJ)));
  }
  setQuad(numbers, I1, i1);
  setQuad(numbers, I2, i2);
  setQuad(numbers, STRETCH_SUM, t);
}

// @inline
function quarticSlope(t: v128, i1: v128, twiceJ: v128): v128 {
  const floor = addProduct(splat(1e-12), splat(<f32>ROTATION_FADE), mul(i1, i1));
  return greatest(sub(mul(t, sub(mul(t, t), i1)), twiceJ), floor);
}

/** What divides a spring's impulse, from its stiffness times its mobility. See `yielding` in tets.wgsl. */
// @inline
export function yielding(kw: v128): v128 {
  return greatest(addProduct(splat(1), splat(0.5), kw), kw);
}

/** The Hill law, and a tendon that resists only stretch, along the first column of F. */
// @inline
function solveFibre(own: usize, block: usize): void {
  const hill = own + WORK_AT;
  const activation = splat(float(enlisted(own, 2), ACTIVE_STATE));
  const restLength = splat(float(enlisted(own, 1), MUSCLE_REST_LENGTH));
  const zero = splat(0);
  const stretch = greatest(f32x4.sqrt(quad(own + SYMMETRIC_AT, 0)), splat(1e-6));
  const length = mul(stretch, restLength);
  readHillTable(hill, length);

  const cohesion = splat(float(header(), FIBRE_COHESION));
  const stray = sub(length, splat(float(enlisted(own, 2), MEAN_LENGTH)));
  const active = greatest(addProduct(quad(hill, 0), cohesion, stray), zero);
  const muscle = mul(quad(block, TET_MUSCLE), restLength);
  const strain = sub(stretch, splat(1));
  const tendon = v128.and(quad(block, TET_TENDON), f32x4.gt(strain, zero));
  const tension = addProduct(mul(tendon, strain), muscle, addProduct(quad(hill, 2), activation, active));
  const slope = addProduct(quad(hill, 3), activation, add(quad(hill, 1), cohesion));
  const kw = mul(addProduct(tendon, mul(muscle, restLength), slope), quad(block, TET_FIBRE_MOBILITY));

  const pull = div(tension, stretch);
  const share = div(splat(1), greatest(yielding(kw), mul(pull, quad(block, TET_FIBRE_MOBILITY))));
  setQuad(own + NUMBERS_AT, PULL, mul(pull, share));
  setQuad(own + NUMBERS_AT, FIBRE_GAIN, mul(kw, share));
}

/** Writes fL, its slope, fP and its slope. */
// @inline
function readHillTable(out: usize, length: v128): void {
  const table = inModel(header(), HILL_TABLE);
  const rowsPerUnit = splat(float(header(), HILL_ROWS_PER_UNIT));
  const rows = i32x4.min_u(
    i32x4.trunc_sat_f32x4_s(mul(length, rowsPerUnit)),
    i32x4.splat(word(header(), HILL_LAST_ROW)),
  );
  const a = quad(table, i32x4.extract_lane(rows, 0));
  const b = quad(table, i32x4.extract_lane(rows, 1));
  const c = quad(table, i32x4.extract_lane(rows, 2));
  transpose(out, a, b, c, quad(table, i32x4.extract_lane(rows, 3)));
  const beyond = sub(length, div(f32x4.convert_i32x4_s(rows), rowsPerUnit));
  setQuad(out, 0, addProduct(quad(out, 0), quad(out, 1), beyond));
  setQuad(out, 2, addProduct(quad(out, 2), quad(out, 3), beyond));
}

/** Turns FᵀF into M, and finds c. */
// @inline
function findStress(own: usize, block: usize): void {
  const numbers = own + NUMBERS_AT;
  const M = own + SYMMETRIC_AT;
  const one = splat(1);
  const mobility = quad(block, TET_MOBILITY);
  const bulk = quad(block, TET_BULK);
  const pressure = mul(bulk, sub(splat(1 + float(enlisted(own, 2), SWELL)), quad(numbers, J)));
  const squeeze = mul(quad(numbers, I2), splat(1.0 / 3.0));
  const kw = mul(mul(bulk, mobility), squeeze);
  const reach = mul(mul(f32x4.abs(pressure), mobility), f32x4.sqrt(mul(squeeze, splat(1.0 / 3.0))));
  const volumeShare = div(one, greatest(yielding(kw), mul(reach, splat(<f32>(1 / MAX_STRAIN_STEP)))));
  const shear = quad(block, TET_SHEAR);
  const gain = addProduct(addProduct(quad(numbers, FIBRE_GAIN), kw, volumeShare), add(shear, shear), mobility);
  const share = div(splat(<f32>MAX_JOINT_GAIN), greatest(gain, splat(<f32>MAX_JOINT_GAIN)));

  const t = quad(numbers, STRETCH_SUM);
  const mu = mul(shear, share);
  const turn = div(mu, quarticSlope(t, quad(numbers, I1), add(quad(numbers, J), quad(numbers, J))));
  const fade = least(splat(0.5), div(splat(<f32>(COFACTOR_RANGE / 2)), greatest(t, one)));
  const squeezed = mul(pressure, mul(volumeShare, share));
  setQuad(numbers, COFACTOR_SHARE, addProduct(addProduct(squeezed, mu, fade), turn, add(t, t)));
  const even = sub(mul(turn, addProduct(quad(numbers, I1), t, t)), mul(splat(1.5), mu));
  const perStrain = mul(splat(-2), turn);
  setQuad(M, 0, sub(addProduct(even, perStrain, quad(M, 0)), mul(quad(numbers, PULL), share)));
  setQuad(M, 1, addProduct(even, perStrain, quad(M, 1)));
  setQuad(M, 2, addProduct(even, perStrain, quad(M, 2)));
  setQuad(M, 3, mul(perStrain, quad(M, 3)));
  setQuad(M, 4, mul(perStrain, quad(M, 4)));
  setQuad(M, 5, mul(perStrain, quad(M, 5)));
}

/** Corner i moves by wᵢ Π bᵢ, and corner 0 takes the reaction to the other three. */
// @inline
function moveCorners(own: usize, block: usize, predictions: usize, moves: usize): void {
  const pushes = own + WORK_AT;
  pushAlong(pushes, own, block, 0);
  pushAlong(pushes, own, block, 1);
  pushAlong(pushes, own, block, 2);
  transpose(slot(pushes, 0), quad(pushes, 0), quad(pushes, 1), quad(pushes, 2), splat(0));
  transpose(slot(pushes, 4), quad(pushes, 4), quad(pushes, 5), quad(pushes, 6), splat(0));
  transpose(slot(pushes, 8), quad(pushes, 8), quad(pushes, 9), quad(pushes, 10), splat(0));
  moveLane(pushes, block, 0, predictions, moves);
  moveLane(pushes, block, 1, predictions, moves);
  moveLane(pushes, block, 2, predictions, moves);
  moveLane(pushes, block, 3, predictions, moves);
}

/** One row of Π, times the gradient of each of corners 1 to 3. A corner's pushes take four quads. */
// @inline
function pushAlong(pushes: usize, own: usize, block: usize, axis: u32): void {
  const M = own + SYMMETRIC_AT;
  const fx = quad(own + F_AT, axis);
  const fy = quad(own + F_AT, axis + 3);
  const fz = quad(own + F_AT, axis + 6);
  const c = quad(own + NUMBERS_AT, COFACTOR_SHARE);
  const x = addProduct(weighThree(fx, fy, fz, M, 0, 3, 4), c, quad(own + COFACTOR_AT, axis));
  const y = addProduct(weighThree(fx, fy, fz, M, 3, 1, 5), c, quad(own + COFACTOR_AT, axis + 3));
  const z = addProduct(weighThree(fx, fy, fz, M, 4, 5, 2), c, quad(own + COFACTOR_AT, axis + 6));
  const gradients = slot(block, TET_INVERSE_REST);
  setQuad(pushes, axis, weighThree(x, y, z, gradients, 0, 3, 6));
  setQuad(pushes, axis + 4, weighThree(x, y, z, gradients, 1, 4, 7));
  setQuad(pushes, axis + 8, weighThree(x, y, z, gradients, 2, 5, 8));
}

// @inline
function weighThree(x: v128, y: v128, z: v128, array: usize, i: u32, j: u32, k: u32): v128 {
  return addProduct(addProduct(mul(x, quad(array, i)), y, quad(array, j)), z, quad(array, k));
}

// @inline
function moveLane(pushes: usize, block: usize, lane: u32, predictions: usize, moves: usize): void {
  const a = quad(pushes, lane);
  const b = quad(pushes, lane + 4);
  const c = quad(pushes, lane + 8);
  push(word(block, 4 * (TET_VERTICES + 1) + lane), a, predictions, moves);
  push(word(block, 4 * (TET_VERTICES + 2) + lane), b, predictions, moves);
  push(word(block, 4 * (TET_VERTICES + 3) + lane), c, predictions, moves);
  push(word(block, 4 * TET_VERTICES + lane), f32x4.neg(add(add(a, b), c)), predictions, moves);
}

// @inline
function push(vertex: u32, impulse: v128, predictions: usize, moves: usize): void {
  addMove(moves, vertex, mul(impulse, v128.load32_splat(slot(predictions, vertex), 12)));
}

// @inline
export function addMove(moves: usize, vertex: u32, shift: v128): void {
  setQuad(moves, vertex, add(quad(moves, vertex), shift));
}
