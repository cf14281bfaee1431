import { vec3d } from 'wgpu-matrix';
import type { EmbeddedPoints } from '../../core/geometry/lattice.ts';
import { sum } from '../../core/math.ts';
import type { Link, VolumeMuscle } from '../../simulation/tissue/model.ts';
import type { Attachment } from './attachments.ts';
import type { Part } from './parts.ts';
import { gather, groupBy, indicesOf, least, meanByArea, type PointSet, pointAt, subset } from './point-set.ts';
import { addWeightsAt } from './skin-weights.ts';
import { TUNING } from './tuning.ts';

/** A finished volume, with what it takes to link it to others. */
export interface Linkable {
  readonly part: Part;
  readonly muscle: VolumeMuscle;
  readonly attachments: readonly Attachment[];
  /** The part's samples, in the muscle's lattice. */
  readonly embedded: EmbeddedPoints;
}

/** Joins a sample of one muscle to a sample of another. */
interface Spring {
  readonly samples: readonly [number, number];
  readonly area: number;
}

/** The welds that the description asks for, and soft springs between all other neighbours that move alike. */
export function findLinks(volumes: readonly Linkable[], boneCount: number, patch: number): Link[] {
  const { moduli, weldModulus, weldPatch, leastCover } = TUNING.links;
  const links: Link[] = [];
  const link = (muscles: readonly [number, number], springs: readonly Spring[], perArea: readonly number[]) => {
    if (springs.length > 0) links.push(toLink(volumes, muscles, springs, perArea));
  };
  volumes.forEach((first, a) => {
    for (const weld of first.attachments) {
      if (weld.part === undefined) continue;
      const springs = springsOver(weld, first.part, volumes[weld.part].part, weldPatch);
      link([a, weld.part], springs, [weldModulus, weldModulus, weldModulus]);
    }
    for (let b = a + 1; b < volumes.length; b++) {
      const second = volumes[b];
      const springs = springsOver(touching(first.part, second.part), first.part, second.part, patch).filter(
        (spring) => spring.area > leastCover * patch ** 2 && moveAlike(first, second, spring, boneCount),
      );
      link([a, b], springs, moduli);
    }
  });
  return links;
}

/** The first part's samples that lie near the second and face it. */
function touching({ samples, tree }: Part, other: Part): PointSet {
  const { reach } = TUNING.links;
  const faces = (i: number) => {
    const j = other.tree.nearest(samples.positions, i, reach);
    return j >= 0 && vec3d.dot(pointAt(samples.normals, i), pointAt(other.samples.normals, j)) < 0;
  };
  return subset(samples, tree.mayReach(other.tree, reach) ? indicesOf(samples.areas).filter(faces) : []);
}

/** A spring for each patch of the contact, from about its middle. */
function springsOver({ positions, areas }: PointSet, first: Part, second: Part, patch: number): Spring[] {
  const seeds: Float32Array[] = [];
  const gapsToSeeds = (i: number) => seeds.map((seed) => vec3d.distance(seed, pointAt(positions, i)));
  // Discs of this radius pack to about one a square patch.
  for (const i of areas.keys()) if (least(gapsToSeeds(i)) > 0.85 * patch) seeds.push(pointAt(positions, i));
  const patches = groupBy(areas.keys(), (i) => {
    const gaps = gapsToSeeds(i);
    return gaps.indexOf(least(gaps));
  });
  return [...patches.values()].map((members) => {
    const from = first.tree.nearest(meanByArea(positions, 3, areas, members), 0);
    const to = second.tree.nearest(first.samples.positions, from);
    return { samples: [from, to], area: sum(members.map((i) => areas[i])) };
  });
}

function moveAlike(first: Linkable, second: Linkable, { samples }: Spring, boneCount: number): boolean {
  const difference = new Float64Array(boneCount);
  addWeightsAt(first.muscle, first.embedded, samples[0], 1, difference);
  addWeightsAt(second.muscle, second.embedded, samples[1], -1, difference);
  return sum(difference.map(Math.abs)) < TUNING.links.weightGap;
}

function toLink(
  volumes: readonly Linkable[],
  muscles: readonly [number, number],
  springs: readonly Spring[],
  moduli: readonly number[],
): Link {
  const pointsOn = (side: 0 | 1): EmbeddedPoints => {
    const { tets, weights } = volumes[muscles[side]].embedded;
    const samples = springs.map((spring) => spring.samples[side]);
    return { tets: Uint32Array.from(samples, (i) => tets[i]), weights: gather(weights, samples, 4) };
  };
  const { normals } = volumes[muscles[0]].part.samples;
  return {
    muscles,
    points: [pointsOn(0), pointsOn(1)],
    normals: gather(
      normals,
      springs.map(({ samples }) => samples[0]),
      3,
    ),
    stiffness: Float32Array.from(springs.flatMap(({ area }) => moduli.map((modulus) => modulus * area))),
  };
}
