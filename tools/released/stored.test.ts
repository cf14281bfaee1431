import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fascicle, scratchFolder } from '../testing/cli.ts';
import { openRuntime } from '../testing/runtime.ts';
import { readSkin, readTwice } from './readings.ts';

// Version 0.1.0 wrote or read each of these files, and gave the `.readings` of each scene. Never make them again:
// they stand for what its users have stored. Each snapshot was taken during a push, with a load and two altered muscles.
// `played` is from the release that brought playable and assisted characters: one is walking, and the other falling.
// `tuned`, from the same release, has a controller with a rhythm.
const stored = (name) => `tools/released/files/${name}`;

const gap = (found, expected) => Math.max(...expected.map((value, i) => Math.abs(found[i] - value)));

/** The skeleton is held to its numbers. The tissue's solver is free to improve, so muscles need only be in their places. */
function expectReading({ time, characters }, expected) {
  expect(time).toBeCloseTo(expected.time, 4);
  expect(characters).toHaveLength(expected.characters.length);
  for (const [i, { name, heading, altered, joints, activations, centres }] of expected.characters.entries()) {
    const found = characters[i];
    expect(found).toMatchObject({ name, heading: expect.closeTo(heading, 4), altered });
    expect(gap(found.joints, joints), `${name}: joints, m`).toBeLessThan(5e-4);
    expect(gap(found.activations, activations), `${name}: activations`).toBeLessThan(0.01);
    for (const [muscle, centre] of Object.entries(centres)) {
      expect(gap(found.centres[muscle] ?? [], centre), `${name}: ${muscle}, m`).toBeLessThan(0.025);
    }
  }
}

async function spawn(scene, options) {
  const runtime = await openRuntime({ onWarning: expect.unreachable });
  for (const character of await runtime.spawnAll(stored(`${scene}.json`), options)) character.drawn = true;
  return { runtime, readings: JSON.parse(readFileSync(stored(`${scene}.readings`), 'utf8')) };
}

/** Follow mode's activations have been mended since, so a copy of its scene asks for the physics that it had. */
async function playPosedAsReleased() {
  const folder = scratchFolder();
  const scene = { ...JSON.parse(readFileSync(stored('posed.json'), 'utf8')), physicsRevision: 1 };
  writeFileSync(join(folder, 'posed.json'), JSON.stringify(scene));
  copyFileSync(stored('walk.clip.json'), join(folder, 'walk.clip.json'));
  const runtime = await openRuntime({ onWarning: expect.unreachable });
  await runtime.spawnAll(join(folder, 'posed.json'));
  return readTwice(runtime)[1];
}

test.each(['simulated', 'water', 'posed', 'trained', 'tissue', 'played', 'tuned'])(
  'the %s scene plays as it did, and so does its snapshot',
  async (scene) => {
    const { runtime, readings } = await spawn(scene);
    const [, played] = readTwice(runtime);
    expectReading(scene === 'posed' ? await playPosedAsReleased() : played, readings.spawned);
    expect(gap(played.characters[0].joints, readings.spawned.characters[0].joints)).toBeLessThan(5e-4);
    runtime.restore(readFileSync(stored(`${scene}.snapshot`)));
    for (const [i, reading] of readTwice(runtime).entries()) expectReading(reading, readings.restored[i]);
  },
);

test('a checkpoint runs as a controller', async () => {
  const { runtime, readings } = await spawn('trained', { controller: stored('arm.safetensors.checkpoint') });
  expectReading(readTwice(runtime)[1], readings.spawned);
});

test('training goes on from a checkpoint, with its seed and its count', () => {
  const out = join(scratchFolder(), 'arm.safetensors');
  for (const ending of ['', '.checkpoint']) copyFileSync(stored(`arm.safetensors${ending}`), out + ending);
  const options = ['--out', out, '--resume', '--minutes', '0.001', '--threads', '1', '--json'];
  const { stdout } = fascicle(['train', stored('trained.json'), ...options]);
  expect(JSON.parse(stdout)).toMatchObject({ seed: 7, samples: 8192, best: { survived: 1 } });
});

test("a playable character's training goes on from a checkpoint", () => {
  const out = join(scratchFolder(), 'play.safetensors');
  copyFileSync(stored('play.safetensors.checkpoint'), `${out}.checkpoint`);
  const options = ['--out', out, '--resume', '--minutes', '0.001', '--threads', '1', '--json'];
  const { stdout } = fascicle(['train', stored('played.json'), ...options]);
  expect(JSON.parse(stdout)).toMatchObject({ seed: 1, samples: 3_002_368 + 4096 });
  expect(readFileSync(out).equals(readFileSync(stored('play.safetensors')))).toBe(false);
});

// These were written when learned models first came, by `distill learned.json --samples 40 --seed 3`.
test('a learned model moves its skin as it did', async () => {
  const { runtime, readings } = await spawn('learned');
  expect(Math.max(...readings)).toBeGreaterThan(4);
  expect(gap(await readSkin(runtime), readings), 'mm').toBeLessThan(0.1);
});

test('distilling goes on from a checkpoint, whose labels still belong to their poses, but not with another seed', () => {
  const out = join(scratchFolder(), 'flesh.safetensors');
  copyFileSync(stored('flesh.safetensors.checkpoint'), `${out}.checkpoint`);
  const options = ['--out', out, '--resume', '--samples', '20', '--backend', 'cpu', '--threads', '1', '--json'];
  const distill = (seed: string) => fascicle(['distill', stored('learned.json'), ...options, '--seed', seed]);
  const { stdout, stderr } = distill('3');
  expect(stderr).not.toContain('checkpoint');
  expect(JSON.parse(stdout)).toMatchObject({ samples: 40, whole: { errorMm: expect.closeTo(0.77, 1) } });
  expect(distill('4')).toMatchObject({ status: 2, stderr: expect.stringContaining('another seed') });
});
