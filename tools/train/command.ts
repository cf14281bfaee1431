import { existsSync } from 'node:fs';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { nodePlatform, readInput } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import { writeSafetensors } from '../../engine/formats/safetensors.ts';
import { packController } from '../../engine/simulation/control/controller.ts';
import { Learner } from '../../engine/simulation/networks/learner.ts';
import { writeOutput } from '../cli/output.ts';
import { printResult, warn, withProgress } from '../cli/terminal.ts';
import { Agent, type Grade } from './agent.ts';
import { restoreCheckpoint, writeCheckpoint } from './checkpoint.ts';
import { Evaluator } from './evaluator.ts';
import { htmlReport } from './html-report.ts';
import type { TrainOptions } from './options.ts';
import { trainPlayer } from './play/command.ts';
import { review } from './review.ts';
import { describeShortfall } from './shortfalls.ts';
import { loadTask, readController } from './task.ts';
import { train } from './train.ts';

export async function trainScene(name: string, options: TrainOptions): Promise<void> {
  const [checkpoint, report] = [`${options.out}.checkpoint`, `${options.out}.html`];
  if (!options.resume && existsSync(checkpoint)) {
    const remedy = 'Go on with it by --resume, give another --out, or delete it to train afresh.';
    throw new InputError(checkpoint, 'it holds earlier training', remedy);
  }
  const scene = await loadScene(nodePlatform, name, options, warn);
  const Kind = options.learner === 'tfjs' ? await (await import('./tfjs-learner.ts')).loadTfjsLearner(warn) : Learner;
  if (scene.characters[0].description.playable) return trainPlayer(scene, checkpoint, Kind, options);
  const { task, sites } = await loadTask(scene, options.clip !== undefined);
  if (scene.colliders.length > 0 || !scene.floor) warn("training is on the default floor, without the scene's level.");
  const agent = new Agent(task, options.seed, Kind);
  if (options.resume) restoreCheckpoint(agent, await readInput(checkpoint, MAX_MEGABYTES.controller), checkpoint);
  if (options.from) agent.borrow(await readController(options.from, task));
  const { history } = agent;

  const sayWhatIsKept = () =>
    existsSync(checkpoint) && warn(`stopped early. Add --resume to go on from ${checkpoint}.`);
  process.once('exit', sayWhatIsKept);
  await withProgress('training', async (progress) => {
    for await (const { share, reward, improved } of train(agent, { ...options, onWarning: warn })) {
      if (improved) await writeOutput(options.out, writeSafetensors(packController(improved, task.figure)));
      await writeOutput(checkpoint, writeCheckpoint(agent));
      const best = history.best ? `; best: ${describe(history.best)}` : '';
      progress(share, `${history.samples} samples, reward ${reward.toFixed(2)}${best}`);
    }
  });

  process.off('exit', sayWhatIsKept);

  const found = await Evaluator.use(task, await readController(options.out, task), (evaluator) =>
    review(evaluator, sites),
  );
  await writeOutput(report, htmlReport(scene.characters[0].description.name, history, found));
  const { tracking, emg, shortfalls } = found;
  const { samples, seed, best, grades } = history;
  if (best?.survived !== 1) warn('the controller does not yet survive every trial.');
  if (shortfalls.length > 0) {
    warn(`the clip asks for more than the muscles can give: ${shortfalls.map(describeShortfall).join('; ')}.`);
  }
  const survivedAt = grades.find(({ survived }) => survived === 1)?.samples;
  printResult(
    { controller: options.out, checkpoint, report, seed, samples, survivedAt, best, tracking, emg, shortfalls },
    `${options.out}: ${best && describe(best)} (the best of ${samples} samples). See ${report}.`,
    options.json,
  );
}

function describe({ survived, seconds, reward }: Grade): string {
  return `${Math.round(100 * survived)}% survive, ${seconds.toFixed(1)} s, reward ${reward.toFixed(3)}`;
}
