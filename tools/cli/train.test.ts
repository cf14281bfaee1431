import { readFileSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readSafetensors } from '../../engine/formats/safetensors.ts';
import { fascicle, scratchFolder, writeArmScene } from '../testing/cli.ts';

test('training is seeded whatever the threads, resumes, and refuses a damaged checkpoint', () => {
  const folder = scratchFolder();
  const clip = { file: resolve('assets/clips/curl.json'), range: [0, 60] };
  const scene = writeArmScene(folder, { clip });
  // Its time is up after one round.
  const train = (out: string, ...args: string[]) =>
    fascicle(['train', scene, '--out', join(folder, out), '--minutes', '0.001', '--json', ...args]);
  const read = (name: string) => readFileSync(join(folder, name));

  const first = JSON.parse(train('one', '--threads', '1').stdout);
  train('two', '--threads', '2');
  expect(read('one.checkpoint').equals(read('two.checkpoint'))).toBe(true);

  const resumed = JSON.parse(train('one', '--resume').stdout);
  expect([first.samples, resumed.samples]).toEqual([4096, 8192]);
  expect(resumed.best.reward).toBeGreaterThanOrEqual(first.best.reward);
  const weights = (name: string) => readSafetensors(read(name), name).tensors['policy.0.weights'];
  expect(weights('one.checkpoint')).not.toEqual(weights('two.checkpoint'));

  expect(`${read('one.html')}`).toMatch(/Learning.*<svg.*Joint tracking.*rightLowerArm, about Y/s);

  const controller = read('one');
  expect(train('one')).toMatchObject({ status: 2, stderr: expect.stringContaining('--resume') });
  truncateSync(join(folder, 'one.checkpoint'), 500_000);
  expect(train('one', '--resume')).toMatchObject({ status: 2, stderr: expect.stringContaining('cut short') });
  expect(read('one').equals(controller)).toBe(true);
});
