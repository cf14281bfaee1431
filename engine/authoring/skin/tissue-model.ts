import { once } from '../../core/once.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import { Clearance } from '../../simulation/skin/clearance.ts';
import { Drape } from '../../simulation/skin/drape.ts';
import type { FleshModel } from '../../simulation/skin/flesh.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { TissueFlesh } from '../../simulation/skin/tissue-flesh.ts';
import type { TissueBackend } from '../../simulation/tissue/backend.ts';
import type { AnatomyModel } from '../../simulation/world.ts';
import type { HumanOptions } from '../human/options.ts';
import type { RunShellJob } from './shell-jobs.ts';

export interface TissueFleshModel extends FleshModel {
  readonly drape: Drape;
}

/**
 * Lays a shell over the built-in human's tissue.
 * @param backend Gives the one that runs now.
 * @param elsewhere Does the slow steps, in place of this thread and that back end.
 */
export async function tissueFleshModel(
  { body, packed }: AnatomyModel,
  figure: Figure,
  build: HumanOptions,
  backend: () => TissueBackend,
  elsewhere?: RunShellJob,
): Promise<TissueFleshModel> {
  const run = elsewhere ?? (await import('./shell-jobs.ts')).runShellJobsOn(backend);
  const { shell, parts, relaxed } = await run('layShell', { body, packed, figure, build });
  const drape = new Drape(...parts);
  const skins = new Map<number, Promise<Envelope>>();
  const clearances = new WeakMap<BoundModel, Promise<Clearance>>();
  const clearanceOf = (boundModel: BoundModel, fat: number) =>
    once(clearances, boundModel, async () => {
      const { rig, bindPoses, figurePoses, surface } = boundModel;
      const skin = { rig, bindPoses, figurePoses, ...surface };
      return new Clearance(skin, await run('clearanceProbes', { body, skin, fat }));
    });
  return {
    shell,
    drape,
    clearsBuiltInSkin: true,
    builtInSkin: (fat) => once(skins, fat, () => run('builtInSkin', { body, figure, build, fat })),
    restHeights: async (figurePoses) =>
      figurePoses.every((x, i) => x === shell.figurePoses[i])
        ? relaxed
        : run('holdTissue', { body, packed, figure, parts, figurePoses, activation: 0 }),
    async fleshOf(world, character, boundModel, fat) {
      const clearance = boundModel.isBuiltIn ? await clearanceOf(boundModel, fat) : undefined;
      await world.backend?.prepareSkins?.();
      return new TissueFlesh(world, character, packed, drape, clearance);
    },
  };
}
