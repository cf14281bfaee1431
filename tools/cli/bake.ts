import { type Command, Option } from 'commander';
import { InputError } from '../../engine/core/errors.ts';
import type { BakeOptions } from '../bake/bake.ts';
import { integerIn, numberIn } from './numbers.ts';
import { steppingCommand } from './scene-options.ts';

export function register(program: Command): void {
  const clips = new Option('--clip <file>', "a clip, or FILE#NAME for one of the character's own; may be repeated");
  steppingCommand(
    program,
    'bake',
    clips.argParser((file, earlier: string[] = []) => [...earlier, file]),
  )
    .description('add the muscle motion to a skinned glTF, as morph targets that its clips share')
    .requiredOption('--out <file>', 'the .glb file to write')
    .option('--all-clips', "bake all of the character's own animations")
    .option('--targets <n>', 'the most morph targets to add (default: 32, or 64 for several clips)', integerIn(1, 200))
    .option('--error <mm>', 'stop adding to the targets at this rms error', numberIn(0, 1000), 0.15)
    .option(
      '--megabytes <x>',
      'the most to add to the file (default: 4, or 0.4 a clip; with --error, no limit)',
      numberIn(0.01, 2000),
    )
    .action(async (scene: string, options: BakeOptions, command: Command) => {
      if (!/\.glb$|\.vrm$/i.test(options.out))
        throw new InputError('--out', `${options.out} is not a .glb file`, 'End it in .glb.');
      const megabytes = command.getOptionValueSource('error') === 'cli' ? Number.POSITIVE_INFINITY : undefined;
      await (await import('../bake/bake.ts')).bakeScene(scene, { megabytes, ...options });
    });
}
