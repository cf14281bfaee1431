import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../api/node/package-path.ts';
import type { BodyRecipe } from '../../api/platform.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import type { BuildNews } from './protocol.ts';

export interface BodyOrder {
  readonly recipe: BodyRecipe;
  readonly quality: Quality;
}

export type WorkerNews = BuildNews | { readonly bytes: Uint8Array };

/** A body file, from the cache or newly built. A build can take minutes, so it has a thread that can be stopped. */
export async function buildBodyFile(
  order: BodyOrder,
  signal: AbortSignal,
  onNews: (news: BuildNews) => void,
): Promise<Uint8Array> {
  const worker = new Worker(packagePath('dist', 'view-worker.js'), { workerData: order });
  try {
    const messages = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[WorkerNews]>;
    for await (const [news] of messages) {
      if ('bytes' in news) return news.bytes;
      onNews(news);
    }
    throw new Error('The thread that was building the body stopped.');
  } finally {
    await worker.terminate();
  }
}
