import { InputError } from '../../core/errors.ts';
import { mean } from '../../core/math.ts';
import { readRevision } from '../../core/physics-revision.ts';
import type { Tensor, TensorFile } from '../../core/tensors.ts';
import { type Clip, clipSeconds } from '../motion/clip.ts';
import type { Layer } from '../networks/network.ts';
import { depthFirst, jointAngles, listDofs } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type MuscleWeights, muscleInputs } from './muscle-network.ts';
import { Observer } from './observer.ts';
import { KNOTS, type Rhythm } from './rhythm.ts';

/** What training makes: a policy and a muscle network, for one body and one clip. Plain data. */
export interface Controller extends ClipMark, MuscleWeights {
  /** The `PHYSICS_REVISION` that it was trained under. */
  readonly physicsRevision: number;
  /** Whether the second half of the cycle is played as the mirror image of the first. */
  readonly symmetric: boolean;
  /** Whether it was trained with an EMG prior, so that its muscle network is told the phase. */
  readonly phased: boolean;
  /** Undefined for one that Fascicle 0.1 trained, which does not say. */
  readonly disturbances: Disturbances | undefined;
  readonly observationMean: Float32Array;
  readonly observationSpread: Float32Array;
  readonly policy: readonly Layer[];
  /** Only if its cycle was tuned. */
  readonly rhythm?: Rhythm;
}

/** What a controller met in training: changes of course, and loads of up to this many kilograms. */
export interface Disturbances {
  readonly steer: boolean;
  readonly load: number;
}

/** Enough to know a clip again, without holding it. */
interface ClipMark {
  readonly clipSeconds: number;
  /** One a dof, radians. */
  readonly meanAngles: Float32Array;
}

const FORMAT = 'fascicle-controller';
const VERSION = '1';
const RETRAIN = 'Train one for this scene with `fascicle train`.';

export function markClip(figure: Figure, clip: Clip): ClipMark {
  const dofs = listDofs(figure);
  const angles = clip.frames.map((frame) => jointAngles(dofs, frame, new Float64Array(dofs.length)));
  const meanAngles = Float32Array.from(dofs, (_, dof) => mean(angles.map((frame) => frame[dof])));
  return { clipSeconds: clipSeconds(clip), meanAngles };
}

export function wasTrainedOn(controller: Controller, figure: Figure, clip: Clip): boolean {
  const mark = markClip(figure, clip);
  const near = (a: number, b: number) => Math.abs(a - b) < 1e-3;
  const sameAngles = mark.meanAngles.every((angle, dof) => near(angle, controller.meanAngles[dof]));
  return sameAngles && near(mark.clipSeconds, controller.clipSeconds);
}

export function packController(controller: Controller, figure: Figure): TensorFile {
  const { joints, lines } = describeBody(figure);
  const { disturbances, rhythm } = controller;
  return {
    metadata: {
      format: FORMAT,
      version: VERSION,
      joints: joints.join('\n'),
      lines: lines.join('\n'),
      clipSeconds: `${controller.clipSeconds}`,
      physicsRevision: `${controller.physicsRevision}`,
      symmetric: `${controller.symmetric}`,
      phased: `${controller.phased}`,
      ...(disturbances && { steer: `${disturbances.steer}`, load: `${disturbances.load}` }),
    },
    tensors: {
      meanAngles: packVector(controller.meanAngles),
      // As version 1 names it.
      reluctance: packVector(controller.trimDivisors),
      observationMean: packVector(controller.observationMean),
      observationSpread: packVector(controller.observationSpread),
      ...packLayers('policy', controller.policy),
      ...(rhythm && { rhythm: packVector(rhythm) }),
      ...packLayers('muscles', controller.muscles),
    },
  };
}

