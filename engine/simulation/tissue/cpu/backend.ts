import wasm from '../../../../shaders/generated/tissue-wasm.ts';
import { KERNELS, launchesOf, SharedModels, type Solver, type TissueBackend } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { CONTROL_BYTES, CrewMember, type CrewPass, SCRATCH_BYTES, type Workload } from './crew.ts';
import { type Block, Heap } from './heap.ts';
import { listTeams, TEAM_WORDS } from './teams.ts';

/** Starts a thread that calls `CrewMember.join(pass)` and then `follow()`. Resolves to a function that stops it. */
export type StartWorker = (pass: CrewPass) => Promise<() => void>;

interface StoredModel {
  readonly model: Block;
  readonly fields: Block;
  readonly queue: Block;
}

/** WASM SIMD on the calling thread and, given a way to start them, `threads` − 1 workers. */
export async function createCpuBackend(crew?: { threads: number; startWorker: StartWorker }): Promise<TissueBackend> {
  const module = await WebAssembly.compile(Uint8Array.from(atob(wasm), (char) => char.charCodeAt(0)));
  const heap = new Heap();
  const control = heap.allocate(CONTROL_BYTES).at;
  const newPass = (): CrewPass => ({ module, memory: heap.memory, control, scratch: heap.allocate(SCRATCH_BYTES).at });
  const leader = await CrewMember.join(newPass());
  const workers = crew
    ? await Promise.all(Array.from({ length: crew.threads - 1 }, () => crew.startWorker(newPass())))
    : [];

  const models = new SharedModels<StoredModel>(
    ({ model, fields, muscles }) => {
      const queue = listTeams(muscles);
      return { model: heap.store(model), fields: heap.store(fields), queue: heap.store(new Uint8Array(queue.buffer)) };
    },
    (stored) => {
      for (const block of Object.values(stored)) heap.release(block);
    },
  );

  const spentMs = new Float64Array(KERNELS.length);

  function createSolver(packed: PackedTissue): Solver {
    const { model, fields, queue } = models.hold(packed);
    const inputs = heap.allocate(16 * packed.inputQuads);
    const state = heap.allocate(16 * packed.stateQuads);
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
        leader.lead(kernel, launchesOf(kernel, packed), workload);
        spentMs[KERNELS.indexOf(kernel)] += performance.now() - start;
      },
      floats: stateFloats,
      read: async ({ first, count }) => stateFloats.slice(4 * first, 4 * (first + count)),
      write: (first, quads) => stateFloats.set(quads, 4 * first),
      drawn: () => drawn,
      dispose() {
        heap.release(inputs);
        heap.release(state);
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
    lost: new Promise(() => {}),
    bytes: () => heap.bytesInUse(),
    dispose() {
      for (const stop of workers.splice(0)) stop();
    },
  };
}
