import { vec3d } from 'wgpu-matrix';
import { placePoints, tetVolume } from '../../../core/geometry/tets.ts';
import { areaNormal } from '../../../core/geometry/triangles.ts';
import { sum } from '../../../core/math.ts';
import { SKIN_INFLUENCES, type VolumeMuscle } from '../model.ts';

/** A small piece of a muscle's surface. A lattice only covers its muscle, but patches follow its shape, at any quality. */
export interface Patch {
  /** m². */
  area: number;
  /** The part of the muscle's volume that lies under it, m³. */
  volume: number;
  /** The share of it that is tendon. */
  tendon: number;
  readonly centre: Float64Array;
  readonly fibre: Float64Array;
  /** Σ area × n nᵀ, 3 × 3, on which a sheet's two faces agree. */
  readonly facing: Float64Array;
  /** Its skin weight for each bone. */
  readonly bones: number[];
}

export interface PatchedMuscle {
  readonly muscle: VolumeMuscle;
  /** The cube root of its volume, m. */
  readonly size: number;
  /** The filled volume that each lattice vertex stands for, m³. */
  readonly vertexVolumes: Float64Array;
  readonly patches: readonly Patch[];
}

/** A patch's side, over the muscle's size. */
const PATCH_SIDE = 0.4;
/** Cells along each side of the grid that gathers patches. */
const GRID = 1024;

export function patchMuscle(muscle: VolumeMuscle, boneCount: number): PatchedMuscle {
  const { lattice, surface, fibres, tendon, skin } = muscle;
  const volumes = lattice.fill.map((fill, tet) => fill * tetVolume(lattice.positions, lattice.tets, tet));
  const vertexVolumes = new Float64Array(lattice.positions.length / 3);
  for (let i = 0; i < lattice.tets.length; i++) vertexVolumes[lattice.tets[i]] += volumes[i >> 2] / 4;
  const size = Math.cbrt(sum(volumes));
  const positions = placePoints(surface, lattice.tets, lattice.positions);

  const cells = new Map<number, Patch>();
  const patchOf = Array.from(surface.tets, (_, point) => {
    let cell = 0;
    for (let i = 0; i < 3; i++)
      cell = GRID * cell + (Math.floor(positions[3 * point + i] / (PATCH_SIDE * size)) & (GRID - 1));
    const patch = cells.get(cell) ?? emptyPatch(boneCount);
    cells.set(cell, patch);
    return patch;
  });

  const areas = new Float64Array(patchOf.length);
  const tetAreas = new Float64Array(volumes.length);
  const mesh = { positions, triangles: surface.triangles };
  const normal = vec3d.create();
  for (let corner = 0; corner < mesh.triangles.length; corner += 3) {
    const area = areaNormal(mesh, corner / 3, normal);
    const { facing } = patchOf[mesh.triangles[corner]];
    for (let i = 0; i < 3; i++) {
      areas[mesh.triangles[corner + i]] += area / 3;
      tetAreas[surface.tets[mesh.triangles[corner + i]]] += area / 3;
      for (let j = 0; j < 3 && area > 0; j++) facing[3 * i + j] += (normal[i] * normal[j]) / area;
    }
  }

  for (let point = 0; point < areas.length; point++) {
    const patch = patchOf[point];
    const area = areas[point];
    const tet = surface.tets[point];
    if (area === 0) continue;
    patch.area += area;
    patch.volume += (volumes[tet] * area) / tetAreas[tet];
    patch.tendon += area * tendon[tet];
    for (let i = 0; i < 3; i++) {
      patch.centre[i] += area * positions[3 * point + i];
      patch.fibre[i] += area * fibres[3 * tet + i];
    }
    for (let corner = 0; corner < 4; corner++) {
      const share = area * surface.weights[4 * point + corner];
      const first = SKIN_INFLUENCES * lattice.tets[4 * tet + corner];
      for (let i = first; i < first + SKIN_INFLUENCES; i++) patch.bones[skin.bones[i]] += share * skin.weights[i];
    }
  }
  const patches = [...cells.values()].filter(({ area }) => area > 0);
  for (const patch of patches) {
    patch.tendon /= patch.area;
    vec3d.divScalar(patch.centre, patch.area, patch.centre);
    vec3d.normalize(vec3d.divScalar(patch.fibre, patch.area, patch.fibre), patch.fibre);
    for (let bone = 0; bone < boneCount; bone++) patch.bones[bone] /= patch.area;
  }
  return { muscle, size, vertexVolumes, patches };
}

const emptyPatch = (boneCount: number): Patch => ({
  area: 0,
  volume: 0,
  tendon: 0,
  centre: vec3d.create(),
  fibre: vec3d.create(),
  facing: new Float64Array(9),
  bones: new Array<number>(boneCount).fill(0),
});

/** Visits the patches that a Gaussian about `place` reaches, with its weight. The nearest weighs 1, however far it is. */
export function forEachNear(
  patches: readonly Patch[],
  place: Float64Array,
  sigma: number,
  visit: (patch: number, weight: number) => void,
): void {
  let nearest = Infinity;
  for (let i = 0; i < patches.length; i++) nearest = Math.min(nearest, squaredDistance(patches[i].centre, place));
  for (let i = 0; i < patches.length; i++) {
    const exponent = (nearest - squaredDistance(patches[i].centre, place)) / (2 * sigma * sigma);
    if (exponent > -5) visit(i, Math.exp(exponent));
  }
}

function squaredDistance(a: Float64Array, b: Float64Array): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return x * x + y * y + z * z;
}