/** Refuses a controller that was made for other joints or line muscles. Strengths and masses may differ. */
export function unpackController({ metadata, tensors }: TensorFile, figure: Figure, file: string): Controller {
  if (metadata.format !== FORMAT) throw new InputError(file, 'it is not a Fascicle controller', RETRAIN);
  if (metadata.version !== VERSION) {
    throw new InputError(file, `its version is ${metadata.version}, and this Fascicle reads ${VERSION}`, RETRAIN);
  }
  for (const [kind, ours] of Object.entries(describeBody(figure))) {
    const theirs = metadata[kind]?.split('\n') ?? [];
    const other = ours.findIndex((name, i) => name !== theirs[i]);
    if (other < 0 && theirs.length === ours.length) continue;
    const difference =
      theirs.length === ours.length
        ? `its ${kind} have "${theirs[other]}" where this figure has "${ours[other]}"`
        : `it has ${theirs.length} ${kind} where this figure has ${ours.length}`;
    throw new InputError(file, `the controller was made for another body: ${difference}`, RETRAIN);
  }
  const dofs = listDofs(figure).length;
  const { observation, actions } = new Observer(figure, false);
  const observed = observation.length;
  const seconds = Number(metadata.clipSeconds);
  if (!(seconds > 0)) throw new InputError(file, `its clipSeconds is "${metadata.clipSeconds}"`, RETRAIN);
  const phased = metadata.phased === 'true';
  return {
    clipSeconds: seconds,
    physicsRevision: readRevision(metadata.physicsRevision, file),
    symmetric: metadata.symmetric === 'true',
    phased,
    disturbances: metadata.steer ? { steer: metadata.steer === 'true', load: Number(metadata.load) } : undefined,
    trimDivisors: unpackTensor(tensors, 'reluctance', [figure.lines.length], file),
    meanAngles: unpackTensor(tensors, 'meanAngles', [dofs], file),
    observationMean: unpackTensor(tensors, 'observationMean', [observed], file),
    observationSpread: unpackTensor(tensors, 'observationSpread', [observed], file),
    policy: unpackLayers(tensors, 'policy', observed, actions, file),
    rhythm: tensors.rhythm && unpackTensor(tensors, 'rhythm', [KNOTS * actions], file),
    muscles: unpackLayers(tensors, 'muscles', muscleInputs(dofs, phased), figure.lines.length, file),
  };
}

export function packVector(data: Float32Array): Tensor {
  return { shape: [data.length], data };
}

export function unpackTensor(
  tensors: TensorFile['tensors'],
  name: string,
  shape: number[],
  file: string,
): Float32Array {
  const data = tensors[name]?.data;
  if (data instanceof Float32Array && `${tensors[name].shape}` === `${shape}` && data.every(Number.isFinite))
    return data;
  throw new InputError(file, `"${name}" is not a tensor of ${shape.join(' × ')} finite numbers`, RETRAIN);
}

export function packLayers(name: string, layers: readonly Layer[]): Record<string, Tensor> {
  const entries = layers.flatMap(({ weights, biases }, i) => [
    [`${name}.${i}.weights`, { shape: [weights.length / biases.length, biases.length], data: weights }],
    [`${name}.${i}.biases`, packVector(biases)],
  ]);
  return Object.fromEntries(entries);
}

export function unpackLayers(
  tensors: TensorFile['tensors'],
  name: string,
  inputs: number,
  outputs: number,
  file: string,
) {
  const sizes = [inputs];
  while (tensors[`${name}.${sizes.length}.weights`]) sizes.push(tensors[`${name}.${sizes.length}.weights`].shape[0]);
  sizes.push(outputs);
  return sizes.slice(1).map(
    (size, i): Layer => ({
      weights: unpackTensor(tensors, `${name}.${i}.weights`, [sizes[i], size], file),
      biases: unpackTensor(tensors, `${name}.${i}.biases`, [size], file),
    }),
  );
}

function describeBody(figure: Figure): { joints: string[]; lines: string[] } {
  return {
    joints: depthFirst(figure).map((bone) => `${figure.bones[bone].name} ${figure.bones[bone].joint.type}`),
    lines: figure.lines.map(({ name }) => name),
  };
}
