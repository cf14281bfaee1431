import { SOLID_COLOUR, WATER_COLOUR } from '../../api/palette.ts';
import { colliderGeometry } from '../../api/three/collider-geometry.ts';
import { inOrder, isDefaultFloor, type Level } from '../../engine/simulation/level/level.ts';
import { posedMesh } from './body.ts';
import { meshOf } from './figure.ts';
import type { PictureMesh } from './render.ts';

/** Every collider but the default floor, which is a view's `floor`. */
export function levelMeshes(level: Level): PictureMesh[] {
  const { shape, pose, water } = level.Collider;
  return inOrder(level)
    .filter((collider) => !isDefaultFloor(level, collider))
    .map((collider) => {
      const mesh = meshOf(colliderGeometry(shape[collider]), water[collider] ? WATER_COLOUR : SOLID_COLOUR);
      return posedMesh({ ...mesh, clear: water[collider] }, pose[collider], 0);
    });
}
