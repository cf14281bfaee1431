/** Milliseconds of work between two chances for a page to draw. */
const SLICE = 20;

let sliceEnd = 0;

/** Long preparations await this often. It lets other tasks run once a slice is spent, and costs nothing before. */
export async function pause(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  await new Promise((resolve) => setTimeout(resolve));
  sliceEnd = performance.now() + SLICE;
}

const CHUNK = 512;

/** Does `work` for each index below `count`, with pauses. */
export async function forEachPausing(count: number, work: (index: number) => void): Promise<void> {
  for (let first = 0; first < count; first += CHUNK) {
    for (let index = first; index < Math.min(count, first + CHUNK); index++) work(index);
    await pause();
  }
}

/** Work that yields wherever it may pause, for callers that can wait and those that cannot. */
export type Steps<Result> = Generator<undefined, Result>;

export async function runPausing<Result>(steps: Steps<Result>): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    await pause();
    if (step.done) return step.value;
  }
}

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
