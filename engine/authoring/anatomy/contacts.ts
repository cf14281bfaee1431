import { PointTree } from '../../core/geometry/point-tree.ts';
import { sum } from '../../core/math.ts';
import type { Rig } from '../../simulation/anatomy/body.ts';
import type { Pins, Probes } from '../../simulation/tissue/model.ts';
import type { Cover } from '../meshing/cover.ts';
import { sampleSurface } from '../meshing/samples.ts';
import type { Attachment } from './attachments.ts';
import { type BoneShape, closestApproach } from './bones.ts';
import type { Part } from './parts.ts';
import { groupBy, indicesOf, joinPositions, meanByArea, subset } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** One pin for each tet and bone, at the middle of the attachment there. */
export function placePins({ embed }: Cover, attachments: readonly Attachment[]): Pins {
  const { modulus, leastArea } = TUNING.attachments;
  const pins = attachments.flatMap(({ bone, positions, areas }) => {
    if (bone === undefined) return [];
    const { tets, weights } = embed(positions);
    return [...groupBy(tets.keys(), (point) => tets[point])].map(([tet, points]) => ({
      tet,
      bone,
      weights: meanByArea(weights, 4, areas, points),
      stiffness: modulus * Math.max(leastArea, sum(points.map((point) => areas[point]))),
    }));
  });
  return {
    tets: Uint32Array.from(pins, ({ tet }) => tet),
    weights: Float32Array.from(pins.flatMap(({ weights }) => weights)),
    bones: Uint8Array.from(pins, ({ bone }) => bone),
    stiffness: Float32Array.from(pins, ({ stiffness }) => stiffness),
  };
}

/** Even points on the surface, but for where it is pinned: there a contact could only fight the pin. */
export function placeProbes(
  { surface }: Part,
  { embed }: Cover,
  attachments: readonly Attachment[],
  spacing: number,
): Probes {
  const pinned = new PointTree(joinPositions(attachments.filter(({ bone }) => bone !== undefined)));
  const all = sampleSurface(surface, spacing);
  const free = indicesOf(all.areas).filter((i) => pinned.nearest(all.positions, i, TUNING.sampleSpacing) < 0);
  const { positions, areas } = subset(all, free);
  return { ...embed(positions), areas };
}

/** The bones that a muscle may meet as it moves, nearest first. */
export function findObstacles(
  { samples, tree }: Part,
  carriers: readonly number[],
  rig: Rig,
  bones: readonly BoneShape[],
): number[] {
  const { most, reach, jointedReach } = TUNING.obstacles;
  const isJointed = (bone: number) =>
    carriers.some(
      (carrier) => [carrier, rig.bones[carrier].parent].includes(bone) || rig.bones[bone].parent === carrier,
    );
  const reaches = bones.map((_, bone) => (isJointed(bone) ? jointedReach : reach));
  const gaps = bones.map((shape, bone) =>
    shape.tree.mayReach(tree, reaches[bone]) ? closestApproach(shape, samples.positions, reaches[bone]) : Infinity,
  );
  return indicesOf(bones)
    .filter((bone) => gaps[bone] < reaches[bone])
    .sort((a, b) => gaps[a] - gaps[b])
    .slice(0, most);
}
