import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

/** Runs the built command, as a user would. `npm test` builds it first. */
export function fascicle(args: readonly string[], env: NodeJS.ProcessEnv = {}) {
  return spawnSync(process.execPath, ['dist/cli.js', ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
}

/** A folder that lasts as long as the test. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'fascicle-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Writes a scene of one curling arm, with further keys for the character and for the scene, and gives its path. */
export function writeArmScene(folder: string, character: object = {}, scene: object = {}): string {
  const arm = {
    name: 'arm',
    figure: { source: 'human', region: 'rightArm' },
    clip: { file: resolve('assets/clips/curl.json') },
  };
  const file = join(folder, 'scene.json');
  writeFileSync(file, JSON.stringify({ version: 1, characters: [{ ...arm, ...character }], ...scene }));
  return file;
}
