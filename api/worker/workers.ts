import type { BuildOptions } from '../../engine/authoring/anatomy/build.ts';
import type { RunShellJob } from '../../engine/authoring/skin/shell-jobs.ts';
import { buffersOf, copyPausing } from '../../engine/core/transfer.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { PackedTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { plainPacked, revivePacked } from '../../engine/simulation/tissue/packing/plain.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import type { BodyRecipe, BodyWorkers } from '../platform.ts';
import { type CallOptions, Channel, type StartJobWorker } from './channel.ts';
import type { CommonJobs } from './jobs.ts';

export type BuildNews = { share: number; step: string } | { warning: string };

/** Only a platform whose own `buildBody` would hold up its thread serves that. */
type AllJobs = CommonJobs & { buildBody(order: { recipe: BodyRecipe; quality: Quality }): Promise<Body> };

/** @internal A runtime's workers. Building has its own, so that the tissue goes on meanwhile. */
export class Workers implements BodyWorkers {
  private readonly channels = new Set<Channel<AllJobs>>();
  private disposed = false;

  constructor(private readonly start: StartJobWorker) {}

  async openBackend(threads: number | undefined): Promise<TissueBackend> {
    const { WorkerBackend } = await import('../../engine/simulation/tissue/worker/client.ts');
    const channel = this.open();
    return new WorkerBackend({
      adapter: await channel.call('openSolver', threads),
      runBatch: (calls, transfer) => channel.call('runBatch', calls, { transfer }),
      ended: channel.ended,
      stop: (reason) => channel.stop(reason),
    });
  }

  buildBody(recipe: BodyRecipe, { quality, onProgress, onWarning }: BuildOptions): Promise<Body> {
    const onNews = (news: BuildNews) =>
      'warning' in news ? onWarning?.(news.warning) : onProgress?.(news.share, news.step);
    return this.runAlone('buildBody', { recipe, quality }, { onNews });
  }

  readBody(bytes: Uint8Array, file: string): Promise<Body> {
    // Not as Node's own kind of array, which cannot be made over another buffer.
    const plain = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    return this.runAlone('readBody', { bytes: plain, file });
  }

  readonly packTissue = async (body: Body, settings: TissueSettings): Promise<PackedTissue> =>
    revivePacked(await this.runAlone('pack', { body, settings }), body);

  readonly runShellJob = ((job, { packed, ...input }: { body: Body; packed?: PackedTissue }) =>
    this.runAlone('shell', { job, input, packed: packed && plainPacked(packed) })) as RunShellJob;

  dispose(): void {
    this.disposed = true;
    for (const channel of this.channels) channel.stop(new Error(DISPOSED));
  }

  private open(): Channel<AllJobs> {
    if (this.disposed) throw new Error(DISPOSED);
    const channel = new Channel<AllJobs>(this.start);
    this.channels.add(channel);
    channel.ended.then(() => this.channels.delete(channel));
    return channel;
  }

  private async runAlone<Job extends keyof AllJobs>(
    job: Job,
    input: Parameters<AllJobs[Job]>[0],
    options?: CallOptions,
  ): Promise<Awaited<ReturnType<AllJobs[Job]>>> {
    const channel = this.open();
    try {
      const copy = await copyPausing(input);
      return await channel.call(job, copy, { ...options, transfer: buffersOf(copy) });
    } finally {
      channel.stop(new Error('Its job is done.'));
    }
  }
}

const DISPOSED = 'This runtime was disposed of. Make another with `createRuntime`.';
