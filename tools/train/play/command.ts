import { MAX_MEGABYTES } from '../../../api/limits.ts';
import { readInput } from '../../../api/node/platform.ts';
import type { Scene } from '../../../api/scene.ts';
import { InputError } from '../../../engine/core/errors.ts';
import { writeSafetensors } from '../../../engine/formats/safetensors.ts';
import type { Learner } from '../../../engine/simulation/networks/learner.ts';
import { packGaitController } from '../../../engine/simulation/play/controller.ts';
import { writeOutput } from '../../cli/output.ts';
import { printResult, warn, withProgress } from '../../cli/terminal.ts';
import type { TrainOptions } from '../options.ts';
import { GaitAgent } from './agent.ts';
import { type GaitRound, trainGait } from './train.ts';

/** The curriculum has its own builds, loads and ground, so the scene says only how long it is. */
export async function trainPlayer(scene: Scene, checkpoint: string, Kind: typeof Learner, options: TrainOptions) {
  const { out, from, resume, json } = options;
  if (from) throw new InputError('--from', 'a playable character learns afresh', 'Leave it out, or use --resume.');
  const agent = new GaitAgent(scene.characters[0].unloaded, options.seed, Kind);
  if (resume) agent.restore(await readInput(checkpoint, MAX_MEGABYTES.controller), checkpoint);
  const { history } = agent;
  let last: GaitRound | undefined;
  const describe = () =>
    `${history.samples} samples${last ? `, reward ${last.reward.toFixed(2)}, ${last.falls.toFixed(1)} falls a minute` : ''}`;
  await withProgress('training', async (progress) => {
    for await (last of trainGait(agent, scene.training.samples, { ...options, onWarning: warn })) {
      await writeOutput(checkpoint, agent.checkpoint());
      progress(last.share, describe());
    }
  });
  await writeOutput(out, writeSafetensors(packGaitController(agent.controller())));
  if (history.samples < scene.training.samples) warn(`stopped early. Add --resume to go on from ${checkpoint}.`);
  printResult(
    { controller: out, checkpoint, seed: history.seed, samples: history.samples, ...last },
    `${out}: ${describe()}. Measure it with \`fascicle bench play --controller ${out}\`.`,
    json,
  );
}
