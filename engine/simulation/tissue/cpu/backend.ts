import wasm from '../../../../shaders/generated/tissue-wasm.ts';
import { KERNELS, launchesOf, SharedModels, type Solver, type TissueBackend } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { type Block, Heap } from './heap.ts';
import { listTeams, TEAM_WORDS } from './teams.ts';
import { CONTROL_BYTES, SCRATCH_BYTES, SolverThread, type ThreadContext, type Workload } from './thread.ts';

/** Starts a thread that calls `SolverThread.join(context)` and then `serve()`. Resolves to a function that stops it. */
export type StartWorker = (context: ThreadContext) => Promise<() => void>;

/** WASM SIMD on the calling thread and, given a way to start them, `threads` − 1 workers. */
export async function createCpuBackend(pool?: { threads: number; startWorker: StartWorker }): Promise<TissueBackend> {
  const module = await WebAssembly.compile(Uint8Array.from(atob(wasm), (char) => char.charCodeAt(0)));
  const heap = new Heap();
  const control = heap.allocate([CONTROL_BYTES])[0].at;
  const newContext = (): ThreadContext => ({
    module,
    memory: heap.memory,
    control,
    scratch: heap.allocate([SCRATCH_BYTES])[0].at,
  });
  const mainThread = await SolverThread.join(newContext());
  const workers = pool
    ? await Promise.all(Array.from({ length: pool.threads - 1 }, () => pool.startWorker(newContext())))
    : [];

  const models = new SharedModels<readonly Block[]>(
    ({ model, fields, muscles }) => heap.store([model, fields, new Uint8Array(listTeams(muscles).buffer)]),
    (blocks) => heap.release(blocks),
  );

  const spentMs = new Float64Array(KERNELS.length);

  function createSolver(packed: PackedTissue): Solver {
    const [model, fields, queue] = models.hold(packed);
    let inputs: Block, state: Block;
    try {
      [inputs, state] = heap.allocate([16 * packed.inputQuads, 16 * packed.stateQuads]);
    } catch (error) {
      models.release(packed);
      throw error;
    }
    // Views of shared memory stay valid when it grows.
    const inputFloats = new Float32Array(heap.memory.buffer, inputs.at, 4 * packed.inputQuads);
    const stateFloats = new Float32Array(heap.memory.buffer, state.at, 4 * packed.stateQuads);
    const workload: Workload = {
      buffers: [model.at, fields.at, inputs.at, state.at],
      queue: queue.at,
      teamCount: listTeams(packed.muscles).length / TEAM_WORDS,
    };
    const drawn = { floats: stateFloats.subarray(4 * packed.drawn.first) };
    return {
      setInputs: (_kernel, first, values) => inputFloats.set(values, first),
      run(kernel) {
        const start = performance.now();
        mainThread.dispatch(kernel, launchesOf(kernel, packed), workload);
        spentMs[KERNELS.indexOf(kernel)] += performance.now() - start;
      },
      floats: stateFloats,
      read: async ({ first, count }) => stateFloats.slice(4 * first, 4 * (first + count)),
      write: (first, quads) => stateFloats.set(quads, 4 * first),
      drawn: () => drawn,
      dispose() {
        heap.release([inputs, state]);
        models.release(packed);
      },
    };
  }

  return {
    kind: 'cpu',
    adapter: `WASM SIMD, ${workers.length + 1} ${workers.length > 0 ? 'threads' : 'thread'}`,
    createSolver,
    submit() {},
    async finish() {
      const times = KERNELS.map((kernel, i) => [kernel, spentMs[i]] as const).filter(([, ms]) => ms > 0);
      spentMs.fill(0);
      return Object.fromEntries(times);
    },
    bytes: () => heap.bytesInUse(),
    dispose() {
      for (const stop of workers.splice(0)) stop();
    },
  };
}
