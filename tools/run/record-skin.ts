import { hasComponent } from 'bitecs';
import { distancesOutside } from '../../engine/authoring/skin/outside.ts';
import { bodyMeshes } from '../picture/body.ts';
import { skinMeshes } from '../picture/skin.ts';
import type { Recorder, Run } from './recorder.ts';

/** It is slow to measure. */
const EVERY = 6;

/** Whether muscle or bone comes through the built-in skin, in the worst of every sixth tick. */
export function recordSkin({ runtime: { world }, characters, skins }: Run): Recorder {
  const { Anatomy } = world.components;
  if (!skins.at(0)?.boundModel.isBuiltIn || !hasComponent(world, characters[0], Anatomy)) return {};
  const worst = { outsideShare: 0, outsideMm: 0 };
  return {
    async record(tick) {
      if (tick % EVERY !== 0) return;
      for (const [index, character] of characters.entries()) {
        const tissue = Anatomy.tissue[character];
        const shape = await tissue.readShape();
        const flesh = bodyMeshes(
          Anatomy.body[character],
          tissue.packed,
          shape,
          Anatomy.poses[character],
          tissue.activations,
        );
        const parts = flesh.map(({ positions }) => positions as Float32Array);
        const outside = distancesOutside(skinMeshes(skins[index])[0], parts).flat();
        const count = parts.reduce((sum, { length }) => sum + length / 3, 0);
        worst.outsideShare = Math.max(worst.outsideShare, outside.length / count);
        for (const metres of outside) worst.outsideMm = Math.max(worst.outsideMm, 1000 * metres);
      }
    },
    finish(report) {
      report.skin = worst;
    },
  };
}
