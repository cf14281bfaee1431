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
  TET_INVERSE_REST,
  TET_MUSCLE,
  TET_SHEAR,
  TET_TENDON,
  TET_VERTICES,
} from '../../layout';
import { COFACTOR_RANGE, MAX_STRAIN_STEP } from '../../tuning';
import { float, header, inModel, inState, muscleRecord, quad, setQuad, slot, word } from './buffers';
import {
  addMatrix,
  addVector,
  cofactor,
  column,
  contract,
  dots,
  MATRIX_BYTES,
  multiply,
  multiplySymmetric,
  rowTimes,
  scaleMatrix,
  scaleVector,
  scratch,
  setVector,
  transpose,
} from './lanes';
import { add, addProduct, div, greatest, least, mul, splat, sub } from './quads';
import { nearestRotation } from './rotation';

// The constraints of four tets. Each adds to a stress impulse Π, which moves vertex i by wᵢ Π bᵢ and so F by Π S.
// F is kept up to date between constraints, and the vertices are moved once, at the end.

// This thread's scratch, in bytes from its start.
const F_AT: usize = 0;
const IMPULSE_AT: usize = MATRIX_BYTES;
const COFACTOR_AT: usize = 2 * MATRIX_BYTES;
const RESIDUAL_AT: usize = 3 * MATRIX_BYTES;
/** Four quads a corner: x, y, z and inverse mass. */
const CORNERS_AT: usize = 4 * MATRIX_BYTES;
/** S = Σ wᵢ bᵢ bᵢᵀ: xx, yy, zz, xy, xz, yz. */
const MOBILITY_AT: usize = CORNERS_AT + 256;
/** Words: the block's address, its muscle's record and its summary's address. */
const ENLISTED_AT: usize = MOBILITY_AT + 96;
const WORK_AT: usize = ENLISTED_AT + 16;
const SCRATCH_A_BLOCK: usize = WORK_AT + 3 * MATRIX_BYTES + 16;

/** How many blocks `solveTets` takes at once. */
export const BATCH: u32 = 4;
export const BATCH_BYTES: usize = BATCH * SCRATCH_A_BLOCK;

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
    findMobility(own, enlisted(own, 0));
  }
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) shapeResidual(own);
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) solveShape(own, enlisted(own, 0));
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) {
    const activation = splat(float(enlisted(own, 2), ACTIVE_STATE));
    const restLength = splat(float(enlisted(own, 1), MUSCLE_REST_LENGTH));
    solveFibre(own, enlisted(own, 0), activation, restLength, splat(float(enlisted(own, 2), MEAN_LENGTH)));
  }
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) {
    solveVolume(own, enlisted(own, 0), splat(float(enlisted(own, 2), SWELL)));
  }
  for (let own = first; own < end; own += SCRATCH_A_BLOCK) moveCorners(own, enlisted(own, 0), moves);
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
  const corners = own + CORNERS_AT;
  const edges = own + WORK_AT;
  gatherCorner(corners, block, 0, predictions, moves);
  gatherCorner(corners, block, 1, predictions, moves);
  gatherCorner(corners, block, 2, predictions, moves);
  gatherCorner(corners, block, 3, predictions, moves);
  edge(column(edges, 0), corners, slot(corners, 4));
  edge(column(edges, 1), corners, slot(corners, 8));
  edge(column(edges, 2), corners, slot(corners, 12));
  multiply(own + F_AT, edges, slot(block, TET_INVERSE_REST));
}

// @inline
function gatherCorner(corners: usize, block: usize, corner: u32, predictions: usize, moves: usize): void {
  const vertices = slot(block, TET_VERTICES + corner);
  const a = positionOf(word(vertices, 0), predictions, moves);
  const b = positionOf(word(vertices, 1), predictions, moves);
  const c = positionOf(word(vertices, 2), predictions, moves);
  transpose(slot(corners, 4 * corner), a, b, c, positionOf(word(vertices, 3), predictions, moves));
}

// @inline
function positionOf(vertex: u32, predictions: usize, moves: usize): v128 {
  return add(quad(predictions, vertex), quad(moves, vertex));
}

// @inline
function edge(out: usize, start: usize, end: usize): void {
  setVector(
    out,
    sub(quad(end, 0), quad(start, 0)),
    sub(quad(end, 1), quad(start, 1)),
    sub(quad(end, 2), quad(start, 2)),
  );
}

