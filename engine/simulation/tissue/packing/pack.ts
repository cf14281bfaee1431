import * as L from '../../../../shaders/layout.ts';
import { DISTANCE_STEP } from '../../../core/geometry/distance-field.ts';
import { TICKS_PER_SECOND } from '../../../core/time.ts';
import { HILL_ROWS, HILL_ROWS_PER_UNIT, hillTable } from '../../hill/curves.ts';
import type { TissueModel } from '../model.ts';
import type { TissueSettings } from '../settings.ts';
import { type Anchor, collectAnchors, middleColour, writeAnchor } from './anchors.ts';
import { bellyShapes } from './belly.ts';
import { type MuscleInPacking, packBlocks } from './blocks.ts';
import { cageOperators } from './cage.ts';
import { colourTets, LANES } from './colouring.ts';
import { materialOf } from './material.ts';
import { packPath } from './path.ts';
import { packSurface } from './surface.ts';
import { packVertices } from './vertices.ts';
import { WordBuffer } from './words.ts';

/** m/s relative to the skeleton. Far above real motion: it only bounds the recovery from a scrambled state. */
const MAX_SPEED = 20;
/** In this order, so that targets and offsets, and their last values, can be copied in one piece. */
const STATE_ARRAYS = [
  L.TARGETS,
  L.OFFSETS,
  L.LAST_TARGETS,
  L.LAST_OFFSETS,
  L.STEPS,
  L.LOADS,
  L.TURNS,
  L.FIBRES,
  L.MOVES,
  L.PREDICTIONS,
  L.PREDICTIONS + 1,
];

export interface Range {
  readonly first: number;
  readonly count: number;
}

/** Where a muscle lies in the pooled arrays. */
export interface PackedMuscle {
  readonly vertices: Range;
  readonly tets: Range;
  readonly anchors: Range;
  /** The points of its render surface. */
  readonly surface: Range;
  readonly massScale: number;
  /** Its cage's vertex count, in whole quads. */
  readonly cageSize: number;
  /** The most tets in one of its colours. */
  readonly width: number;
}

/** A model and its settings in the layout of shaders/layout.ts, ready for either back end. */
export interface PackedTissue {
  readonly source: TissueModel;
  readonly settings: TissueSettings;
  readonly substepSeconds: number;
  readonly model: Uint8Array<ArrayBuffer>;
  readonly fields: Uint8Array<ArrayBuffer>;
  readonly muscles: readonly PackedMuscle[];
  readonly vertexCount: number;
  readonly inputQuads: number;
  /** The state is `carried`, from one tick to the next, then what each tick works out afresh, and then the `drawn` surfaces. */
  readonly stateQuads: number;
  readonly carried: Range;
  readonly drawn: Range;
  /** Word `index` of the model's header. */
  header(index: number): number;
}

interface Packing {
  readonly out: WordBuffer;
  readonly settings: TissueSettings;
  readonly anchorsAt: number;
  /** The share of velocity that outlasts a substep, but for the drag. */
  readonly retention: number;
  allocateState(quads: number): number;
}

