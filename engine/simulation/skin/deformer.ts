import * as L from '../../../shaders/skin-layout.ts';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import type { BoundModel, SkinMesh } from './bound-model.ts';
import { type Fold, writeFolds } from './folds.ts';
import { openWorkspace, quads, writeBones } from './kernels.ts';
import { type Adjacency, neighboursOf } from './neighbours.ts';
import type { Passes } from './passes.ts';
import type { Shell } from './shell.ts';

/** A model's vertices, tied to a shell. Those that nothing can move, such as a face's, are left out. */
export interface Embedding {
  /** `VERTEX_STRIDE` quads each, mesh by mesh. After them come the still vertices that they share triangles with. */
  readonly vertices: Uint32Array;
  readonly outputs: Uint32Array;
  readonly fans: Adjacency;
  /** For each mesh, where its moving vertices end. */
  readonly ends: readonly number[];
  /** For each mesh, three quads: the columns that take a direction to its own space. */
  readonly toMeshes: Float32Array;
  readonly folds: readonly Fold[];
  readonly hasCloth: boolean;
}

/** Metres of fat that hide half of the flesh's relief, and that blur it by one more pass. */
const [HIDING_FAT, BLURRING_FAT] = [0.05, 0.012];

/** Passes that draw skin smooth over a bent joint, where linear skinning pinches and tears it. */
const TENSION_PASSES = 4;

/** Moves a model's vertices with a shell. It keeps nothing between frames, so every copy of the model shares it. */
export class Deformer {
  /** For the caller to fill: a quad for each of the shell's muscles and fat pads, as `shapeShell` takes them. */
  readonly efforts: Float32Array;
  readonly pads: Float32Array;
  /** After `pose`, a quad for each embedded vertex: where it is to be drawn, less `origin`. */
  readonly positions: Float32Array;
  readonly origin = new Float64Array(3);
  /** All that `finish` writes, in one piece, and that as meshes. They are good until its next call. */
  readonly output: Float32Array;
  readonly meshes: readonly SkinMesh[];
  private readonly space;
  private readonly firsts: readonly number[];

  /** @param restHeights The shell's, with relaxed muscles in the model's bind pose, where the model keeps its own shape. */
  constructor(
    readonly shell: Shell,
    readonly boundModel: BoundModel,
    private readonly embedding: Embedding,
    restHeights: Float32Array,
  ) {
    const { meshes } = boundModel.model;
    const shellCount = shell.positions.length / 3;
    const count = embedding.vertices.length / 4 / L.VERTEX_STRIDE;
    const modelCount = boundModel.surface.positions.length / 3;
    this.space = openWorkspace({
      ...neighboursOf(shell.triangles, shellCount),
      records: shell.records,
      heights: restHeights,
      restHeights,
      efforts: quads(shell.muscles.length),
      pads: quads(shell.pads.length),
      looks: quads(shellCount),
      spare: quads(shellCount),
      sways: quads(shellCount),
      bothHeights: Float32Array.of(1, 1, 0, 0),
      clothHeight: Float32Array.of(0, 1, 0, 0),
      vertices: embedding.vertices,
      outputs: embedding.outputs,
      fanStarts: embedding.fans.starts,
      fans: embedding.fans.list,
      toMeshes: embedding.toMeshes,
      bones: quads(L.BONE_STRIDE * boundModel.rig.bones.length),
      folds: quads(L.FOLD_STRIDE * embedding.folds.length),
      positions: quads(count),
      rings: embedding.fans.list.filter((_, i) => i % 2 === 0),
      tension: quads(count),
      relaxed: quads(count),
      posed: quads(L.POSED_STRIDE * count),
      masks: new Float32Array(modelCount),
      outPositions: new Float32Array(3 * modelCount),
      outNormals: new Float32Array(3 * modelCount),
      outEfforts: new Float32Array(modelCount),
      outGrooves: new Float32Array(modelCount),
    });
    const { arrays, at, buffer } = this.space;
    ({ efforts: this.efforts, pads: this.pads, positions: this.positions } = arrays);
    let end = 0;
    this.firsts = meshes.map(({ positions }) => {
      end += positions.length / 3;
      return end - positions.length / 3;
    });
    this.output = new Float32Array(buffer, at.outPositions, (at.outGrooves - at.outPositions) / 4 + modelCount);
    this.meshes = this.meshesIn(this.output);
    for (const [mesh, { positions, normals }] of this.meshes.entries()) {
      positions.set(meshes[mesh].positions);
      normals?.set(meshes[mesh].normals ?? []);
    }
  }

