import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import { once } from '../../core/once.ts';
import { pause } from '../../core/pause.ts';
import { createRetargeter } from '../../simulation/anatomy/retarget.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { Clearance } from '../../simulation/skin/clearance.ts';
import { Drape } from '../../simulation/skin/drape.ts';
import type { FleshModel } from '../../simulation/skin/flesh.ts';
import type { Outfit } from '../../simulation/skin/outfit.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { TissueFlesh } from '../../simulation/skin/tissue-flesh.ts';
import type { TissueBackend } from '../../simulation/tissue/backend.ts';
import { Tissue } from '../../simulation/tissue/tissue.ts';
import type { AnatomyModel } from '../../simulation/world.ts';
import { layOut } from '../human/layout.ts';
import { checkOptions, type HumanOptions } from '../human/options.ts';
import { buildShell, movingFirst } from './build-shell.ts';
import { buildEnvelope } from './envelope.ts';
import { fleshOf } from './flesh.ts';
import { clearanceProbes, shellProbes } from './probes.ts';

/** Ticks for which tissue is held in a pose, to learn how it lies there. */
const HOLD_TICKS = 24;
/** Metres. The shell is made once for a body, so fat acts on its heights and not on its shape. */
const SHELL_FAT = 0.004;

export interface TissueFleshModel extends FleshModel {
  readonly drape: Drape;
}

/** Lays a shell over the built-in human's tissue. @param backend Gives the one that runs now. */
export async function tissueFleshModel(
  { body, packed }: AnatomyModel,
  figure: Figure,
  build: HumanOptions,
  backend: () => TissueBackend,
): Promise<TissueFleshModel> {
  const human = { layout: layOut(HUMAN_TABLES, checkOptions(build)), figure, body };
  const { envelope, count } = movingFirst(await buildEnvelope(human, SHELL_FAT, 'coarse'));
  const flesh = fleshOf(body, envelope.bindPoses);
  const { probes, floor } = shellProbes(envelope, flesh, count);
  const drape = new Drape(envelope, probes, floor);
  const retarget = createRetargeter(body, figure);

  const heightsAt = async (figurePoses: Poses, activation: number): Promise<Float32Array> => {
    const poses = restPoses(body.rig.bones.length);
    retarget(figurePoses, poses);
    const started = backend();
    const tissue = new Tissue(started, packed);
    try {
      tissue.activations.fill(activation);
      for (let tick = 0; tick < HOLD_TICKS; tick++) {
        tissue.step(poses);
        await pause();
      }
      drape.lattice.set((await tissue.readShape()).positions);
      return drape.heights(poses).slice();
    } catch (error) {
      // A GPU has failed, and the tissue has moved to the CPU.
      if (backend() === started) throw error;
      return heightsAt(figurePoses, activation);
    } finally {
      tissue.dispose();
    }
  };
  const relaxed = await heightsAt(envelope.figurePoses, 0);
  const swell = (await heightsAt(envelope.figurePoses, 1)).map((height, vertex) => height - relaxed[vertex]);

  const skins = new Map<number, Promise<Envelope>>();
  const clearances = new WeakMap<Outfit, Clearance>();
  const clearanceOf = (outfit: Outfit, fat: number): Clearance => {
    const skin = { ...outfit, ...outfit.surface };
    return clearances.get(outfit) ?? new Clearance(skin, clearanceProbes(skin, fleshOf(body, outfit.bindPoses), fat));
  };
  return {
    shell: buildShell(envelope, body, flesh, figure, swell),
    drape,
    clearsBuiltInSkin: true,
    builtInSkin: (fat) => once(skins, fat, () => buildEnvelope(human, fat, 'fine')),
    restHeights: async (poses) =>
      poses.every((x, i) => x === envelope.figurePoses[i]) ? relaxed : heightsAt(poses, 0),
    async fleshOf(world, character, outfit, fat) {
      if (outfit.isBuiltIn) clearances.set(outfit, clearanceOf(outfit, fat));
      return new TissueFlesh(world, character, packed, drape, clearances.get(outfit));
    },
  };
}
