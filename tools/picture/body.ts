import { BONE_COLOUR, muscleColours } from '../../api/palette.ts';
import { type Poses, posePoint } from '../../engine/core/geometry/poses.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { surfaceOf } from '../../engine/simulation/tissue/measure.ts';
import type { PackedTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import type { TissueShape } from '../../engine/simulation/tissue/tissue.ts';
import type { PictureMesh } from './render.ts';

/** A body's bones, and its muscles coloured by activation. */
export function bodyMeshes(
  body: Body,
  packed: PackedTissue,
  shape: TissueShape,
  poses: Poses,
  activations: ArrayLike<number>,
): PictureMesh[] {
  const bones = body.boneSurfaces.map((surface, bone) => posedMesh({ ...surface, colours: BONE_COLOUR }, poses, bone));
  const muscles = body.muscles.map(({ surface }, muscle) => ({
    positions: surfaceOf(packed, muscle, shape),
    triangles: surface.triangles,
    colours: muscleColours(activations[muscle], surface.tendon),
  }));
  return [...bones, ...muscles];
}

/** A rigid mesh, carried by a bone. */
export function posedMesh(mesh: PictureMesh, poses: Poses, bone: number): PictureMesh {
  const positions = new Float32Array(mesh.positions);
  for (let i = 0; i < positions.length; i += 3) {
    const point = positions.subarray(i, i + 3);
    posePoint(poses, bone, point, point);
  }
  return { ...mesh, positions };
}
