import type { Command } from 'commander';
import { MAX_THREADS } from '../../scenes/schema.ts';
import { integerIn, numberIn } from './numbers.ts';
import { backendOption, solverQualityOption } from './scene-options.ts';

export function register(program: Command): void {
  program
    .command('distill')
    .description(
      "make a learned model of the solver, for the anatomy and tissue settings of the scene's first character",
    )
    .argument('<scene>', 'a JSON scene, or the name of a shipped one')
    .requiredOption('--out <file>', 'where the model goes; its checkpoint goes beside it')
    .option('--samples <n>', 'poses and efforts to solve for', integerIn(20, 20_000), 1000)
    .option('--resume', 'go on from the checkpoint')
    .option('--minutes <n>', 'stop solving after this long, and fit what there is', numberIn(0.001, 1e5))
    .option('--seed <n>', 'seeds the poses and efforts', integerIn(0, 2 ** 31 - 1), 1)
    .addOption(solverQualityOption())
    .addOption(backendOption())
    .option('--threads <n>', 'CPU threads (default: one a core)', integerIn(1, MAX_THREADS))
    .option('--json', 'print one JSON object, and nothing else')
    .action(async (scene, options) => (await import('../distill/distill.ts')).distillScene(scene, options));
}
