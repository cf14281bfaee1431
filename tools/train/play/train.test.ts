import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fascicle, scratchFolder } from '../../testing/cli.ts';

// `tools/released` tests that it resumes.
test("a round of a playable character's training gives a controller that runs, and a checkpoint that is kept", () => {
  const out = join(scratchFolder(), 'play.safetensors');
  const train = () => fascicle(['train', 'play', '--out', out, '--minutes', '0.001', '--threads', '1', '--json']);
  expect(JSON.parse(train().stdout)).toMatchObject({ samples: 4096, seed: 1 });
  expect(train()).toMatchObject({ status: 2, stderr: expect.stringContaining('--resume') });

  const options = ['--controller', out, '--move', '0,1', '--seconds', '3', '--no-tissue', '--json'];
  const [character] = JSON.parse(fascicle(['run', 'play', ...options]).stdout).characters;
  expect(character).toMatchObject({ fell: false, distance: expect.closeTo(2.3, 0), assist: { peakForce: 0 } });
});
