import { hasComponent } from 'bitecs';
import { distancesOutside } from '../../engine/authoring/skin/outside.ts';
import { sum } from '../../engine/core/math.ts';
import { bodyMeshes } from '../picture/body.ts';
import { skinMeshes } from '../picture/skin.ts';
import type { Recorder, Run } from './recorder.ts';

/** It is slow to measure. */
const EVERY = 6;

/** What skin the first character wears, and the most that its flesh moves it, in every sixth tick. */
export function recordSkinning({ runtime, skins: [skin] }: Run): Recorder {
  if (!skin) return {};
  const { model, meshes, boundModel, gain, jiggle } = skin;
  let peak = 0;
  return {
    record(tick) {
      if (tick % EVERY !== 0) return;
      for (const [mesh, { positions }] of meshes.entries()) {
        const moves = positions.map((x, i) => x - model.meshes[mesh].positions[i]);
        for (let i = 0; i < moves.length; i += 3)
          peak = Math.max(peak, Math.hypot(moves[i], moves[i + 1], moves[i + 2]));
      }
    },
    finish(report) {
      const vertices = sum(meshes.map(({ positions }) => positions.length / 3));
      const flesh = runtime.characters[0].quality;
      report.skinning = { builtIn: boundModel.isBuiltIn, flesh, vertices, gain, jiggle, peakMm: 1000 * peak };
    },
  };
}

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
        const count = sum(parts.map(({ length }) => length / 3));
        worst.outsideShare = Math.max(worst.outsideShare, outside.length / count);
        for (const metres of outside) worst.outsideMm = Math.max(worst.outsideMm, 1000 * metres);
      }
    },
    finish(report) {
      report.skin = worst;
    },
  };
}
