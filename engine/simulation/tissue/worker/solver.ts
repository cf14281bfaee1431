import { POSE_STRIDE, type Poses } from '../../../core/geometry/poses.ts';
import type { DrawnSurfaces, Kernel, Solver } from '../backend.ts';
import type { PackedTissue, Range } from '../packing/pack.ts';
import type { SkinFrame, SkinRunner } from '../passes.ts';
import { Backlog, type Step } from './backlog.ts';
import type { Call } from './server.ts';

/** What a solver needs of its back end. */
export interface Outbox {
  /** Adds a call to the next batch. */
  add<Result>(call: Call, receive?: (result: Result) => void, transfer?: ArrayBuffer[]): void;
  /** Sends that batch now, however busy the worker is. It resolves when it is done, and rejects if the worker dies. */
  flush(): Promise<void>;
  holdMemory(id: number, contents: ArrayBuffer): void;
  releaseMemory(id: number): void;
  forget(solver: WorkerSolver): void;
}

/** A character's tissue in a worker. Of what is to be drawn, only the latest is ever sent. */
export class WorkerSolver implements Solver {
  readonly backlog: Backlog;
  private readonly surfaces: { readonly floats: Float32Array };
  private spare: Float32Array<ArrayBuffer> | undefined;
  private drawing: Step[] = [];
  /** The bones' poses less the surfaces' origin: those of `drawing`, and those of `surfaces`. */
  private askedBones: Poses | undefined;
  private shownBones: Poses | undefined;
  private bones: { readonly poses: Poses; readonly origin: Float64Array } | undefined;
  private readonly skins = new Map<SkinRunner, () => void>();
  private readonly runners = new Set<SkinRunner>();

  constructor(
    private readonly id: number,
    private readonly packed: PackedTissue,
    private readonly outbox: Outbox,
  ) {
    this.backlog = new Backlog(packed);
    this.surfaces = { floats: new Float32Array(4 * packed.drawn.count) };
  }

  setInputs(kernel: Kernel, first: number, given: Float32Array): void {
    const values = given.slice();
    if (kernel === 'deformSurfaces') this.drawing = [{ kernel, inputs: { first, values } }];
    else if (kernel !== 'skinTargets') this.add({ kernel, inputs: { first, values } });
    else {
      this.backlog.beginTick(values);
      this.drawing = [];
      this.skins.clear();
    }
  }

  run(kernel: Kernel): void {
    if (kernel === 'deformSurfaces') this.drawing.push({ kernel });
    else this.add({ kernel });
  }

  async read(range: Range): Promise<Float32Array<ArrayBuffer>> {
    let quads!: Float32Array<ArrayBuffer>;
    this.seal();
    this.outbox.add<typeof quads>(['read', this.id, range], (result) => {
      quads = result;
    });
    await this.outbox.flush();
    return quads;
  }

  write(firstQuad: number, quads: Float32Array<ArrayBuffer>): void {
    this.seal();
    this.outbox.add(['write', this.id, firstQuad, quads.slice()]);
  }

  drawn(): DrawnSurfaces {
    return this.surfaces;
  }

  delayBones(poses: Poses, origin: Float64Array): void {
    this.askedBones = shifted(poses, origin, -1, poses.slice());
    this.bones = { poses, origin };
    this.placeBones();
  }

  createSkinRunner(): SkinRunner {
    const { id, outbox, skins, runners } = this;
    const memories = new Set<number>();
    const runner = {
      arrived: undefined as Float32Array | undefined,
      run({ memories: used, ...frame }: SkinFrame) {
        for (const [memory, contents] of used) {
          if (!memories.has(memory)) outbox.holdMemory(memory, contents);
          memories.add(memory);
        }
        const receive = (output: Float32Array) => Object.assign(runner, { arrived: output });
        skins.set(runner, () => outbox.add(['drawSkin', id, frame], receive));
      },
      // A worker's death is a fault of the back end, which the runtime reports.
      catchUp: () => outbox.flush().catch(() => {}),
      dispose() {
        skins.delete(runner);
        if (runners.delete(runner)) for (const memory of memories) outbox.releaseMemory(memory);
      },
    };
    runners.add(runner);
    return runner;
  }

  dispose(): void {
    for (const runner of this.runners) runner.dispose();
    this.bones = undefined;
    this.outbox.add(['dropSolver', this.id]);
    this.outbox.forget(this);
  }

  /** Moves all that waits into the next batch, after which none of it can be skipped. */
  seal(): void {
    const { id, outbox, drawing, askedBones, spare } = this;
    for (const step of [...this.backlog.take(), ...drawing]) outbox.add(this.callOf(step));
    if (drawing.length > 0) {
      const receive = (floats: Float32Array<ArrayBuffer>) => {
        this.surfaces.floats.set(floats);
        [this.spare, this.shownBones] = [floats, askedBones];
        this.placeBones();
      };
      outbox.add(['read', id, this.packed.drawn, spare], receive, spare && [spare.buffer]);
      [this.drawing, this.spare] = [[], undefined];
    }
    for (const send of this.skins.values()) send();
    this.skins.clear();
  }

  /** A read in the middle of a tick sends its beginning, and the rest must then follow. */
  private add(step: Step): void {
    if (this.backlog.isEmpty) this.outbox.add(this.callOf(step));
    else this.backlog.add(step);
  }

  private callOf({ kernel, inputs }: Step): Call {
    return inputs ? ['setInputs', this.id, kernel, inputs.first, inputs.values] : ['run', this.id, kernel];
  }

  private placeBones(): void {
    if (this.bones && this.shownBones) shifted(this.shownBones, this.bones.origin, 1, this.bones.poses);
  }
}

function shifted(poses: Poses, by: Float64Array, sign: 1 | -1, out: Poses): Poses {
  for (let i = 0; i < poses.length; i++) out[i] = poses[i] + (i % POSE_STRIDE < 3 ? sign * by[i % POSE_STRIDE] : 0);
  return out;
}
