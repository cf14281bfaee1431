import { expect, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { trainingSchema } from '../../scenes/schema.ts';
import { historySchema } from './agent.ts';
import { Evaluator } from './evaluator.ts';
import { stageOf } from './stages.ts';
import { loadTask, readController } from './task.ts';

test('the assist fades to nothing, and polish has none', () => {
  const plan = trainingSchema.parse({ assistSamples: 1000 });
  const at = (samples: number, polishFrom?: number) =>
    stageOf(historySchema.parse({ seed: 1, policyRate: 1, samples, polishFrom }), plan).assist;
  expect([at(0) > at(500), at(500) > 0, at(1000), at(500, 400)]).toEqual([true, true, 0, 0]);
});

test('an assist keeps up a walker that a shove would topple, until it is taken away', async () => {
  const scene = await loadScene(nodePlatform, 'walk');
  const { task } = await loadTask(scene);
  const trained = await readController(scene.characters[0].controllerFile as string, task);
  const lasted = await Evaluator.use(task, trained, (evaluator) =>
    [0.3, 0].map((share) => {
      evaluator.environment.assist = share;
      return evaluator.play(0, 3, ({ skeleton }) => {
        skeleton.pushes.add(0, [0, 0, -300], 0.2);
        return {};
      });
    }),
  );
  expect(lasted).toEqual([true, false]);
});
