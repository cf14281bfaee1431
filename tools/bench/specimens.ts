import { blockLattice } from '../../engine/authoring/meshing/block.ts';
import type { Lattice } from '../../engine/core/geometry/lattice.ts';
import { POSE_STRIDE, type Poses, restPoses } from '../../engine/core/geometry/poses.ts';
import { placePoints } from '../../engine/core/geometry/tets.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import { SKIN_INFLUENCES, type TissueModel, type VolumeMuscle } from '../../engine/simulation/tissue/model.ts';

/** N/m: a clamp as hard as the solver can make it. */
const CLAMP = 1e12;
const NO_POINTS = { tets: new Uint32Array(), weights: new Float32Array() };

/** A lone piece of muscle, its fibres along X, carried by bone 0 and held by nothing. Its surface is its vertices. */
export function looseMuscle(lattice: Lattice): VolumeMuscle {
  const vertexCount = lattice.positions.length / 3;
  const tetCount = lattice.fill.length;
  const noSprings = new Float32Array(vertexCount);
  const surface = { tets: new Uint32Array(vertexCount), weights: new Float32Array(4 * vertexCount) };
  for (const [corner, vertex] of lattice.tets.entries()) {
    surface.tets[vertex] = corner >> 2;
    surface.weights.set(
      [0, 1, 2, 3].map((i) => (i === corner % 4 ? 1 : 0)),
      4 * vertex,
    );
  }
  return {
    name: 'specimen',
    lattice,
    fibres: new Float32Array(3 * tetCount).map((_, i) => (i % 3 === 0 ? 1 : 0)),
    tendon: new Float32Array(tetCount),
    restFibreLength: 1,
    skin: {
      bones: new Uint8Array(SKIN_INFLUENCES * vertexCount),
      weights: new Float32Array(SKIN_INFLUENCES * vertexCount).map((_, i) => (i % SKIN_INFLUENCES === 0 ? 1 : 0)),
    },
    belly: { across: noSprings, along: noSprings },
    pins: { ...NO_POINTS, bones: new Uint8Array(), stiffness: new Float32Array() },
    probes: { ...NO_POINTS, areas: new Float32Array() },
    obstacles: [],
    surface: { ...surface, triangles: new Uint32Array(), tendon: noSprings },
  };
}

export interface BarShape {
  /** Metres; it runs along X from the origin. */
  readonly size: Vec3;
  readonly cells: Vec3;
  readonly coarsening: number;
  /** Bone 0 clamps the end at x = 0, and with 2, bone 1 clamps the other. */
  readonly clampedEnds: 0 | 1 | 2;
}

export function barMuscle({ size, cells, coarsening, clampedEnds }: BarShape): VolumeMuscle {
  return clampEnds(looseMuscle(blockLattice(size, cells, coarsening).lattice), clampedEnds);
}

export function clampEnds(muscle: VolumeMuscle, clampedEnds: BarShape['clampedEnds']): VolumeMuscle {
  const { surface, lattice } = muscle;
  const places = placePoints(surface, lattice.tets, lattice.positions);
  const ends = [0, barLength(lattice)];
  const endOf = (point: number): number => ends.findIndex((x) => Math.abs(places[3 * point] - x) < 1e-6);
  const held = [...surface.tets.keys()].filter((point) => endOf(point) >= 0 && endOf(point) < clampedEnds);
  const pins = {
    tets: Uint32Array.from(held, (point) => surface.tets[point]),
    weights: Float32Array.from(held.flatMap((point) => [...surface.weights.subarray(4 * point, 4 * point + 4)])),
    bones: Uint8Array.from(held, endOf),
    stiffness: new Float32Array(held.length).fill(CLAMP),
  };
  return { ...muscle, pins };
}

/** A model of one muscle and two bones that nothing collides with. */
export const specimenModel = (muscle: VolumeMuscle): TissueModel => ({
  fields: [undefined, undefined],
  muscles: [muscle],
  links: [],
});

/** The specimen's bones, with bone 1 moved along X. */
export function pulledPoses(distance: number): Poses {
  const poses = restPoses(2);
  poses[POSE_STRIDE] = distance;
  return poses;
}

const barLength = ({ positions }: Lattice): number =>
  positions.reduce((most, x, i) => (i % 3 === 0 ? Math.max(most, x) : most), 0);

/** The mean offset of a bar's far end from its rest place, metres. */
export function tipOffset({ lattice }: Pick<VolumeMuscle, 'lattice'>, offsets: Float32Array): Vec3 {
  const xs = lattice.positions.filter((_, i) => i % 3 === 0);
  const length = barLength(lattice);
  const tip = [...xs.keys()].filter((vertex) => xs[vertex] > length - 1e-6);
  const mean = (axis: number): number => tip.reduce((sum, vertex) => sum + offsets[3 * vertex + axis], 0) / tip.length;
  return [mean(0), mean(1), mean(2)];
}