export function packTissue(source: TissueModel, settings: TissueSettings): PackedTissue {
  const h = 1 / (TICKS_PER_SECOND * settings.substeps);
  const { stepDamping = 1 } = settings;
  let vertexCount = 0;
  const shapes = settings.fibres ? bellyShapes(source) : [];
  const parts = source.muscles.map((muscle, i): MuscleInPacking => {
    const firstVertex = vertexCount;
    vertexCount += muscle.lattice.positions.length / 3;
    return { muscle, material: materialOf(muscle, settings, h), shape: shapes[i], firstVertex };
  });
  const anchors = collectAnchors(parts, source.links, settings);
  const anchorCount = anchors.reduce((count, own) => count + own.length, 0);

  const out = new WordBuffer();
  out.allocate(L.HEADER_QUADS);
  const inHeader = (name: number, at: number): number => {
    out.setWord(0, name, at);
    return at;
  };
  let stateQuads = 0;
  const packing: Packing = {
    out,
    settings,
    anchorsAt: inHeader(L.ANCHORS, out.allocate(anchorCount * L.ANCHOR_STRIDE)),
    retention: Math.exp(-stepDamping * settings.damping * h),
    allocateState(quads) {
      stateQuads += quads;
      return stateQuads - quads;
    },
  };
  for (let name = L.RESTS; name <= L.BELLY_SWELLS; name++) inHeader(name, out.allocate(vertexCount));
  for (const name of STATE_ARRAYS) inHeader(name, packing.allocateState(vertexCount));
  inHeader(L.ANCHOR_STATES, packing.allocateState(anchorCount * L.ANCHOR_STATE_STRIDE));
  inHeader(L.ANCHOR_NORMALS, packing.allocateState(anchorCount));
  inHeader(L.HILL_TABLE, out.addFloats(hillTable()));
  out.setWord(0, L.CONTACT_PERIOD, settings.contactPeriod);
  out.setWord(0, L.SUBSTEPS, settings.substeps);
  out.setWord(0, L.HILL_LAST_ROW, HILL_ROWS - 1);
  out.setFloat(0, L.HILL_ROWS_PER_UNIT, HILL_ROWS_PER_UNIT);
  out.setFloat(0, L.TICKS_PER_SECOND_SQUARED, TICKS_PER_SECOND ** 2);
  out.setFloat(0, L.CAGE_RETENTION, packing.retention);
  out.setFloat(0, L.MAX_STEP, MAX_SPEED * h);
  out.setFloat(0, L.FIBRE_COHESION, settings.fibreCohesion);
  out.setFloat(0, L.VOLUME_FEEDBACK, settings.volumeFeedback);
  out.setFloat(0, L.DISTANCE_UNIT, DISTANCE_STEP);
  out.setFloat(0, L.KICK_SHARE, stepDamping);
  out.setFloat(0, L.DRAG, 1 - Math.exp((stepDamping - 1) * settings.damping * h));

  const recordsAt = inHeader(L.MUSCLES, out.allocate(parts.length * L.MUSCLE_STRIDE));
  const muscles: PackedMuscle[] = [];
  for (const [i, part] of parts.entries()) {
    muscles.push(packMuscle(packing, recordsAt + i * L.MUSCLE_STRIDE, part, anchors[i], muscles.at(-1)));
  }
  const carried = { first: 0, count: stateQuads };
  inHeader(L.ACTIVE_CONTACTS, packing.allocateState(Math.ceil((anchorCount + parts.length) / 4)));
  for (const [i, { cageSize }] of muscles.entries()) {
    out.setWord(recordsAt + i * L.MUSCLE_STRIDE, L.MUSCLE_CAGE_MATRIX, packing.allocateState(cageSize ** 2 / 4));
  }
  const firstDrawn = stateQuads;
  for (const [i, { surface }] of muscles.entries()) {
    out.setWord(recordsAt + i * L.MUSCLE_STRIDE, L.MUSCLE_DRAWN, packing.allocateState(surface.count * L.DRAWN_STRIDE));
  }
  const posesAt = inHeader(L.INPUT_POSES, L.INPUT_ACTIVATIONS + Math.ceil(parts.length / 4));
  const inputQuads = inHeader(L.INPUT_QUADS, posesAt + source.fields.length * L.POSE_QUADS);
  inHeader(L.STATE_QUADS, stateQuads);
  const fields = packFields(out, inHeader(L.FIELDS, out.allocate(source.fields.length * L.FIELD_STRIDE)), source);
  const model = out.toBytes();
  const header = new Uint32Array(model.buffer);
  return {
    source,
    settings,
    substepSeconds: h,
    model,
    fields,
    muscles,
    vertexCount,
    inputQuads,
    stateQuads,
    carried,
    drawn: { first: firstDrawn, count: stateQuads - firstDrawn },
    header: (i) => header[i],
  };
}

const after = (range: Range | undefined): number => (range ? range.first + range.count : 0);

