import {
  ACTIVE_STATE,
  ANCHOR_NORMALS,
  ANCHOR_STIFFNESS,
  ANCHOR_VERTICES,
  ANCHOR_WEIGHTS,
  BELLY_PULLS,
  CAGE_CORNERS,
  CAGE_WEIGHTS,
  MEAN_LENGTH,
  MOVES,
  MUSCLE_ACTIVE_MATRIX,
  MUSCLE_BAND,
  MUSCLE_BLOCK_COUNT,
  MUSCLE_BLOCKS,
  MUSCLE_CAGE_MATRIX,
  MUSCLE_CAGE_SIZE,
  MUSCLE_FIRST_PIN,
  MUSCLE_RELAXED_MATRIX,
  MUSCLE_REST_LENGTH,
  MUSCLE_SUMMARY,
  SWELL,
  TET_FILLED,
  TET_MUSCLE,
  VOLUME_FEEDBACK,
} from '../../layout';
import { MAX_SWELL } from '../../tuning';
import { factorise } from './band';
import {
  activeContactsOf,
  anchorRecord,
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
import { cofactorAndGram, dots, MATRIX_BYTES, scratch } from './lanes';
import { add, addProduct, scale, splat, sub, sum, wOf } from './quads';
import { blockOf, deformation } from './tets';

/** What a muscle's V-cycles need once a tick: its summary, and the factors of its cage matrix. */
export function prepareCycle(muscle: u32): void {
  const record = muscleRecord(muscle);
  const summary = inState(record, MUSCLE_SUMMARY);
  const activation = float(summary, ACTIVE_STATE);
  summarise(record, summary);

  const size = word(record, MUSCLE_CAGE_SIZE);
  if (size === 0) return;
  const matrix = inState(record, MUSCLE_CAGE_MATRIX);
  const band = inModel(record, MUSCLE_BAND);
  const relaxed = inModel(record, MUSCLE_RELAXED_MATRIX);
  const active = inModel(record, MUSCLE_ACTIVE_MATRIX);
  for (let i: u32 = 0, entries = word(band, size); i << 2 < entries; i++) {
    setQuad(matrix, i, add(quad(relaxed, i), scale(quad(active, i), activation)));
  }
  for (let at = activeContactsOf(muscle); word(at, 0) < word(record, MUSCLE_FIRST_PIN); at += 4) {
    addContact(matrix, band, word(at, 0));
  }
  factorise(matrix, band, size);
}

/** Shares its stiffness out along the diagonal. */
function addContact(matrix: usize, band: usize, contact: u32): void {
  const anchor = anchorRecord(contact);
  const stiffness = wOf(quad(anchor, ANCHOR_STIFFNESS)) * wOf(quad(inState(header(), ANCHOR_NORMALS), contact));
  for (let i: u32 = 0; i < 4; i++) {
    const vertex = word(slot(anchor, ANCHOR_VERTICES), i);
    const corners = slot(inModel(header(), BELLY_PULLS), vertex) + 4 * CAGE_CORNERS;
    const weights = slot(inModel(header(), CAGE_WEIGHTS), vertex);
    const share = stiffness * float(slot(anchor, ANCHOR_WEIGHTS), i);
    for (let j: u32 = 0; j < 4; j++) {
      const entry = word(band, load<u16>(corners + 2 * j));
      setFloat(matrix, entry, float(matrix, entry) + share * float(weights, j));
    }
  }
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
    growth = addProduct(
      growth,
      quad(block, TET_FILLED),
      sub(cofactorAndGram(F + MATRIX_BYTES, F + 2 * MATRIX_BYTES, F), splat(1)),
    );
  }
  setFloat(summary, MEAN_LENGTH, (float(record, MUSCLE_REST_LENGTH) * sum(stretch)) / sum(contractile));
  const swell = float(summary, SWELL) - (float(header(), VOLUME_FEEDBACK) * sum(growth)) / sum(filled);
  setFloat(summary, SWELL, max<f32>(min<f32>(swell, <f32>MAX_SWELL), -(<f32>MAX_SWELL)));
}
