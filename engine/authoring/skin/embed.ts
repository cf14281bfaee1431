import { mat4d, vec3d } from 'wgpu-matrix';
import * as L from '../../../shaders/skin-layout.ts';
import { areaNormal } from '../../core/geometry/triangles.ts';
import { forEachPausing, pause } from '../../core/pause.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import type { Embedding } from '../../simulation/skin/deformer.ts';
import { fansOf } from '../../simulation/skin/neighbours.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';
import { boneWeightsOf, rotationCentres } from './bone-weights.ts';
import { type FoundFold, findFolds } from './find-folds.ts';
import { type Fit, Tracer } from './fit.ts';
import { smoothHinges } from './hinges.ts';
import { findLayers } from './layers.ts';

const WORDS = 4 * L.VERTEX_STRIDE;
/** How far skin is drawn smooth over a bent joint. Knees and elbows bend by smooth weights already, and wrists are thin. */
const TAUTNESS: readonly (readonly [RegExp, number])[] = [
  [/Hand|Foot|Toe|head/, 0],
  [/Lower|Radius/, 0.15],
  [/spine/, 0.2],
  [/chest|neck/, 0.45],
];
/** Metres that a pass of smoothing may take off the shape that the artist made. */
const MOST_EROSION = 0.007;
/** Metres: more than any muscle rises. */
const OPEN_SKY = 1;
/** Triangles whose normals cancel to less than this share of their area, as two-sided cloth's do, have no normal to follow. */
const LEAST_AGREEMENT = 0.2;

/**
 * Ties a character's vertices to the shell that it was fitted with.
 * @param isCleared Whether it is the built-in skin, to be kept clear of the flesh. Any vertex of that may move, and none may be
 * pressed in by a fold.
 */
export async function embed(fit: Fit, boundModel: BoundModel, isCleared: boolean): Promise<Embedding> {
  const { welded } = fit.pieces;
  const triangles = boundModel.surface.triangles.map((vertex) => welded[vertex]);
  const { normals, areas } = measureFans(boundModel.surface.positions, triangles);
  const folds = isCleared ? [] : findFolds(fit, boundModel);
  const { records, moves, tautness, hasCloth } = await describeVertices(fit, boundModel, areas, folds);
  if (isCleared) moves.fill(1);

  const order = [...moves.keys()].filter((vertex) => moves[vertex]);
  const moving = order.length;
  const slots = new Int32Array(moves.length).fill(-1);
  for (const [slot, vertex] of order.entries()) slots[vertex] = slot;
  const slotOf = (vertex: number) => {
    if (slots[vertex] < 0) slots[vertex] = order.push(vertex) - 1;
    return slots[vertex];
  };
  const all = fansOf(triangles, moves.length);
  const starts = new Uint32Array(moving + 1);
  const list: number[] = [];
  await forEachPausing(moving, (slot) => {
    const vertex = welded[order[slot]];
    for (let i = 2 * all.starts[vertex]; i < 2 * all.starts[vertex + 1]; i++) list.push(slotOf(all.list[i]));
    starts[slot + 1] = list.length / 2;
  });
  const vertices = new Uint32Array(WORDS * order.length);
  for (const [slot, vertex] of order.entries()) {
    vertices.set(records.subarray(WORDS * vertex, WORDS * (vertex + 1)), WORDS * slot);
  }
  await pause();
  const { outputs, ends, toMeshes } = describeOutputs(boundModel, order, moving, (vertex) =>
    normals.subarray(3 * welded[vertex], 3 * welded[vertex] + 3),
  );
  const floats = new Float32Array(outputs.buffer);
  for (let slot = 0; slot < moving; slot++) {
    const ring = list.slice(2 * starts[slot], 2 * starts[slot + 1]).map((other) => order[other]);
    const share = smoothingAllowed(boundModel.surface.positions, order[slot], ring);
    floats[4 * (L.OUTPUT_STRIDE * slot + L.OUTPUT_NORMAL) + 3] = share * tautness[order[slot]];
  }
  return {
    vertices,
    outputs,
    ends,
    toMeshes,
    fans: { starts, list: Uint32Array.from(list) },
    folds: folds.map(({ weightOf: _, ...fold }) => fold),
    hasCloth,
  };
}