function packMuscle(
  packing: Packing,
  record: number,
  part: MuscleInPacking,
  anchors: readonly Anchor[],
  previous?: PackedMuscle,
): PackedMuscle {
  const { out, settings, allocateState } = packing;
  const { muscle, material, firstVertex } = part;
  const vertexCount = material.masses.length;
  const { order, starts } = colourTets(muscle.lattice.tets, vertexCount);

  const firstAnchor = after(previous?.anchors);
  const anchorAt = (i: number): number => packing.anchorsAt + (firstAnchor + i) * L.ANCHOR_STRIDE;
  const countOf = (kind: number): number => anchors.filter((anchor) => anchor.kind === kind).length;
  for (const [i, anchor] of anchors.entries()) writeAnchor(out, anchorAt(i), anchor, part);

  const set = (field: number, value: number): void => out.setWord(record, field, value);
  set(L.MUSCLE_FIRST_VERTEX, firstVertex);
  set(L.MUSCLE_END_VERTEX, firstVertex + vertexCount);
  const blocksAt = packBlocks(out, part, order);
  set(L.MUSCLE_BLOCKS, blocksAt);
  set(L.MUSCLE_SURFACE, packSurface(out, muscle, order, blocksAt));
  set(L.MUSCLE_SURFACE_COUNT, muscle.surface.tets.length);
  set(L.MUSCLE_BLOCK_COUNT, order.length / LANES);
  set(L.MUSCLE_COLOURS, out.addWords(starts));
  set(L.MUSCLE_COLOUR_COUNT, starts.length - 1);
  set(L.MUSCLE_MIDDLE_COLOUR, middleColour(anchors, muscle.lattice, { order, starts }));
  set(L.MUSCLE_FIRST_ANCHOR, firstAnchor);
  set(L.MUSCLE_FIRST_CONTACT, firstAnchor + countOf(L.LINK));
  set(L.MUSCLE_FIRST_PIN, firstAnchor + anchors.length - countOf(L.PIN));
  set(L.MUSCLE_END_ANCHOR, firstAnchor + anchors.length);
  set(L.MUSCLE_OBSTACLES, out.addWords(muscle.obstacles));
  set(L.MUSCLE_OBSTACLE_COUNT, muscle.obstacles.length);
  if (part.shape) set(L.MUSCLE_PATH, packPath(out, part.shape.path));
  set(L.MUSCLE_SUMMARY, allocateState(1));
  out.setFloat(record, L.MUSCLE_REST_LENGTH, muscle.restFibreLength);
  out.setFloat(record, L.MUSCLE_MASS_SCALE, material.massScale);
  out.setFloat(record, L.MUSCLE_LOAD_SCALE, material.hSquared / material.massScale);
  const detailLoss = settings.detailDamping * (1 - 1 / material.massScale);
  out.setFloat(record, L.MUSCLE_DETAIL_RETENTION, packing.retention * (1 - detailLoss));

  const cage = settings.multigrid ? cageOperators(part, anchors, firstAnchor, settings) : undefined;
  packVertices(out, part, cage);
  if (cage) {
    set(L.MUSCLE_CAGE_SIZE, cage.size);
    set(L.MUSCLE_RESTRICTION, out.addSparse(cage.restriction));
    set(L.MUSCLE_CONTACT_STIFFNESS, out.addSparse(cage.contactStiffness));
    set(L.MUSCLE_BAND, out.addWords(cage.band));
    set(L.MUSCLE_MASS_FACTOR, out.addFloats(cage.massFactor));
    set(L.MUSCLE_INVERSE_MASS, out.addFloats(cage.inverseMass));
    set(L.MUSCLE_RELAXED_MATRIX, out.addFloats(cage.relaxed));
    set(L.MUSCLE_ACTIVE_MATRIX, out.addFloats(cage.active));
    for (const [i, stiffness] of cage.anchorStiffness.entries())
      out.setFloat(anchorAt(i) + L.ANCHOR_STIFFNESS, 3, stiffness);
    set(L.MUSCLE_CAGE_STATE, allocateState(cage.size * L.CAGE_ARRAYS));
  }
  return {
    vertices: { first: firstVertex, count: vertexCount },
    tets: { first: after(previous?.tets), count: muscle.lattice.fill.length },
    anchors: { first: firstAnchor, count: anchors.length },
    surface: { first: after(previous?.surface), count: muscle.surface.tets.length },
    massScale: material.massScale,
    cageSize: cage?.size ?? 0,
    width: LANES * Math.max(...starts.slice(1).map((end, colour) => end - starts[colour])),
  };
}

function packFields(out: WordBuffer, recordsAt: number, { fields }: TissueModel): Uint8Array<ArrayBuffer> {
  const length = fields.reduce((sum, field) => sum + (field?.distances.length ?? 0), 0);
  // Never empty, since WebGPU refuses to bind an empty buffer.
  const bytes = new Uint8Array(16 * (1 + Math.floor(length / 16)));
  let next = 0;
  for (const [bone, field] of fields.entries()) {
    if (!field) continue;
    const record = recordsAt + bone * L.FIELD_STRIDE;
    out.setFloats(record + L.FIELD_GRID, [...field.origin, 1 / field.spacing]);
    out.setWords(record + L.FIELD_SIZE, [...field.size, next]);
    bytes.set(field.distances, next);
    next += field.distances.length;
  }
  return bytes;
}
