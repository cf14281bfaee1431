import { join } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { MAX_THREADS } from '../../scenes/schema.ts';
import type { Bench, BenchOptions } from '../bench/bench.ts';
import { integerIn, numberIn } from './numbers.ts';
import { writeOutput } from './output.ts';
import { backendOption, solverQualityOption } from './scene-options.ts';
import { printResult } from './terminal.ts';

const BENCHES: Record<string, () => Promise<Bench>> = {
  hill: async () => (await import('../bench/hill.ts')).benchHill,
  multigrid: async () => (await import('../bench/multigrid.ts')).benchMultigrid,
  collision: async () => (await import('../bench/collision.ts')).benchCollision,
  peers: async () => (await import('../bench/peers/peers.ts')).benchPeers,
  body: async () => (await import('../bench/body.ts')).benchBody,
  poses: async () => (await import('../bench/poses.ts')).benchPoses,
  bulge: async () => (await import('../bench/bulge.ts')).benchBulge,
  flesh: async () => (await import('../bench/flesh.ts')).benchFlesh,
  frame: async () => (await import('../bench/frame.ts')).benchFrame,
  gait: async () => (await import('../bench/gait/bench.ts')).benchGait,
  train: async () => (await import('../bench/train.ts')).benchTrain,
  play: async () => (await import('../bench/play-parts.ts')).benchPlay,
  policy: async () => (await import('../bench/policy.ts')).benchPolicy,
};

export function register(program: Command): void {
  program
    .command('bench')
    .description('measure accuracy and speed')
    .addArgument(new Argument('<name>', 'what to measure').choices(Object.keys(BENCHES)))
    .option(
      '--scene <scene>',
      'whose body to use (default: the real walk if FASCICLE_DATA is set, else the built-in one)',
    )
    .option(
      '--character <file>',
      'for flesh and frame: a rigged glTF (default: the MakeHuman figures of FASCICLE_DATA, else the built-in skin)',
    )
    .option('--seconds <s>', 'simulated time, for the benches that play the scene', numberIn(0.1, 600))
    .addOption(backendOption().default('auto'))
    .addOption(solverQualityOption().default('low'))
    .option('--threads <n>', 'CPU threads (default: one a core)', integerIn(1, MAX_THREADS))
    .option('--seeds <n>', 'for train: how many times to learn from scratch (default: 3)', integerIn(0, 100))
    .addOption(new Option('--only <kind>', 'for play: one kind of character').choices(['assisted', 'playable']))
    .option('--controller <file>', 'for play: another controller, as `train play` wrote it')
    .option('--plots <dir>', 'write its plots here, as SVG')
    .option('--json', 'print one JSON object, and nothing else')
    .action(async (name: string, options: BenchOptions & { plots?: string; json?: boolean }) => {
      const { figures, lines, plots = {} } = await (await BENCHES[name]())(options);
      const { linePlot } = await import('../picture/plot.ts');
      for (const [file, plot] of Object.entries(plots)) {
        if (options.plots) await writeOutput(join(options.plots, `${file}.svg`), linePlot(plot));
      }
      printResult(figures, lines.join('\n'), options.json);
    });
}
