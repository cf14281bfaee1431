import type { Platform } from '../../../api/platform.ts';
import { Runtime } from '../../../api/runtime.ts';
import { loadScene, type Scene } from '../../../api/scene.ts';
import { InputError } from '../../../engine/core/errors.ts';
import { median, sum } from '../../../engine/core/math.ts';
import { pause } from '../../../engine/core/pause.ts';
import { Profiler } from '../../../engine/core/profiler.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { KERNELS } from '../../../engine/simulation/tissue/backend.ts';
import { surfaceOf } from '../../../engine/simulation/tissue/measure.ts';
import type { Quality } from '../../../engine/simulation/tissue/quality.ts';
import { version } from '../../../package.json';
import { describeTimings } from '../../run/timings.ts';

/** They warm the code up, and the back ends are compared after them. */
const FIRST_TICKS = 30;
/** The rms distance within which the back ends are promised to agree. */
const AGREEMENT_MM = 0.5;
/** Each timing ends at whichever comes first. */
const [MOST_TICKS, MOST_MS] = [120, 2000];
/** Ticks between two waits for the GPU, whose answer takes a browser some milliseconds. */
const BATCH = 10;

export interface BenchmarkOptions {
  readonly scene: string;
  readonly quality: Quality;
  /** Without one, it times the CPU. */
  readonly device: GPUDevice | undefined;
  readonly signal: AbortSignal;
  onStep(step: string): void;
}

/** Times a scene as its file has it, and gives the result as text, which holds no path. */
export async function runBenchmark(platform: Platform, options: BenchmarkOptions): Promise<string> {
  const { device, quality, signal, onStep } = options;
  const scene = await loadScene(platform, options.scene, { quality, tissue: true });
  const start = (backend: 'cpu' | 'gpu') => {
    onStep(`Running on the ${backend.toUpperCase()}…`);
    return new Trial(platform, backend, device, signal);
  };
  const timed = await start(device ? 'gpu' : 'cpu').run(scene, async (trial) => ({
    surfaces: await trial.readSurfaces(),
    lines: [trial.describeSize(), ...(await trial.describeTimes())],
    adapter: trial.adapter,
  }));
  const reference = device && (await start('cpu').run(scene, (trial) => trial.readSurfaces()));
  return [
    `Fascicle ${version}: ${options.scene.split(/[\\/]/).at(-1)} at ${quality} quality`,
    `Adapter: ${timed.adapter}`,
    ...(device ? [] : ["This browser has no WebGPU adapter, so these are the CPU's times."]),
    ...(device?.adapterInfo.isFallbackAdapter ? ["It is a software adapter: these are not a GPU's times."] : []),
    ...(reference ? [describeAgreement(timed.surfaces, reference)] : []),
    ...timed.lines,
  ].join('\n');
}

export function describeAgreement(a: readonly Float32Array[], b: readonly Float32Array[]): string {
  const squares = sum(a.map((points, set) => sum(points.map((x, i) => (x - b[set][i]) ** 2))));
  const rmsMm = 1000 * Math.sqrt(squares / sum(a.map(({ length }) => length / 3)));
  const verdict = rmsMm <= AGREEMENT_MM ? 'Agrees' : 'DOES NOT AGREE';
  return `${verdict} with the CPU: ${rmsMm.toFixed(3)} mm rms after ${FIRST_TICKS * TICK_SECONDS} s (limit ${AGREEMENT_MM})`;
}

/** One run on one back end. */
class Trial {
  private readonly runtime: Runtime;
  /** A runtime carries on after one, on another back end, which would be timed under the wrong name. */
  private fault: string | undefined;

  constructor(
    platform: Platform,
    backend: 'cpu' | 'gpu',
    device: GPUDevice | undefined,
    private readonly signal: AbortSignal,
  ) {
    const onFault = ({ message }: { message: string }) => {
      this.fault ??= message;
    };
    this.runtime = new Runtime(platform, { backend, device, onFault });
  }

  get adapter(): string {
    return `${this.runtime.backend?.adapter}`;
  }

  async run<Result>(scene: Scene, measure: (trial: Trial) => Promise<Result>): Promise<Result> {
    try {
      for (const character of await this.runtime.load(scene)) character.drawn = true;
      if (this.tissues.length === 0) throw new InputError(scene.file, 'it has no tissue', 'Choose a scene with some.');
      for (let tick = 0; tick < FIRST_TICKS; tick++) await this.step(1);
      return await measure(this);
    } finally {
      this.runtime.dispose();
    }
  }

  async readSurfaces(): Promise<Float32Array[]> {
    const shapes = await Promise.all(this.tissues.map((tissue) => tissue.readShape()));
    return this.tissues.flatMap(({ packed }, i) =>
      packed.muscles.map((_, muscle) => surfaceOf(packed, muscle, shapes[i])),
    );
  }

  describeSize(): string {
    const tets = sum(this.tissues.flatMap(({ packed }) => packed.muscles.map(({ tets }) => tets.count)));
    return `Tets: ${tets.toLocaleString('en')}. Substeps: ${this.tissues[0].packed.settings.substeps}`;
  }

  async describeTimes(): Promise<string[]> {
    const frameMs = median(await this.repeat(BATCH)) / BATCH;
    const profiler = new Profiler(MOST_TICKS);
    this.runtime.profiler = profiler;
    await this.repeat(1);
    const stages = profiler.stages();
    const untimed = KERNELS.filter((kernel) => !(kernel in stages));
    return [
      `Frame: ${frameMs.toFixed(2)} ms by the clock, run back to back and not drawn`,
      '',
      describeTimings({ systems: profiler.systems(), stages, frame: profiler.frame(), adapter: this.adapter }),
      ...(untimed.length > 0
        ? [`Not in the table, as the GPU's clock gave no time for them: ${untimed.join(', ')}`]
        : []),
    ];
  }

  private get tissues() {
    const { characters, world } = this.runtime;
    return characters.flatMap(({ entity }) => world.components.Anatomy.tissue[entity] ?? []);
  }

  /** @returns The milliseconds that each round of `ticks` took. */
  private async repeat(ticks: number): Promise<number[]> {
    const times: number[] = [];
    while (times.length * ticks < MOST_TICKS && sum(times) < MOST_MS) times.push(await this.step(ticks));
    return times;
  }

  private async step(ticks: number): Promise<number> {
    await pause();
    this.signal.throwIfAborted();
    const startMs = performance.now();
    for (let tick = 0; tick < ticks; tick++) this.runtime.step();
    await this.runtime.finish();
    if (this.fault) throw new Error(`The benchmark was stopped: ${this.fault}`);
    return performance.now() - startMs;
  }
}
