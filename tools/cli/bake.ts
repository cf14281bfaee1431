import type { Command } from 'commander';
import { InputError } from '../../engine/core/errors.ts';
import { integerIn, numberIn } from './numbers.ts';
import { type SceneOptions, steppingCommand } from './scene-options.ts';

export interface BakeOptions extends Omit<SceneOptions, 'clip'> {
  readonly clip?: string;
  readonly out: string;
  readonly targets: number;
  /** Millimetres. */
  readonly error: number;
}

export function register(program: Command): void {
  steppingCommand(program, 'bake')
    .description('write a skinned, animated glTF with the muscle motion as morph targets')
    .requiredOption('--out <file>', 'the .glb file to write')
    .option('--targets <n>', 'the most morph targets to add', integerIn(1, 200), 32)
    .option('--error <mm>', 'stop adding targets at this rms error', numberIn(0, 1000), 0.15)
    .action(async (scene: string, options: BakeOptions) => {
      if (!/\.glb$/i.test(options.out))
        throw new InputError('--out', `${options.out} is not a .glb file`, 'End it in .glb.');
      await (await import('../bake/bake.ts')).bakeScene(scene, options);
    });
}
