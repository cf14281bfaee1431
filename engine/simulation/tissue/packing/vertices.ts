import { vec3d } from 'wgpu-matrix';
import * as L from '../../../../shaders/layout.ts';
import type { MuscleInPacking } from './blocks.ts';
import type { Prolongation } from './cage.ts';
import type { WordBuffer } from './words.ts';

/** Writes a muscle's part of the vertex arrays that the header points to. */
export function packVertices(
  out: WordBuffer,
  { muscle, material, shape, firstVertex }: MuscleInPacking,
  cage?: Prolongation,
): void {
  const { lattice, skin, belly } = muscle;
  const array = (name: number): number => out.word(0, name) + firstVertex;
  out.setFloats(array(L.SKIN_WEIGHTS), skin.weights);
  if (cage) out.setFloats(array(L.CAGE_WEIGHTS), cage.weights);

  const fibres = new Float64Array(lattice.positions.length);
  for (let i = 0; i < lattice.tets.length; i++) {
    for (let axis = 0; axis < 3; axis++) fibres[3 * lattice.tets[i] + axis] += muscle.fibres[3 * (i >> 2) + axis];
  }
  for (const [vertex, inverseMass] of material.inverseMasses.entries()) {
    const pull = (stiffness: number): number => Math.min(material.hSquared * stiffness * inverseMass, MAX_PULL);
    out.setFloats(array(L.RESTS) + vertex, [...lattice.positions.subarray(3 * vertex, 3 * vertex + 3), inverseMass]);
    out.setFloats(array(L.REST_FIBRES) + vertex, vec3d.normalize(fibres.subarray(3 * vertex, 3 * vertex + 3)));
    out.setFloats(array(L.BELLY_PULLS) + vertex, [pull(belly.across[vertex]), pull(belly.along[vertex])]);
    out.setPacked(array(L.REST_FIBRES) + vertex, 3, skin.bones.subarray(4 * vertex, 4 * vertex + 4));
    if (shape) {
      const tautness = pull(belly.across[vertex] + shape.tautness[vertex]) - pull(belly.across[vertex]);
      const [rise, swell] = [shape.rises, shape.swells].map((field) => field.subarray(3 * vertex, 3 * vertex + 3));
      out.setFloats(array(L.BELLY_RISES) + vertex, [...rise, tautness]);
      out.setFloats(array(L.BELLY_SWELLS) + vertex, [...swell, shape.path.stations[vertex]]);
    }
    if (cage)
      out.setPacked(array(L.BELLY_PULLS) + vertex, L.CAGE_CORNERS, cage.corners.subarray(4 * vertex, 4 * vertex + 4));
  }
}

/** Belly springs act first, on the prediction itself, so their plain force is exact until it would overshoot. */
const MAX_PULL = 1;