// @inline
function findMobility(own: usize, block: usize): void {
  const x = slot(block, TET_INVERSE_REST);
  const y = slot(x, 3);
  const z = slot(x, 6);
  const weighted = own + WORK_AT;
  const S = own + MOBILITY_AT;
  weighGradients(weighted, own, x);
  setQuad(S, 0, dots(weighted, x));
  setQuad(S, 3, dots(weighted, y));
  setQuad(S, 4, dots(weighted, z));
  weighGradients(weighted, own, y);
  setQuad(S, 1, dots(weighted, y));
  setQuad(S, 5, dots(weighted, z));
  weighGradients(weighted, own, z);
  setQuad(S, 2, dots(weighted, z));
}

/** wᵢ bᵢ + w₀ Σ b for corners 1 to 3, along one axis: corner 0's gradient is minus the sum of the others. */
// @inline
function weighGradients(out: usize, own: usize, b: usize): void {
  const corners = own + CORNERS_AT;
  const shared = mul(quad(corners, 3), add(add(quad(b, 0), quad(b, 1)), quad(b, 2)));
  const first = addProduct(shared, quad(corners, 7), quad(b, 0));
  setVector(
    out,
    first,
    addProduct(shared, quad(corners, 11), quad(b, 1)),
    addProduct(shared, quad(corners, 15), quad(b, 2)),
  );
}

/** What divides a spring's impulse, from its stiffness times its mobility. See `yielding` in tets.wgsl. */
// @inline
export function yielding(kw: v128): v128 {
  return greatest(addProduct(splat(1), splat(0.5), kw), kw);
}

/** Half Stable Neo-Hookean, μ (F − cof F), and half ARAP, 2μ (F − R): their stress over −μ. */
// @inline
function shapeResidual(own: usize): void {
  const F = own + F_AT;
  const cofF = own + COFACTOR_AT;
  const residual = own + RESIDUAL_AT;
  const J = cofactor(cofF, F);
  const normSquared = contract(F, F);
  nearestRotation(residual, F, cofF, J, normSquared, own + WORK_AT);
  const fade = least(splat(1), div(splat(<f32>COFACTOR_RANGE), f32x4.sqrt(normSquared)));
  addMatrix(residual, cofF, mul(splat(0.5), fade));
  addMatrix(residual, F, splat(-1.5));
}

/** Solves both as one block: Π = μ residual (I + θ 2μ S)⁻¹, with θ as in `yielding`. */
// @inline
function solveShape(own: usize, block: usize): void {
  const F = own + F_AT;
  const residual = own + RESIDUAL_AT;
  const mu = quad(block, TET_SHEAR);
  const S = own + MOBILITY_AT;
  const trace = add(add(quad(S, 0), quad(S, 1)), quad(S, 2));
  const c = greatest(mu, sub(add(mu, mu), div(splat(1), trace)));
  const xx = addProduct(splat(1), c, quad(S, 0));
  const yy = addProduct(splat(1), c, quad(S, 1));
  const zz = addProduct(splat(1), c, quad(S, 2));
  const xy = mul(c, quad(S, 3));
  const xz = mul(c, quad(S, 4));
  const yz = mul(c, quad(S, 5));
  const minorXX = sub(mul(yy, zz), mul(yz, yz));
  const minorXY = sub(mul(xz, yz), mul(xy, zz));
  const minorXZ = sub(mul(xy, yz), mul(xz, yy));
  const s = div(mu, addProduct(addProduct(mul(xx, minorXX), xy, minorXY), xz, minorXZ));
  const gainYY = mul(s, sub(mul(xx, zz), mul(xz, xz)));
  const gainZZ = mul(s, sub(mul(xx, yy), mul(xy, xy)));
  const gainYZ = mul(s, sub(mul(xy, xz), mul(xx, yz)));
  multiplySymmetric(
    own + IMPULSE_AT,
    residual,
    mul(s, minorXX),
    gainYY,
    gainZZ,
    mul(s, minorXY),
    mul(s, minorXZ),
    gainYZ,
  );
  const change = own + WORK_AT;
  timesMobility(change, own + IMPULSE_AT, S);
  const limit = splat(<f32>(MAX_STRAIN_STEP * MAX_STRAIN_STEP));
  const changeSquared = contract(change, change);
  if (v128.any_true(f32x4.gt(changeSquared, limit))) {
    const allowed = mul(limit, greatest(splat(1), div(contract(F, F), splat(3))));
    const share = f32x4.sqrt(div(allowed, greatest(changeSquared, allowed)));
    scaleMatrix(own + IMPULSE_AT, share);
    scaleMatrix(change, share);
  }
  addMatrix(F, change, splat(1));
}

// @inline
function timesMobility(out: usize, a: usize, S: usize): void {
  multiplySymmetric(out, a, quad(S, 0), quad(S, 1), quad(S, 2), quad(S, 3), quad(S, 4), quad(S, 5));
}

