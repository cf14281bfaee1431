import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../engine/core/errors.ts';
import { OUTPUTS, type Output, type RunOptions } from '../run/options.ts';
import { integerIn } from './numbers.ts';
import { moveOption, steppingCommand } from './scene-options.ts';

export function register(program: Command): void {
  steppingCommand(program, 'run')
    .addOption(moveOption())
    .description('step a scene without a window, and print its report')
    .option('--out <dir>', 'write report.json, and what --save lists, here')
    .option('--save <list>', `any of ${OUTPUTS.join(',')}`, parseOutputs)
    .option(
      '--every <n>',
      'save tets and pictures on each nth tick (default: 1 for tets, 15 for pictures)',
      integerIn(1, 1e6),
    )
    .action(async (scene: string, options: RunOptions) => {
      if (options.save && !options.out) throw new InputError('--save', 'it has nowhere to write', 'Add --out DIR.');
      await (await import('../run/commands.ts')).runScene(scene, options);
    });
}

function parseOutputs(text: string, earlier: readonly Output[] = []): Output[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.some((name) => !OUTPUTS.includes(name as Output))) {
    throw new InvalidArgumentError(`List any of ${OUTPUTS.join(',')}.`);
  }
  return OUTPUTS.filter((output) => names.includes(output) || earlier.includes(output));
}
