import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../api/node/package-path.ts';
import type { BodyRecipe } from '../../api/platform.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import type { BuildEvent } from './protocol.ts';

export interface BuildRequest {
  readonly recipe: BodyRecipe;
  readonly quality: Quality;
}

export type WorkerMessage = BuildEvent | { readonly bytes: Uint8Array };

/** A body file, from the cache or newly built. A build can take minutes, so it has a thread that can be stopped. */
export async function buildBodyFile(
  request: BuildRequest,
  signal: AbortSignal,
  onEvent: (event: BuildEvent) => void,
): Promise<Uint8Array> {
  const worker = new Worker(packagePath('dist', 'view-worker.js'), { workerData: request });
  try {
    const messages = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[WorkerMessage]>;
    for await (const [event] of messages) {
      if ('bytes' in event) return event.bytes;
      onEvent(event);
    }
    throw new Error('The thread that was building the body stopped.');
  } finally {
    await worker.terminate();
  }
}