/** The Hill law, and a tendon that resists only stretch, along the first column of F. */
// @inline
function solveFibre(own: usize, block: usize, activation: v128, restLength: v128, meanLength: v128): void {
  const F = own + F_AT;
  const hill = own + WORK_AT;
  const zero = splat(0);
  const stretch = greatest(f32x4.sqrt(dots(F, F)), splat(1e-6));
  const length = mul(stretch, restLength);
  readHillTable(hill, length);

  const cohesion = splat(float(header(), FIBRE_COHESION));
  const active = greatest(addProduct(quad(hill, 0), cohesion, sub(length, meanLength)), zero);
  const muscle = mul(quad(block, TET_MUSCLE), restLength);
  const strain = sub(stretch, splat(1));
  const tendon = v128.and(quad(block, TET_TENDON), f32x4.gt(strain, zero));
  const tension = addProduct(mul(tendon, strain), muscle, addProduct(quad(hill, 2), activation, active));
  const slope = addProduct(quad(hill, 3), activation, add(quad(hill, 1), cohesion));
  const stiffness = addProduct(tendon, mul(muscle, restLength), slope);

  const S = own + MOBILITY_AT;
  const pull = div(tension, stretch);
  const share = f32x4.neg(div(pull, greatest(yielding(mul(stiffness, quad(S, 0))), mul(pull, quad(S, 0)))));
  const impulse = own + RESIDUAL_AT;
  scaleVector(impulse, F, share);
  addVector(own + IMPULSE_AT, impulse, splat(1));
  addVector(column(F, 0), impulse, quad(S, 0));
  addVector(column(F, 1), impulse, quad(S, 3));
  addVector(column(F, 2), impulse, quad(S, 4));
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

/** C = det F − 1: the volume constraint, which is also the hydrostatic half of Stable Neo-Hookean. */
// @inline
function solveVolume(own: usize, block: usize, swell: v128): void {
  const gradient = own + COFACTOR_AT;
  const response = own + WORK_AT;
  const bulk = quad(block, TET_BULK);
  const pressure = mul(bulk, sub(add(splat(1), swell), cofactor(gradient, own + F_AT)));
  timesMobility(response, gradient, own + MOBILITY_AT);
  const overreach = mul(
    f32x4.abs(mul(pressure, splat(<f32>(1 / MAX_STRAIN_STEP)))),
    f32x4.sqrt(contract(response, response)),
  );
  const divisor = greatest(yielding(mul(bulk, contract(gradient, response))), overreach);
  addMatrix(own + IMPULSE_AT, gradient, div(pressure, divisor));
}

// @inline
function moveCorners(own: usize, block: usize, moves: usize): void {
  // Corner 0 takes the reaction to the other three.
  const reaction = own + RESIDUAL_AT;
  setVector(reaction, splat(0), splat(0), splat(0));
  pushCorner(own, block, 1, moves);
  pushCorner(own, block, 2, moves);
  pushCorner(own, block, 3, moves);
  moveCorner(own, block, 0, moves, quad(reaction, 0), quad(reaction, 1), quad(reaction, 2));
}

// @inline
function pushCorner(own: usize, block: usize, corner: u32, moves: usize): void {
  const bx = quad(block, TET_INVERSE_REST + corner - 1);
  const by = quad(block, TET_INVERSE_REST + corner + 2);
  const bz = quad(block, TET_INVERSE_REST + corner + 5);
  const x = rowTimes(own + IMPULSE_AT, 0, bx, by, bz);
  const y = rowTimes(own + IMPULSE_AT, 1, bx, by, bz);
  const z = rowTimes(own + IMPULSE_AT, 2, bx, by, bz);
  const reaction = own + RESIDUAL_AT;
  setVector(reaction, sub(quad(reaction, 0), x), sub(quad(reaction, 1), y), sub(quad(reaction, 2), z));
  moveCorner(own, block, corner, moves, x, y, z);
}

// @inline
function moveCorner(own: usize, block: usize, corner: u32, moves: usize, x: v128, y: v128, z: v128): void {
  const w = quad(own + CORNERS_AT, 4 * corner + 3);
  const shifts = own + WORK_AT;
  const vertices = slot(block, TET_VERTICES + corner);
  transpose(shifts, mul(w, x), mul(w, y), mul(w, z), splat(0));
  addMove(moves, word(vertices, 0), quad(shifts, 0));
  addMove(moves, word(vertices, 1), quad(shifts, 1));
  addMove(moves, word(vertices, 2), quad(shifts, 2));
  addMove(moves, word(vertices, 3), quad(shifts, 3));
}

// @inline
export function addMove(moves: usize, vertex: u32, shift: v128): void {
  setQuad(moves, vertex, add(quad(moves, vertex), shift));
}
