import { parentPort } from 'node:worker_threads';
import type { HumanOptions } from '../../../engine/authoring/human/options.ts';
import { once } from '../../../engine/core/once.ts';
import type { GaitController } from '../../../engine/simulation/play/policy.ts';
import type { Experience } from '../ppo.ts';
import type { Request } from '../worker.ts';
import { type Build, prepareBuild } from './arena.ts';
import { BUILDS } from './lesson.ts';
import { type GaitExploration, Pupil } from './rollouts.ts';

const DEFAULT_HUMAN: HumanOptions = {};

const builds = new Map<HumanOptions, Promise<Build>>();
const pupils = new Map<number, Promise<Pupil>>();

parentPort?.on(
  'message',
  async ({ controller, environments, explore }: Required<Request<GaitController, GaitExploration>>) => {
    const collected: Experience[] = [];
    for (const index of environments) {
      const options = index % 2 === 0 ? DEFAULT_HUMAN : BUILDS[(index >> 1) % BUILDS.length];
      const build = await once(builds, options, () => prepareBuild(options));
      const pupil = await once(pupils, index, async () => new Pupil(index, build, controller));
      collected.push(pupil.collect(controller, explore));
    }
    parentPort?.postMessage(collected);
  },
);
