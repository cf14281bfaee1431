import { sum } from '../engine/core/math.ts';
import { readSafetensors } from '../engine/formats/safetensors.ts';
import { type Disturbances, unpackController, wasTrainedOn } from '../engine/simulation/control/controller.ts';
import { MuscleNetwork } from '../engine/simulation/control/muscle-network.ts';
import { Policy } from '../engine/simulation/control/policy.ts';
import type { Networks } from '../engine/simulation/modes.ts';
import { MAX_MEGABYTES } from './limits.ts';
import type { Platform } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

export type LoadedController = Networks & { readonly steers: boolean };

/** @param planned What the scene trains for, which is taken to hold for a controller that does not say. */
export async function loadController(
  platform: Platform,
  file: string,
  { figure, motion, unloadedMotion, description }: SceneCharacter,
  planned: Disturbances,
  warn: (message: string) => void,
): Promise<LoadedController> {
  const contents = readSafetensors(await platform.read(file, MAX_MEGABYTES.controller), file);
  const controller = unpackController(contents, figure, file);
  const { steer, load } = controller.disturbances ?? planned;
  const carried = sum(description.loads.map(({ mass }) => mass));
  // A clip is balanced for what its figure carries, so a controller may know it with the loads or without.
  const [asLoaded, asUnloaded] = [motion, unloadedMotion].map(({ target }) => wasTrainedOn(controller, figure, target));
  if (!asLoaded && !asUnloaded) {
    warn(
      `${file} was trained on another clip, or for a body of another build, and may fall. Play this clip in follow mode (the scene \`follow\`), or train one for it with \`fascicle train\`.`,
    );
  } else if (!asLoaded && carried > load) {
    warn(
      `${file} was trained to carry up to ${load} kg, and may fall with ${carried}. Train one on this scene with \`fascicle train\`.`,
    );
  }
  return {
    muscleNetwork: new MuscleNetwork(figure, controller),
    policy: new Policy(figure, controller, load > 0 ? carried : 0),
    steers: steer,
  };
}
