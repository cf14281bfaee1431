import { existsSync } from 'node:fs';
import { z } from 'zod';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { readInput } from '../../api/node/platform.ts';
import { InputError } from '../../engine/core/errors.ts';
import { type Poses, restPoses } from '../../engine/core/geometry/poses.ts';
import { readJson } from '../../engine/formats/json.ts';
import { readSafetensors, writeSafetensors } from '../../engine/formats/safetensors.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { createRetargeter } from '../../engine/simulation/anatomy/retarget.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { poseFigure } from '../../engine/simulation/skeleton/kinematics.ts';
import type { Drape } from '../../engine/simulation/skin/drape.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import type { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { writeOutput } from '../cli/output.ts';
import { Random } from '../train/random.ts';
import { drawActivations, drawPosture } from './poses.ts';

/** A pose takes longer to settle than an effort does, so each is shown with this many. */
export const EFFORTS_A_POSE = 2;
const EFFORT_TICKS = 8;
const FORMAT = 'fascicle-distillation';
const VERSION = '1';
/** The settings that decide where tissue comes to rest. The others only say how it gets there, and their defaults may change. */
const RESTING: (keyof TissueSettings)[] = [
  'multigrid',
  'collision',
  'fibres',
  'density',
  'gravity',
  'shearModulus',
  'bulkModulus',
  'volumeFeedback',
  'tendonModulus',
  'fibreCohesion',
  'contactStiffness',
];

export interface SampleInput {
  /** The figure's. */
  readonly poses: Poses;
  /** One for each of the body's muscles. */
  readonly activations: Float32Array;
}

/** The same for a seed and an index, so only the labels need be kept. */
export function drawInput(figure: Figure, { muscles }: Body, seed: number, index: number): SampleInput {
  const posture = drawPosture(figure, new Random(seed, Math.floor(index / EFFORTS_A_POSE)));
  const drawn = drawActivations(muscles.length, new Random(seed, index, 1));
  return {
    poses: poseFigure(figure, posture),
    activations: drawn.map((a, i) => (muscles[i].lines.length > 0 ? a : 0)),
  };
}

/** Returns a function that gives the shell's heights for each input of one pose, once the tissue has come to rest. */
export function createTeacher(figure: Figure, body: Body, tissue: Tissue, drape: Drape) {
  const retarget = createRetargeter(body, figure);
  const poses = restPoses(body.rig.bones.length);
  return async (inputs: readonly SampleInput[]): Promise<Float32Array[]> => {
    const labels: Float32Array[] = [];
    retarget(inputs[0].poses, poses);
    for (const { activations } of inputs) {
      tissue.activations.set(activations);
      if (labels.length === 0) tissue.settle(poses);
      else for (let tick = 0; tick < EFFORT_TICKS; tick++) tissue.step(poses);
      drape.lattice.set((await tissue.readShape()).positions);
      labels.push(drape.heights(poses).slice());
    }
    return labels;
  };
}

/** @param subject Tells apart all that the labels depend on. */
export function saveLabels(file: string, subject: string, labels: readonly Float32Array[]): Promise<void> {
  const tensors = Object.fromEntries(labels.map((data, index) => [index, { shape: [data.length], data }]));
  return writeOutput(file, writeSafetensors({ tensors, metadata: { format: FORMAT, version: VERSION, subject } }));
}

export async function loadLabels(file: string, subject: string): Promise<Float32Array[]> {
  const refuse = (problem: string) =>
    new InputError(file, problem, 'Leave out --resume, and start afresh with another --out.');
  if (!existsSync(file)) throw refuse('there is no such checkpoint');
  const { tensors, metadata } = readSafetensors(await readInput(file, MAX_MEGABYTES.body), file);
  if (metadata.format !== FORMAT || metadata.version !== VERSION) throw refuse('it is not a checkpoint of `distill`');
  const [theirs, ours] = [metadata.subject ?? '', subject].map((text) =>
    JSON.stringify(readJson(text, file, z.unknown()), RESTING),
  );
  if (theirs !== ours) throw refuse('it was made for another body, other tissue settings or another seed');
  return Object.values(tensors).map(({ data }) => data as Float32Array);
}