  /** @param output Its own, or a copy that has come back from elsewhere. */
  meshesIn(output: Float32Array): SkinMesh[] {
    const { at } = this.space;
    return this.boundModel.model.meshes.map(({ positions, normals }, mesh) => {
      const own = (address: number, width: number) => {
        const first = (address - at.outPositions) / 4 + width * this.firsts[mesh];
        return output.subarray(first, first + (width * positions.length) / 3);
      };
      return {
        positions: own(at.outPositions, 3),
        normals: normals && own(at.outNormals, 3),
        effort: own(at.outEfforts, 1),
        groove: own(at.outGrooves, 1),
      };
    });
  }

  /**
   * Finds `positions`.
   * @param poses Of the bound model's bones.
   * @param fat Metres on the trunk.
   */
  pose(passes: Passes, heights: Float32Array, poses: Poses, fat: number): void {
    const { arrays, at } = this.space;
    const kernels = passes.kernelsOf(this.space);
    const { boundModel, embedding } = this;
    const count = heights.length;
    passes.copy(heights, arrays.heights);
    passes.send(arrays.efforts);
    passes.send(arrays.pads);
    const padding = fat / HIDING_FAT;
    kernels.shapeShell(count, at.records, at.heights, at.restHeights, at.efforts, at.pads, padding, at.looks, at.sways);
    let [looks, spare] = [at.looks, at.spare];
    const pass = (kernel: 'blur' | 'spread', lanes: number) => {
      kernels[kernel](count, at.starts, at.list, looks, spare, lanes);
      [looks, spare] = [spare, looks];
    };
    for (let blurred = BLURRING_FAT; blurred <= fat; blurred += BLURRING_FAT) pass('blur', at.bothHeights);
    // Cloth hangs from the high points, and spans what lies between.
    if (embedding.hasCloth) for (const kernel of CLOTH_PASSES) pass(kernel, at.clothHeight);

    posePoint(poses, 0, boundModel.rig.bones[0].centre, this.origin);
    writeBones(poses, boundModel.bindPoses, this.origin, arrays.bones);
    writeFolds(embedding.folds, arrays.bones, arrays.folds);
    passes.send(arrays.bones);
    passes.send(arrays.folds);
    const vertices = this.positions.length / 4;
    kernels.poseVertices(
      vertices,
      at.vertices,
      at.outputs,
      looks,
      at.sways,
      at.bones,
      at.folds,
      at.positions,
      at.posed,
      at.tension,
    );
    for (let pass = 0; pass < TENSION_PASSES; pass += 2) {
      kernels.relax(vertices, at.fanStarts, at.rings, at.positions, at.relaxed, at.tension);
      kernels.relax(vertices, at.fanStarts, at.rings, at.relaxed, at.positions, at.tension);
    }
  }

  /**
   * Writes the `meshes` that linear skinning takes to `positions`.
   * @param share Of the whole effect, 0 to 1, as `masks` are for each vertex of each mesh.
   */
  finish(passes: Passes, share: number, masks: readonly (Float32Array | undefined)[]): void {
    const { arrays, at } = this.space;
    const kernels = passes.kernelsOf(this.space);
    const { ends } = this.embedding;
    for (let mesh = 0; mesh < ends.length; mesh++) {
      const mask = masks[mesh];
      if (mask) arrays.masks.set(mask, this.firsts[mesh]);
      else arrays.masks.fill(1, this.firsts[mesh], this.firsts[mesh + 1]);
    }
    passes.send(arrays.masks);
    for (let mesh = 0; mesh < ends.length; mesh++) {
      const first = ends[mesh - 1] ?? 0;
      // biome-ignore format: the range, what is read, and what is written
      kernels.finishVertices(
        ends[mesh] - first, first,
        at.outputs, at.fanStarts, at.fans, at.positions, at.posed, at.toMeshes + 48 * mesh, at.masks, share,
        at.outPositions, at.outNormals, at.outEfforts, at.outGrooves,
      );
    }
  }
}

const CLOTH_PASSES = ['spread', 'spread', 'blur', 'blur', 'blur', 'blur'] as const;
