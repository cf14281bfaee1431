import { sum } from '../../core/math.ts';
import type { BodyMuscle, Rig } from '../../simulation/anatomy/body.ts';
import type { Quality } from '../../simulation/tissue/quality.ts';
import { type Cover, coverSurface } from '../meshing/cover.ts';
import type { Attachment } from './attachments.ts';
import { bellySprings } from './belly-springs.ts';
import { type BoneShape, solidBones } from './bones.ts';
import { findObstacles, placePins, placeProbes } from './contacts.ts';
import { Diffusion } from './diffusion.ts';
import { layFibres } from './fibres.ts';
import type { PlacedLine } from './line-match.ts';
import type { Linkable } from './links.ts';
import type { Part } from './parts.ts';
import { bonesBetween } from './rig.ts';
import { simplify } from './simplify.ts';
import { skinWeights } from './skin-weights.ts';
import { findTendons, tendonByTet } from './tendon-mask.ts';
import { TUNING } from './tuning.ts';

interface VolumePlan {
  readonly part: Part;
  readonly attachments: readonly Attachment[];
  /** The bones that it pulls on. */
  readonly ends: readonly number[];
  readonly lines: readonly PlacedLine[];
  readonly tets: number;
  readonly triangles: number;
}

interface Setting {
  readonly rig: Rig;
  readonly bones: readonly BoneShape[];
  readonly sheathed: readonly boolean[];
  readonly quality: Quality;
}

/** Meshes one muscle or tendon, and gives it all that the solver needs but its links. */
export function buildVolume(
  plan: VolumePlan,
  { rig, bones, sheathed, quality }: Setting,
): Linkable & { muscle: BodyMuscle } {
  const { part, attachments, lines } = plan;
  const { probeSpacing, surfaceError } = TUNING.resolutions[quality];
  const cover = coverSurface(part.surface, { tets: Math.max(TUNING.leastTets, plan.tets) });
  const { lattice } = cover;
  const embedded = cover.embed(part.samples.positions);
  const diffusion = new Diffusion(lattice, (fill) => Math.max(fill, TUNING.fillFloor));
  const fibres = layFibres(part, cover, attachments, diffusion);
  const tendonMask = findTendons(part, cover, fibres);
  const tendon = tendonByTet(tendonMask, lattice, part.samples.positions, embedded);
  const rides = part.rule.rides && solidBones(part.rule.rides, bones, `${part.place} rides`);
  const carriers = bonesBetween(rig, [...plan.ends, ...(rides ?? [])]);
  const skin = skinWeights(cover, attachments, rides ?? carriers, bones, diffusion);
  const { positions, triangles } = sortByTet(simplify(part.surface, plan.triangles, surfaceError), cover);
  const muscle: BodyMuscle = {
    name: part.name,
    lines: lines.map(({ name }) => name),
    restFibreLength: lines.length > 0 ? sum(lines.map(({ fibreLength }) => fibreLength)) / lines.length : 1,
    lattice,
    fibres,
    tendon,
    skin,
    belly: bellySprings(part, { lattice, skin, tendon, embedded }, sheathed),
    pins: placePins(cover, attachments),
    probes: placeProbes(part, cover, attachments, probeSpacing),
    obstacles: findObstacles(part, carriers, rig, bones),
    surface: { ...cover.embed(positions), triangles, tendon: tendonMask(positions) },
  };
  return { part, muscle, attachments, embedded };
}

/** Puts the points of each tet together, so that the CPU works out its frame once for them all. */
function sortByTet({ positions, triangles }: ReturnType<typeof simplify>, { embed }: Cover) {
  const { tets } = embed(positions);
  const order = tets.map((_, point) => point).sort((a, b) => tets[a] - tets[b] || a - b);
  const places = new Uint32Array(order.length);
  for (const [place, point] of order.entries()) places[point] = place;
  return {
    positions: positions.map((_, i) => positions[3 * order[Math.floor(i / 3)] + (i % 3)]),
    triangles: triangles.map((point) => places[point]),
  };
}
