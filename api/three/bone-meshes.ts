import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Group,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  SRGBColorSpace,
} from 'three';
import { POSE_STRIDE } from '../../engine/core/geometry/poses.ts';
import type { FigureBone } from '../../engine/simulation/skeleton/figure.ts';
import type { Character } from '../character.ts';
import type { CharacterMesh } from '../character-mesh.ts';
import { BONE_COLOUR } from '../palette.ts';

/** Of their real thickness, so that the lines show. */
const BOX_SHARE = 0.6;

/** A rigid mesh for each bone of a character's anatomy or, where it has none, of its figure. */
export class BoneMeshes extends Group {
  declare children: Mesh[];
  private readonly material = new MeshStandardMaterial({ roughness: 0.6 });
  private readonly poses: Float64Array;

  constructor({ mesh, figure, poses }: Pick<Character, 'mesh' | 'figure' | 'poses'>) {
    super();
    this.poses = mesh?.bonePoses ?? poses;
    this.material.color.setRGB(...BONE_COLOUR, SRGBColorSpace);
    for (const bone of mesh?.bones ?? figure.bones) {
      const part = new Mesh('box' in bone ? boxOf(bone) : surfaceOf(bone), this.material);
      part.name = bone.name;
      part.castShadow = part.receiveShadow = true;
      this.add(part);
    }
  }

  update(): void {
    for (const [bone, part] of this.children.entries()) {
      part.position.fromArray(this.poses, bone * POSE_STRIDE);
      part.quaternion.fromArray(this.poses, bone * POSE_STRIDE + 3);
    }
  }

  override dispose(): void {
    for (const part of this.children) {
      part.geometry.dispose();
      part.dispose();
    }
    this.material.dispose();
    super.dispose();
  }
}

function surfaceOf({ positions, triangles }: CharacterMesh['bones'][number]): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(triangles, 1));
  geometry.setAttribute('position', new BufferAttribute(positions, 3)).computeVertexNormals();
  return geometry;
}

function boxOf({ box: { size, centre, rotation }, contact }: FigureBone): BufferGeometry {
  const edges = size.map((edge) => (contact || edge === Math.max(...size) ? edge : BOX_SHARE * edge));
  return new BoxGeometry(...edges).applyQuaternion(new Quaternion(...rotation)).translate(...centre);
}
