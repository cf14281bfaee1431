import { InputError } from '../../core/errors.ts';
import { readRevision } from '../../core/physics-revision.ts';
import type { TensorFile } from '../../core/tensors.ts';
import { packLayers, packVector, unpackLayers, unpackTensor } from '../control/controller.ts';
import type { Figure } from '../skeleton/figure.ts';
import { GaitActions } from './actions.ts';
import { GaitObserver } from './observer.ts';
import type { GaitController } from './policy.ts';

const FORMAT = 'fascicle-gait-controller';
const VERSION = '1';

export function packGaitController(controller: GaitController): TensorFile {
  return {
    metadata: { format: FORMAT, version: VERSION, physicsRevision: `${controller.physicsRevision}` },
    tensors: {
      observationMean: packVector(controller.observationMean),
      observationSpread: packVector(controller.observationSpread),
      ...packLayers('policy', controller.policy),
    },
  };
}

export function unpackGaitController({ metadata, tensors }: TensorFile, figure: Figure, file: string): GaitController {
  const remedy = 'Use the one that the scene `play` names, or train one with `fascicle train play`.';
  if (metadata.format !== FORMAT)
    throw new InputError(file, 'it is not the controller of a playable character', remedy);
  if (metadata.version !== VERSION) {
    throw new InputError(file, `its version is ${metadata.version}, and this Fascicle reads ${VERSION}`, remedy);
  }
  const { observation } = new GaitObserver(figure);
  const actions = new GaitActions(figure).count;
  return {
    physicsRevision: readRevision(metadata.physicsRevision, file),
    observationMean: unpackTensor(tensors, 'observationMean', [observation.length], file),
    observationSpread: unpackTensor(tensors, 'observationSpread', [observation.length], file),
    policy: unpackLayers(tensors, 'policy', observation.length, actions, file),
  };
}
