import { mat4d } from 'wgpu-matrix';
import type { Skin } from '../../api/skin.ts';
import { InputError } from '../../engine/core/errors.ts';

const MOST_BYTES = 2e9;

/** How each vertex of each mesh in turn differs from the bind shape, before skinning. */
export interface Shape {
  /** In metres, at the figure's size. */
  readonly moves: Float32Array;
  /** The change of its normal. */
  readonly turns: Float32Array;
}

/** What the muscles do to a skin in one animation. */
export interface BakedClip {
  /** Its index among the file's animations. */
  readonly animation: number;
  /** Seconds, one for each frame. */
  readonly times: Float32Array;
  readonly frames: readonly Shape[];
  /** Whether it must end as it began. */
  readonly loops: boolean;
}

/** Reads a skin's shape, tick by tick. */
export class ShapeRecorder {
  /** For each mesh, its range of a shape's numbers, and the metres in one of its units. */
  readonly ranges: { readonly start: number; readonly end: number; readonly unit: number }[] = [];
  private bytes = 0;

  /** Is told before each clip, and refuses one that would not fit in memory. */
  expect({ model, boundModel }: Skin, frames: number): void {
    for (const [index, { positions }] of this.ranges.length > 0 ? [] : model.meshes.entries()) {
      const start = this.length;
      const unit = Math.cbrt(Math.abs(mat4d.determinant(boundModel.meshMatrices[index])));
      this.ranges.push({ start, end: start + positions.length, unit });
    }
    this.bytes += frames * this.length * 2 * Float32Array.BYTES_PER_ELEMENT;
    if (this.bytes <= MOST_BYTES) return;
    const problem = `${this.length / 3} vertices for so long would take ${(this.bytes / 1e9).toFixed(1)} GB`;
    throw new InputError('--seconds', problem, `Bake fewer or shorter clips, of at most ${MOST_BYTES / 1e9} GB.`);
  }

  get length(): number {
    return this.ranges.at(-1)?.end ?? 0;
  }

  read({ model, meshes }: Skin): Shape {
    const [moves, turns] = [new Float32Array(this.length), new Float32Array(this.length)];
    for (const [index, { start, unit }] of this.ranges.entries()) {
      const [now, rest] = [meshes[index], model.meshes[index]];
      for (let i = 0; i < now.positions.length; i++) {
        moves[start + i] = unit * (now.positions[i] - rest.positions[i]);
        if (now.normals && rest.normals) turns[start + i] = now.normals[i] - rest.normals[i];
      }
    }
    return { moves, turns };
  }
}
