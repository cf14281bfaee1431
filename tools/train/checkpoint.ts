import { z } from 'zod';
import { InputError } from '../../engine/core/errors.ts';
import { readJson } from '../../engine/formats/json.ts';
import { readSafetensors, writeSafetensors } from '../../engine/formats/safetensors.ts';
import {
  packController,
  packVector,
  unpackController,
  unpackTensor,
  wasTrainedOn,
} from '../../engine/simulation/control/controller.ts';
import { type Agent, historySchema } from './agent.ts';

// A checkpoint is the latest controller with the learners' own state beside it, so it can also be run as it is.

const trainingSchema = z.object({
  version: z.literal(1),
  history: historySchema,
  steps: z.object({ policy: z.int(), value: z.int(), muscles: z.int() }),
});

const NETWORKS = ['policy', 'value', 'muscles'] as const;

export function writeCheckpoint(agent: Agent): Uint8Array {
  const { metadata, tensors } = packController(agent.controller(), agent.task.figure);
  const steps = Object.fromEntries(NETWORKS.map((name) => [name, agent.networks[name].optimiser.steps]));
  const learning = learningState(agent).map(([name, array]) => [name, packVector(array)]);
  return writeSafetensors({
    metadata: { ...metadata, training: JSON.stringify({ version: 1, history: agent.history, steps }) },
    tensors: { ...tensors, ...Object.fromEntries(learning) },
  });
}

export function restoreCheckpoint(agent: Agent, bytes: Uint8Array, file: string): void {
  const { figure, motion } = agent.task;
  const contents = readSafetensors(bytes, file);
  const controller = unpackController(contents, figure, file);
  const remedy = 'Delete it, and leave out --resume, to train afresh.';
  if (!contents.metadata.training) throw new InputError(file, 'it is a controller, not a checkpoint', remedy);
  if (!wasTrainedOn(controller, figure, motion.target)) throw new InputError(file, 'it is of another clip', remedy);
  const { history, steps } = readJson(contents.metadata.training, file, trainingSchema);
  for (const [name, array] of learningState(agent))
    array.set(unpackTensor(contents.tensors, name, [array.length], file));
  for (const name of NETWORKS) agent.networks[name].optimiser.steps = steps[name];
  agent.networks.policy.load(controller.policy);
  agent.networks.muscles.load(controller.muscles);
  agent.observationMean.set(controller.observationMean);
  agent.observationSpread.set(controller.observationSpread);
  agent.rhythm = controller.rhythm;
  agent.history = history;
  agent.physicsRevision = controller.physicsRevision;
}

function learningState({ networks }: Agent): [string, Float32Array][] {
  const moments = NETWORKS.flatMap((name): [string, Float32Array][] => [
    [`adam.${name}.mean`, networks[name].optimiser.mean],
    [`adam.${name}.square`, networks[name].optimiser.square],
  ]);
  return [['value', networks.value.parameters], ...moments];
}
