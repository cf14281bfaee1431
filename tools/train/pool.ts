import { Worker } from 'node:worker_threads';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import type { Exploration, Rollout, Trial } from './rollouts.ts';
import { SETTINGS } from './settings.ts';
import type { Task } from './task.ts';
import type { Request } from './worker.ts';

export function startWorker(task: Task): Worker {
  // The build puts worker.ts beside this module's chunk, under this name.
  return new Worker(new URL('./train-worker.js', import.meta.url), { workerData: task });
}

/** Shares the environments between worker threads. The answers are the same for any number of them. */
export class Pool<Weights = Controller, Explore = Exploration, Collected = Rollout> {
  private readonly seats: Seat[];

  constructor(
    private readonly start: () => Worker,
    threads: number,
    private readonly onWarning?: (message: string) => void,
  ) {
    this.seats = Array.from({ length: Math.min(threads, SETTINGS.environments) }, () => seat(start()));
  }

  collect(controller: Weights, explore: Explore): Promise<Collected[]> {
    return this.share({ controller, explore });
  }

  trials(controller: Weights): Promise<Trial[]> {
    return this.share({ controller });
  }

  async close(): Promise<void> {
    await Promise.all(this.seats.splice(0).map(({ worker }) => worker.terminate()));
  }

  private async share<Answer>(request: Omit<Request<Weights, Explore>, 'environments'>): Promise<Answer[]> {
    const all = [...Array(SETTINGS.environments).keys()];
    const each = all.length / this.seats.length;
    const answers = this.seats.map((_, i) =>
      this.ask<Answer>(i, { ...request, environments: all.slice(Math.round(i * each), Math.round((i + 1) * each)) }),
    );
    return (await Promise.all(answers)).flat();
  }

  /** A worker that dies is replaced, and its share begun again. A second death at the same work is no accident. */
  private async ask<Answer>(index: number, request: Request<Weights, Explore>): Promise<Answer[]> {
    try {
      return await this.seats[index].ask(request);
    } catch (error) {
      if (!this.seats[index]) throw error;
      this.onWarning?.(`a worker was replaced: ${error instanceof Error ? error.message : error}`);
      this.seats[index] = seat(this.start());
      return this.seats[index].ask(request);
    }
  }
}

interface Seat {
  readonly worker: Worker;
  /** Rejects if the worker has died, now or at any time before. */
  ask<Answer>(request: Request<unknown, unknown>): Promise<Answer>;
}

function seat(worker: Worker): Seat {
  let death: Error | undefined;
  let fail: ((error: Error) => void) | undefined;
  const die = (error: Error) => {
    death ??= error;
    fail?.(death);
  };
  worker.on('error', die).on('exit', (code) => die(new Error(`it ended with code ${code}`)));
  const ask: Seat['ask'] = (request) =>
    new Promise((resolve, reject) => {
      if (death) return reject(death);
      fail = reject;
      worker.once('message', resolve).postMessage(request);
    });
  return { worker, ask };
}
