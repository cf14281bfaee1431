import { expect, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { trainingSchema } from '../../scenes/schema.ts';
import { Agent, historySchema } from './agent.ts';
import { Evaluator } from './evaluator.ts';
import { shareDone, stageOf } from './stages.ts';
import { loadTask, readController } from './task.ts';

test('the assist fades to nothing, and polish has none', () => {
  const plan = trainingSchema.parse({ assistSamples: 1000 });
  const at = (samples: number, polishFrom?: number) =>
    stageOf(historySchema.parse({ seed: 1, policyRate: 1, samples, polishFrom }), { plan }).assist;
  expect([at(0) > at(500), at(500) > 0, at(1000), at(500, 400)]).toEqual([true, true, 0, 0]);
});

test('a last round that runs past the end of polish explores as that ended', () => {
  const history = historySchema.parse({ seed: 1, policyRate: 1, samples: 5000, polishFrom: 1000 });
  const { noise, pace } = stageOf(history, { plan: trainingSchema.parse({ polishSamples: 3000 }) });
  expect([noise, pace]).toEqual([expect.closeTo(0.25), expect.closeTo(0.3)]);
});

test("a controller borrowed for its own clip is only refined, under the plan's physics; another gait learns first", async () => {
  const { task } = await loadTask(await loadScene(nodePlatform, 'walk'));
  const plan = { ...task.plan, physicsRevision: 2, polishSamples: 3000, refineSamples: 1000 };
  const [same, other] = [new Agent({ ...task, plan }, 1), new Agent({ ...task, plan }, 1)];
  same.borrow(await readController('tools/released/files/walk.safetensors', task));
  other.borrow(await readController('assets/controllers/run.safetensors', task));
  expect([same, other].map(({ history }) => stageOf(history, { ...task, plan }).noise)).toEqual([0.22, 0.7]);
  expect(shareDone({ ...same.history, samples: 1000 }, plan)).toBe(1);
  expect(same.controller().physicsRevision).toBe(2);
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
