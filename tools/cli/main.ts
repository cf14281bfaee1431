#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../../engine/core/errors.ts';
import { description, version } from '../../package.json';
import * as bake from './bake.ts';
import * as bench from './bench.ts';
import * as build from './build.ts';
import * as distill from './distill.ts';
import * as mesh from './mesh.ts';
import * as profile from './profile.ts';
import * as run from './run.ts';
import * as train from './train.ts';
import * as view from './view.ts';

const EXIT = { done: 0, failed: 1, badInput: 2, interrupted: 130 };

const program = new Command('fascicle').description(description).version(version).exitOverride();
for (const command of [run, view, profile, train, distill, mesh, build, bake, bench]) command.register(program);

// Leaving by `exit` lets half-made outputs be cleared away.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(EXIT.interrupted));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? EXIT.done : EXIT.badInput);
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(error instanceof InputError ? EXIT.badInput : EXIT.failed);
}
