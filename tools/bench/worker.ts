import { performance } from 'node:perf_hooks';
import { createRuntime, type Runtime, type SkinModel } from '../../api/node/index.ts';

/** The first round only warms up. */
const [ROUNDS, FRAMES] = [4, 40];

export interface WorkerCost {
  /** Milliseconds a frame for which the calling thread is busy, the worker's answers included. */
  readonly aloneMs: number;
  readonly withWorkerMs: number;
  /** The second over the first. */
  readonly ratio: number;
}

/**
 * What a frame of the solver costs the calling thread, with and without `worker`, on one solver thread.
 * The two take turns, and each frame is waited for, so the worker skips nothing and every answer is paid for.
 */
export async function measureWorker(model: SkinModel | undefined): Promise<Record<'muscles' | 'skin', WorkerCost>> {
  const runtimes: Runtime[] = [];
  try {
    const characters = [];
    for (const worker of [false, true]) {
      runtimes.push(await createRuntime({ backend: 'cpu', threads: 1, worker }));
      characters.push(await runtimes[runtimes.length - 1].spawn('follow', { quality: 'low' }));
    }
    for (const character of characters) character.drawn = true;
    const muscles = await compare(runtimes);
    for (const character of characters) {
      character.drawn = false;
      await character.addSkin({ model });
    }
    return { muscles, skin: await compare(runtimes) };
  } finally {
    for (const runtime of runtimes) runtime.dispose();
  }
}

async function compare(runtimes: readonly Runtime[]): Promise<WorkerCost> {
  const busyMs = [0, 0];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, runtime] of runtimes.entries()) {
      const before = performance.eventLoopUtilization();
      for (let frame = 0; frame < FRAMES; frame++) {
        runtime.advance(1 / 60);
        await runtime.finish();
      }
      if (round > 0) busyMs[i] += performance.eventLoopUtilization(before).active / (ROUNDS * FRAMES);
    }
  }
  const [aloneMs, withWorkerMs] = busyMs;
  return { aloneMs, withWorkerMs, ratio: withWorkerMs / aloneMs };
}