/** Each vertex's unit normal, or zeros; and the area of its triangles. */
function measureFans(positions: Float32Array, triangles: Uint32Array) {
  const [normals, areas] = [new Float32Array(positions.length), new Float32Array(positions.length / 3)];
  const [surface, normal] = [{ positions, triangles }, vec3d.create()];
  for (let corner = 0, area = 0; corner < triangles.length; corner++) {
    if (corner % 3 === 0) area = areaNormal(surface, corner / 3, normal);
    for (let k = 0; k < 3; k++) normals[3 * triangles[corner] + k] += normal[k];
    areas[triangles[corner]] += area;
  }
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2);
    for (let k = i; k < i + 3; k++) normals[k] = length > LEAST_AGREEMENT * areas[i / 3] ? normals[k] / length : 0;
  }
  return { normals, areas };
}

/** A record for every vertex of the model, and whether it can move at all. */
async function describeVertices(fit: Fit, boundModel: BoundModel, areas: Float32Array, folds: readonly FoundFold[]) {
  const { positions } = boundModel.surface;
  const { welded } = fit.pieces;
  const skinning = boneWeightsOf(boundModel);
  await pause();
  const centres = rotationCentres(positions, areas, skinning, boundModel);
  await pause();
  const tight = smoothHinges(boundModel, skinning, centres);
  await pause();
  const tracer = new Tracer(fit);
  const records = new Uint32Array(WORDS * welded.length);
  const [floats, shorts, bytes] = [Float32Array, Uint16Array, Int8Array].map((Kind) => new Kind(records.buffer));
  const moves = new Uint8Array(welded.length);
  const rises = new Float32Array(positions.length);
  const tautness = new Float32Array(welded.length);
  const tautnessOf = boundModel.rig.bones.map(({ name }) => TAUTNESS.find(([bones]) => bones.test(name))?.[1] ?? 1);
  await forEachPausing(welded.length, (vertex) => {
    const at = WORDS * vertex;
    const taps = at + 4 * L.VERTEX_TAPS;
    for (let k = 0; k < 3; k++) {
      floats[at + 4 * L.VERTEX_PLACE + k] = positions[3 * vertex + k];
      floats[at + 4 * L.VERTEX_CENTRE + k] = centres[3 * vertex + k];
    }
    for (let i = 0; i < INFLUENCES; i++) {
      floats[at + 4 * L.VERTEX_WEIGHTS + i] = skinning.weights[INFLUENCES * vertex + i];
      floats[at + 4 * L.VERTEX_TIGHT_WEIGHTS + i] = tight[INFLUENCES * vertex + i];
      bytes[4 * taps + i] = skinning.bones[INFLUENCES * vertex + i];
    }
    // Both sides of a seam go by one vertex, so that it cannot open.
    if (fit.isProp(vertex) || !tracer.trace(welded[vertex])) return;
    moves[vertex] = 1;
    for (let slot = INFLUENCES * vertex; slot < INFLUENCES * (vertex + 1); slot++)
      tautness[vertex] += skinning.weights[slot] * tautnessOf[skinning.bones[slot]];
    floats[at + 4 * L.VERTEX_PLACE + 3] = tracer.scale;
    floats.set(tracer.rise, at + 4 * L.VERTEX_RISE);
    rises.set(tracer.rise, 3 * vertex);
    for (let tap = 0; tap < L.TAPS; tap++) {
      shorts[2 * (taps + 2 + tap)] = tracer.sources[tap];
      shorts[2 * (taps + 2 + tap) + 1] = Math.round(0xffff * Math.min(1, tracer.shares[tap]));
    }
    writeFolds(folds, welded[vertex], bytes, 4 * (taps + 1));
  });
  const { cloth, headroom } = await findLayers(fit, rises);
  for (let vertex = 0, at = 0; vertex < welded.length; vertex++, at += WORDS) {
    const scale = floats[at + 4 * L.VERTEX_PLACE + 3];
    floats[at + 4 * L.VERTEX_RISE + 3] = cloth[vertex];
    floats[at + 4 * L.VERTEX_CENTRE + 3] = Math.min(OPEN_SKY, headroom[vertex] / scale);
    // What is strapped under armour does not sway either.
    if (headroom[vertex] < Infinity) floats[at + 4 * L.VERTEX_PLACE + 3] = 0;
  }
  return { records, moves, tautness, hasCloth: cloth.includes(1) };
}

