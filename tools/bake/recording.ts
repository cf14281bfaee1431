import { mat4d } from 'wgpu-matrix';
import type { Skin } from '../../api/skin.ts';
import { InputError } from '../../engine/core/errors.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';

/** The targets are found from at most this many frames, evenly spread. All frames are then weighed against them. */
const MOST_EXAMPLES = 240;
const MOST_BYTES = 2e9;

export interface Frame {
  /** How far each vertex of each mesh in turn is moved before skinning, in the model's metres. */
  readonly moves: Float32Array;
  /** The same for their normals, in the frames that are examples. */
  readonly turns: Float32Array | undefined;
  /** Each node in the world, at the model's own size. */
  readonly matrices: readonly Float64Array[];
}

/** What a skin does, tick by tick. */
export class Recording {
  readonly frames: Frame[] = [];
  /** For each mesh, its range of a frame's `moves`, and the metres in one of its units. */
  readonly ranges: { readonly start: number; readonly end: number; readonly unit: number }[] = [];
  readonly vertexCount: number;
  private readonly stride: number;

  constructor(
    readonly skin: Skin,
    seconds: number,
  ) {
    for (const [index, { positions }] of skin.model.meshes.entries()) {
      const start = this.ranges.at(-1)?.end ?? 0;
      const matrix = skin.outfit.meshMatrices[index];
      const unit = Math.cbrt(Math.abs(mat4d.determinant(matrix))) / skin.scale;
      this.ranges.push({ start, end: start + positions.length, unit });
    }
    this.vertexCount = this.ranges[this.ranges.length - 1].end / 3;
    const count = 1 + seconds / TICK_SECONDS;
    const frameBytes = 12 * this.vertexCount + 256 * skin.matrices.length;
    const bytes = frameBytes * (count + Math.min(count, MOST_EXAMPLES));
    if (bytes > MOST_BYTES) {
      const problem = `${seconds.toFixed(1)} s of ${this.vertexCount} vertices would take ${(bytes / 1e9).toFixed(1)} GB`;
      throw new InputError('--seconds', problem, `Bake it in shorter pieces, of at most ${MOST_BYTES / 1e9} GB.`);
    }
    this.stride = Math.ceil(count / MOST_EXAMPLES);
  }

  record(): void {
    const { model, meshes, matrices, scale } = this.skin;
    const moves = new Float32Array(3 * this.vertexCount);
    const turns = this.frames.length % this.stride === 0 ? moves.slice() : undefined;
    for (const [index, { start, unit }] of this.ranges.entries()) {
      const [now, rest] = [meshes[index], model.meshes[index]];
      for (let i = 0; i < now.positions.length; i++) {
        moves[start + i] = unit * (now.positions[i] - rest.positions[i]);
        if (turns && now.normals && rest.normals) turns[start + i] = now.normals[i] - rest.normals[i];
      }
    }
    const shrink = mat4d.uniformScaling(1 / scale);
    this.frames.push({ moves, turns, matrices: matrices.map((matrix) => mat4d.multiply(shrink, matrix)) });
  }
}
