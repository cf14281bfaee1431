import type { MjModel } from '@mujoco/mujoco';
import driveWasm from '../../../shaders/generated/drive-wasm.ts';
import { Heap } from '../../core/heap.ts';

const shared = new WeakMap<MjModel, MassMatrix>();

/** Products and solves with MuJoCo's sparse M. It keeps nothing between calls. */
export class MassMatrix {
  private readonly heap: Heap<'multiplyMass' | 'solveMass'>;
  private readonly M: Float64Array;
  private readonly x: Float64Array;
  private readonly y: Float64Array;
  private readonly rowStart: number;
  private readonly column: number;

  /** A browser allows few WASM memories, so the skeletons of one model share one. */
  static of(model: MjModel): MassMatrix {
    const matrix = shared.get(model) ?? new MassMatrix(model);
    shared.set(model, matrix);
    return matrix;
  }

  private constructor(model: MjModel) {
    const column = Int32Array.from(model.M_colind);
    this.heap = new Heap(driveWasm, 12 * column.length + 20 * model.nv + 4);
    this.M = this.heap.take(Float64Array, column.length);
    this.x = this.heap.take(Float64Array, model.nv);
    this.y = this.heap.take(Float64Array, model.nv);
    this.rowStart = this.heap.keep(Int32Array.of(...model.M_rowadr, column.length));
    this.column = this.heap.keep(column);
  }

  /** Writes M x. */
  multiply(massMatrix: Float64Array, vector: Float64Array, out: Float64Array): void {
    const { M, x, y } = this;
    M.set(massMatrix);
    x.set(vector);
    this.heap.kernels.multiplyMass(
      x.length,
      this.rowStart,
      this.column,
      M.byteOffset,
      x.byteOffset,
      y.fill(0).byteOffset,
    );
    out.set(y);
  }

  /** Solves (M + diagonal) x = f in place. MuJoCo's own factors lack the added diagonal. */
  solve(massMatrix: Float64Array, diagonal: Float64Array, forces: Float64Array): void {
    const { M, x, y } = this;
    M.set(massMatrix);
    x.set(forces);
    y.set(diagonal);
    this.heap.kernels.solveMass(x.length, this.rowStart, this.column, M.byteOffset, x.byteOffset, y.byteOffset);
    forces.set(x);
  }
}
