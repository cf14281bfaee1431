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
import { historySchema, type Student } from './student.ts';

// A checkpoint is the latest controller with the learners' own state beside it, so it can also be run as it is.

const trainingSchema = z.object({
  version: z.literal(1),
  history: historySchema,
  steps: z.object({ policy: z.int(), value: z.int(), muscles: z.int() }),
});

const NETWORKS = ['policy', 'value', 'muscles'] as const;

export function writeCheckpoint(student: Student): Uint8Array {
  const { metadata, tensors } = packController(student.controller(), student.task.figure);
  const steps = Object.fromEntries(NETWORKS.map((name) => [name, student.networks[name].optimiser.steps]));
  const learning = learningState(student).map(([name, array]) => [name, packVector(array)]);
  return writeSafetensors({
    metadata: { ...metadata, training: JSON.stringify({ version: 1, history: student.history, steps }) },
    tensors: { ...tensors, ...Object.fromEntries(learning) },
  });
}

export function restoreCheckpoint(student: Student, bytes: Uint8Array, file: string): void {
  const { figure, motion } = student.task;
  const contents = readSafetensors(bytes, file);
  const controller = unpackController(contents, figure, file);
  const remedy = 'Delete it, and leave out --resume, to train afresh.';
  if (!contents.metadata.training) throw new InputError(file, 'it is a controller, not a checkpoint', remedy);
  if (!wasTrainedOn(controller, figure, motion.target)) throw new InputError(file, 'it is of another clip', remedy);
  const { history, steps } = readJson(contents.metadata.training, file, trainingSchema);
  for (const [name, array] of learningState(student))
    array.set(unpackTensor(contents.tensors, name, [array.length], file));
  for (const name of NETWORKS) student.networks[name].optimiser.steps = steps[name];
  student.networks.policy.load(controller.policy);
  student.networks.muscles.load(controller.muscles);
  student.observationMean.set(controller.observationMean);
  student.observationSpread.set(controller.observationSpread);
  student.history = history;
}

function learningState({ networks }: Student): [string, Float32Array][] {
  const moments = NETWORKS.flatMap((name): [string, Float32Array][] => [
    [`adam.${name}.mean`, networks[name].optimiser.mean],
    [`adam.${name}.square`, networks[name].optimiser.square],
  ]);
  return [['value', networks.value.parameters], ...moments];
}