/**
 * Less than 1 where smoothing would wear a coarse mesh down, and 0 at a hem, which it would draw in.
 * @param ring The other two corners of each of the vertex's triangles. Only at a hem does one not come up twice.
 */
function smoothingAllowed(positions: Float32Array, vertex: number, ring: readonly number[]): number {
  if (ring.length === 0 || ring.reduce((unmatched, other) => unmatched ^ other, 0) !== 0) return 0;
  const pullAlong = (k: number) =>
    ring.reduce((total, other) => total + positions[3 * other + k], 0) / ring.length - positions[3 * vertex + k];
  return Math.min(1, MOST_EROSION / Math.hypot(pullAlong(0), pullAlong(1), pullAlong(2))) ** 2;
}

/** The two folds that a vertex has most part in, the greater first. */
function writeFolds(folds: readonly FoundFold[], vertex: number, bytes: { [index: number]: number }, at: number): void {
  for (let fold = 0; fold < folds.length; fold++) {
    const weight = Math.round(127 * folds[fold].weightOf(vertex));
    if (Math.abs(weight) <= Math.abs(bytes[at + 3])) continue;
    const isGreatest = Math.abs(weight) > Math.abs(bytes[at + 1]);
    bytes[at + 2] = isGreatest ? bytes[at] : fold;
    bytes[at + 3] = isGreatest ? bytes[at + 1] : weight;
    if (!isGreatest) continue;
    bytes[at] = fold;
    bytes[at + 1] = weight;
  }
}

function describeOutputs(
  { model, meshMatrices }: BoundModel,
  order: readonly number[],
  moving: number,
  normalAt: (vertex: number) => Float32Array,
): Pick<Embedding, 'outputs' | 'ends' | 'toMeshes'> {
  const outputs = new Uint32Array(4 * L.OUTPUT_STRIDE * order.length);
  const floats = new Float32Array(outputs.buffer);
  const toMeshes = new Float32Array(12 * meshMatrices.length);
  const normal = vec3d.create();
  let [slot, first] = [0, 0];
  const ends = model.meshes.map(({ positions, normals }, mesh) => {
    toMeshes.set(mat4d.inverse(meshMatrices[mesh]).subarray(0, 12), 12 * mesh);
    for (; slot < moving && order[slot] < first + positions.length / 3; slot++) {
      const [at, own] = [4 * L.OUTPUT_STRIDE * slot, 3 * (order[slot] - first)];
      for (let k = 0; k < 3; k++) {
        floats[at + 4 * L.OUTPUT_POSITION + k] = positions[own + k];
        floats[at + 4 * L.OUTPUT_NORMAL + k] = normal[k] = normals?.[own + k] ?? 0;
      }
      outputs[at + 4 * L.OUTPUT_POSITION + 3] = order[slot];
      // The artist's normal turns as the surface does, whichever way its triangles are wound.
      vec3d.normalize(vec3d.transformMat4Upper3x3(normal, meshMatrices[mesh], normal), normal);
      const geometric = normalAt(order[slot]);
      const facing = vec3d.dot(normal, geometric);
      floats.set(vec3d.addScaled(normal, geometric, -facing, normal), at + 4 * L.OUTPUT_DETAIL);
      floats[at + 4 * L.OUTPUT_DETAIL + 3] = facing;
    }
    first += positions.length / 3;
    return slot;
  });
  return { outputs, ends, toMeshes };
}
