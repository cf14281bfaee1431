import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readBvh } from '../../engine/formats/bvh.ts';
import type { Report } from '../run/report.ts';
import { fascicle, scratchFolder, writeArmScene } from '../testing/cli.ts';
import { dataFile } from '../testing/needs.ts';
import { writeFolder } from './output.ts';

// These tests are of the skeleton and its line muscles.
const step = (command: string, args: string[], env = {}) => fascicle([command, ...args, '--no-tissue'], env);

function report(...args: string[]): Required<Report> {
  const { stdout, stderr } = step('run', [...args, '--json']);
  expect(stderr).not.toMatch(/error|warning/);
  return JSON.parse(stdout);
}

test('the curl follows its clip, and the weight shows in the biceps', () => {
  const out = scratchFolder();
  const printed = report('curl', '--out', out, '--save', 'motion,activations');
  const read = (name: string) => readFileSync(join(out, name), 'utf8');
  expect(JSON.parse(read('report.json'))).toEqual(printed);
  for (const { tracking } of printed.characters) expect(tracking.jointDeg).toBeLessThan(3);

  const [empty, loaded] = ['activations.csv', 'activations-2.csv'].map((name) => {
    const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
    return Papa.parse<Record<string, number>>(read(name), options).data;
  });
  const biceps = (rows: typeof empty) => rows.reduce((sum, row) => sum + row.biceps_brachii_long_head_r, 0);
  expect(biceps(loaded)).toBeGreaterThan(3 * biceps(empty));
  expect([empty.length, empty[89].time]).toEqual([90, 3]);
  for (const name of ['motion.bvh', 'reference.bvh']) expect(readBvh(read(name), name).frames).toHaveLength(90);
});

test('a run repeats exactly, and strength changes it', () => {
  const [first, again, weak] = ['1', '1', '0.01'].map((x) => report('curl', '--seconds', '0.5', '--strength', x));
  expect(again.stateHash).toBe(first.stateHash);
  expect(weak.stateHash).not.toBe(first.stateHash);
  expect(weak.tracking.torqueResidual).toBeGreaterThan(0.7);
});

test('profile times each system, and traces each of its runs', () => {
  const trace = join(scratchFolder(), 'trace.json');
  const { stdout } = step('profile', ['curl', '--seconds', '0.1', '--trace', trace]);
  const events: { name: string; ph: string }[] = JSON.parse(readFileSync(trace, 'utf8')).traceEvents;
  const names = events.filter(({ ph }) => ph === 'X').map(({ name }) => name);
  const aims = ['move-colliders', 'sample-clips', 'plan-steps', 'aim-trackers', 'infer-policy', 'tense-joints'];
  const muscles = ['measure-tendons', 'desire-torques', 'recruit-muscles', 'activate-muscles'];
  const substep = [...muscles, 'collide-characters', 'step-skeletons'];
  const first = [...aims, 'follow-poses', 'sync-physics', 'plan-torques', ...substep, ...substep];
  expect(names.slice(0, first.length)).toEqual(first);
  for (const name of new Set(names)) expect(stdout).toMatch(new RegExp(`^${name}( +[\\d.]+){3}$`, 'm'));
});

test.for<[string, (folder: string) => string[]]>([
  ['no such file', () => ['missing.json']],
  ['no scene has this name', () => ['crul']],
  ['characters[0]: unknown key "load"', (folder) => [writeArmScene(folder, { load: [] })]],
  ['no bone "paw"', (folder) => [writeArmScene(folder, { loads: [{ bone: 'paw', mass: 1 }] })]],
  ['FASCICLE_DATA is not set', () => ['scenes/real/walk.json']],
  ['another body', () => ['curl', '--controller', 'assets/controllers/mass-walk.safetensors']],
  ['0 to 360', () => ['curl', '--range', '5:999']],
  ['Give a number', () => ['curl', '--seconds', '1,5']],
])('bad input ends with "%s", exit code 2 and no output', ([message, args]) => {
  const folder = scratchFolder();
  const { status, stdout, stderr } = step('run', [...args(folder), '--out', join(folder, 'a/b')], {
    FASCICLE_DATA: '',
  });
  expect(stderr).toContain(message);
  expect([status, stdout, stderr.trim().split('\n').length, existsSync(join(folder, 'a'))]).toEqual([2, '', 1, false]);
});

test("a run that fails part way leaves the last run's files as they were", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'tets'));
  writeFileSync(join(folder, 'tets/old.vtk'), '');
  const failing = writeFolder(folder, async (save) => {
    await save('tets/new.vtk', '');
    throw new Error('failed');
  });
  await expect(failing).rejects.toThrow('failed');
  expect(readdirSync(folder, { recursive: true })).toEqual(['tets', join('tets', 'old.vtk')]);
});

test('the MASS body walks on its muscles, and falls without them', (context) => {
  dataFile(context, 'mass/human.xml');
  const { fell, characters, tracking, faults } = report('scenes/real/walk.json', '--seconds', '10');
  expect([fell, faults]).toEqual([false, []]);
  expect(characters[0].distance).toBeGreaterThan(9);
  expect(tracking.jointDeg).toBeLessThan(6);
  expect(tracking.endEffectorMm).toBeLessThan(30);
  expect(tracking.torqueResidual).toBeLessThan(0.12);
  expect(report('scenes/real/walk.json', '--seconds', '2', '--strength', '0.03').fell).toBe(true);
});
