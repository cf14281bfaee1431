import type { EmbeddedPoints, TetMesh } from '../core/geometry/lattice.ts';
import type { Body } from '../simulation/anatomy/body.ts';
import type * as tissue from '../simulation/tissue/model.ts';

const SKIN_INFLUENCES: typeof tissue.SKIN_INFLUENCES = 4;

/** Named conditions, and groups of them, that must all hold. */
interface Checks {
  readonly [name: string]: boolean | Checks | readonly Checks[];
}

/** Names the first array of the wrong length or index out of range. The kernels check neither. */
export function findFault(body: Body): string | undefined {
  const { rig, fields, boneSurfaces, muscles, links } = body;
  const boneCount = rig.bones.length;
  const tetsOf = (muscle: number) => muscles[muscle]?.lattice.fill.length ?? 0;
  const path = firstFailure({
    'bone count': fields.length === boneCount && boneSurfaces.length === boneCount,
    feet: allBelow(rig.feet, boneCount),
    bones: rig.bones.map(({ parent, rhythm, follows }, bone) => ({
      parent: parent < bone && (parent >= 0 || bone === 0),
      follows: parent >= 0 || Boolean(follows),
      rhythm: !rhythm || rhythm.bone < boneCount,
    })),
    fields: fields.map((field) => ({ size: !field || field.distances.length === field.size.reduce((a, b) => a * b) })),
    boneSurfaces: boneSurfaces.map(({ positions, triangles }) => ({
      triangles: areCells(triangles, 3, positions.length / 3),
    })),
    muscles: muscles.map((muscle) => muscleChecks(muscle, body)),
    links: links.map(({ muscles: pair, points, normals, stiffness }) => ({
      muscles: allBelow(pair, muscles.length),
      points: points.every((side, i) => areEmbedded(side, tetsOf(pair[i])) && 3 * side.tets.length === normals.length),
      stiffness: stiffness.length === normals.length,
    })),
  });
  return path && `${path.join('.')} does not fit the rest of the body`;
}

function muscleChecks(muscle: tissue.VolumeMuscle, { fields }: Body): Checks {
  const { lattice, skin, belly, pins, probes, surface } = muscle;
  const { cage } = lattice;
  const [tets, vertices] = [lattice.fill.length, lattice.positions.length / 3];
  const fits = (points: EmbeddedPoints, ...values: ArrayLike<number>[]) =>
    areEmbedded(points, tets) && haveLength(points.tets.length, ...values);
  return {
    lattice: tets > 0 && isMesh(lattice) && lattice.tets.length === 4 * tets,
    cage: isMesh(cage) && cage.parents.length === tets && allBelow(cage.parents, cage.tets.length / 4),
    fibres: muscle.fibres.length === 3 * tets,
    tendon: muscle.tendon.length === tets,
    skin: haveLength(SKIN_INFLUENCES * vertices, skin.bones, skin.weights) && allBelow(skin.bones, fields.length),
    belly: haveLength(vertices, belly.across, belly.along),
    pins: fits(pins, pins.bones, pins.stiffness) && allBelow(pins.bones, fields.length),
    probes: fits(probes, probes.areas),
    obstacles: muscle.obstacles.every((bone) => fields[bone] !== undefined),
    surface: fits(surface, surface.tendon) && areCells(surface.triangles, 3, surface.tets.length),
  };
}

const allBelow = (indices: Uint8Array | Uint32Array | readonly number[], count: number): boolean =>
  indices.every((index) => index < count);

const haveLength = (length: number, ...arrays: ArrayLike<number>[]): boolean =>
  arrays.every((array) => array.length === length);

const areCells = (cells: Uint32Array, corners: number, vertexCount: number): boolean =>
  Number.isInteger(vertexCount) && cells.length % corners === 0 && allBelow(cells, vertexCount);

const isMesh = ({ positions, tets }: TetMesh): boolean => areCells(tets, 4, positions.length / 3);

const areEmbedded = ({ tets, weights }: EmbeddedPoints, tetCount: number): boolean =>
  weights.length === 4 * tets.length && allBelow(tets, tetCount);

function firstFailure(checks: Checks[string]): string[] | undefined {
  if (typeof checks === 'boolean') return checks ? undefined : [];
  for (const [name, check] of Object.entries(checks)) {
    const path = firstFailure(check);
    if (path) return [name, ...path];
  }
  return undefined;
}
