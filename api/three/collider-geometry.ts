import { BoxGeometry, type BufferGeometry, CapsuleGeometry, PlaneGeometry, SphereGeometry } from 'three';
import type { ColliderShape } from '../../components/collider.ts';

/** A plane has no end, and is drawn this wide, metres. */
const PLANE_WIDTH = 200;

/** A shape's surface in its own frame, in the triangles that bones collide with. */
export function colliderGeometry(shape: ColliderShape): BufferGeometry {
  if (shape.type === 'plane') return new PlaneGeometry(PLANE_WIDTH, PLANE_WIDTH).rotateX(-Math.PI / 2);
  const [x, y, z] = shape.size;
  if (shape.type === 'box') return new BoxGeometry(x, y, z);
  if (shape.type === 'sphere') return new SphereGeometry(x / 2, 48, 24);
  if (shape.type !== 'heightfield') return new CapsuleGeometry(x / 2, y - x, 12, 32);
  const { columns, heights } = shape;
  const field = new PlaneGeometry(x, z, columns - 1, heights.length / columns - 1).rotateX(-Math.PI / 2);
  for (const [i, height] of heights.entries()) field.attributes.position.setY(i, height);
  field.computeVertexNormals();
  return field;
}
