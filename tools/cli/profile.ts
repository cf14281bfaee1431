import type { Command } from 'commander';
import { moveOption, steppingCommand } from './scene-options.ts';

export function register(program: Command): void {
  steppingCommand(program, 'profile')
    .addOption(moveOption())
    .description("step a scene, and print each system's time in a tick")
    .option('--trace <file>', 'write a trace for Perfetto or chrome://tracing')
    .action(async (scene, options) => (await import('../run/commands.ts')).profileScene(scene, options));
}
