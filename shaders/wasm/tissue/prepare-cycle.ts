import {
  ACTIVE_STATE,
  ANCHOR_NORMAL,
  INVERTED_FOR,
  MEAN_LENGTH,
  MOVES,
  MUSCLE_ACTIVE_MATRIX,
  MUSCLE_BLOCK_COUNT,
  MUSCLE_BLOCKS,
  MUSCLE_CAGE_INVERSE,
  MUSCLE_CAGE_SIZE,
  MUSCLE_CONTACT_STIFFNESS,
  MUSCLE_RELAXED_MATRIX,
  MUSCLE_REST_LENGTH,
  MUSCLE_SUMMARY,
  SPARSE_ENTRY,
  SPARSE_ROW,
  SWELL,
  TET_FILLED,
  TET_MUSCLE,
  VOLUME_FEEDBACK,
} from '../../layout';
import { MAX_SWELL } from '../../tuning';
import {
  anchorState,
  float,
  header,
  inModel,
  inState,
  muscleRecord,
  predictionsOf,
  quad,
  setFloat,
  setQuad,
  slot,
  word,
} from './buffers';
import { cofactor, dots, MATRIX_BYTES, scratch } from './lanes';
import { add, addProduct, mul, scale, splat, sub, sum, wOf } from './quads';
import { blockOf, deformation } from './tets';

/** What a muscle's V-cycles need once a tick: its summary, and the inverse of its cage matrix. */
export function prepareCycle(muscle: u32): void {
  const record = muscleRecord(muscle);
  const summary = inState(record, MUSCLE_SUMMARY);
  const activation = float(summary, ACTIVE_STATE);
  summarise(record, summary);

  const size = word(record, MUSCLE_CAGE_SIZE);
  const contacts = inModel(record, MUSCLE_CONTACT_STIFFNESS);
  const canTouch = size > 0 && word(contacts, 0) !== word(contacts, size * SPARSE_ROW - 1);
  if (float(summary, INVERTED_FOR) === 1 + activation) return;
  setFloat(summary, INVERTED_FOR, canTouch ? 0 : 1 + activation);
  assembleCage(record, size, activation);
  invert(inState(record, MUSCLE_CAGE_INVERSE), size);
}

function summarise(record: usize, summary: usize): void {
  const F = scratch;
  let contractile = splat(1e-30);
  let stretch = splat(0);
  let filled = splat(1e-30);
  let growth = splat(0);
  for (let b: u32 = 0; b < word(record, MUSCLE_BLOCK_COUNT); b++) {
    const block = blockOf(inModel(record, MUSCLE_BLOCKS), b);
    deformation(F, block, predictionsOf(0), inState(header(), MOVES));
    contractile = add(contractile, quad(block, TET_MUSCLE));
    stretch = addProduct(stretch, quad(block, TET_MUSCLE), f32x4.sqrt(dots(F, F)));
    filled = add(filled, quad(block, TET_FILLED));
    growth = addProduct(growth, quad(block, TET_FILLED), sub(cofactor(F + MATRIX_BYTES, F), splat(1)));
  }
  setFloat(summary, MEAN_LENGTH, (float(record, MUSCLE_REST_LENGTH) * sum(stretch)) / sum(contractile));
  const swell = float(summary, SWELL) - (float(header(), VOLUME_FEEDBACK) * sum(growth)) / sum(filled);
  setFloat(summary, SWELL, max<f32>(min<f32>(swell, <f32>MAX_SWELL), -(<f32>MAX_SWELL)));
}

function assembleCage(record: usize, size: u32, activation: f32): void {
  const matrix = inState(record, MUSCLE_CAGE_INVERSE);
  const relaxed = inModel(record, MUSCLE_RELAXED_MATRIX);
  const active = inModel(record, MUSCLE_ACTIVE_MATRIX);
  for (let i: u32 = 0; i < (size * size) >> 2; i++)
    setQuad(matrix, i, add(quad(relaxed, i), scale(quad(active, i), activation)));
  const contacts = inModel(record, MUSCLE_CONTACT_STIFFNESS);
  for (let row: u32 = 0; row < size; row++) {
    let diagonal = float(matrix, row * size + row);
    for (
      let e = word(contacts, row * SPARSE_ROW), end = word(contacts, row * SPARSE_ROW + 1);
      e < end;
      e += SPARSE_ENTRY
    ) {
      diagonal += float(header(), e + 1) * wOf(quad(anchorState(word(header(), e)), ANCHOR_NORMAL));
    }
    setFloat(matrix, row * size + row, diagonal);
  }
}

/** Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting. */
function invert(matrix: usize, size: u32): void {
  const width = size >> 2;
  for (let k: u32 = 0; k < size; k++) {
    const pivotRow = slot(matrix, k * width);
    const pivot: f32 = 1 / float(pivotRow, k);
    setFloat(pivotRow, k, 1);
    for (let j: u32 = 0; j < width; j++) setQuad(pivotRow, j, scale(quad(pivotRow, j), pivot));
    for (let i: u32 = 0; i < size; i++) {
      const row = slot(matrix, i * width);
      const factor = float(row, k);
      if (i === k || factor === 0) continue;
      const factors = splat(factor);
      for (let j: u32 = 0; j < width; j++) setQuad(row, j, sub(quad(row, j), mul(quad(pivotRow, j), factors)));
      setFloat(row, k, -factor * pivot);
    }
  }
}
