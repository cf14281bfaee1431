import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import { withProgress } from '../cli/terminal.ts';
import { Evaluator } from '../train/evaluator.ts';
import { follow } from '../train/review.ts';
import { loadTask, readController } from '../train/task.ts';
import { type Bench, median } from './bench.ts';

const TRAINED_SCENES = ['walk', 'run', 'kick', 'swim', 'squat'];
const STARTS = 8;

/** What the learned policy adds to the model-based controller: each scene as trained, and with the policy's output at zero. */
export const benchPolicy: Bench = ({ scene, seconds = 10 }) =>
  withProgress('measuring', async (progress) => {
    const names = scene ? [scene] : TRAINED_SCENES;
    const scenes = [];
    for (const name of names) {
      progress(scenes.length / names.length, name);
      const loaded = await loadScene(nodePlatform, name);
      const { controllerFile } = loaded.characters[0];
      if (!controllerFile) throw new InputError(name, 'it has no controller', 'Give a scene that names one.');
      const { task } = await loadTask(loaded);
      const controller = await readController(controllerFile, task);
      const play = (weights: Controller) => Evaluator.use(task, weights, (evaluator) => measure(evaluator, seconds));
      scenes.push({ name, trained: await play(controller), zero: await play(withZeroOutput(controller)) });
    }
    const describe = ({ survived, medianSeconds, tracking }: ReturnType<typeof measure>) =>
      `${survived} of ${STARTS} starts last ${seconds} s (median ${medianSeconds.toFixed(1)} s), ` +
      `${tracking.jointDeg.toFixed(1)}°, ${tracking.endEffectorMm.toFixed(0)} mm`;
    return {
      figures: { seconds, starts: STARTS, scenes },
      lines: scenes.flatMap(({ name, trained, zero }) => [
        name,
        `  trained: ${describe(trained)}`,
        `  at zero: ${describe(zero)}`,
      ]),
    };
  });

/** The muscle network stays as it was trained. */
function withZeroOutput(controller: Controller): Controller {
  const policy = controller.policy.map(({ weights, biases }) => ({
    weights: new Float32Array(weights.length),
    biases: new Float32Array(biases.length),
  }));
  return { ...controller, policy, rhythm: undefined };
}

/** A start ends where a training episode would. The tracking is from the clip's beginning, for as long as that lasts. */
function measure(evaluator: Evaluator, seconds: number) {
  const starts = Array.from({ length: STARTS }, (_, start) => ({
    lasted: evaluator.play(start / STARTS, seconds),
    seconds: evaluator.environment.seconds,
  }));
  return {
    survived: starts.filter(({ lasted }) => lasted).length,
    medianSeconds: median(starts.map(({ seconds }) => seconds)),
    tracking: follow(evaluator, []).tracking,
  };
}
