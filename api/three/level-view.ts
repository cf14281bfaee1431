import { Color, DoubleSide, Group, Mesh, MeshStandardMaterial, SRGBColorSpace } from 'three';
import type { ColliderShape } from '../../components/collider.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { poseAfter } from '../../engine/simulation/level/colliders.ts';
import { isDefaultFloor } from '../../engine/simulation/level/level.ts';
import { type Colour, SOLID_COLOUR, WATER_COLOUR } from '../palette.ts';
import type { Runtime } from '../runtime.ts';
import { colliderGeometry } from './collider-geometry.ts';

const colourOf = (colour: Colour) => new Color().setRGB(...colour, SRGBColorSpace);
const pose = new Float64Array(7);

/** Draws a runtime's colliders, all but the default floor. It keeps itself up to date. */
export class LevelView extends Group {
  readonly solid = new MeshStandardMaterial({ color: colourOf(SOLID_COLOUR), roughness: 0.9 });
  readonly water = new MeshStandardMaterial({
    color: colourOf(WATER_COLOUR),
    roughness: 0.2,
    transparent: true,
    opacity: 0.35,
    depthWrite: false,
    side: DoubleSide,
  });
  private meshes = new Map<ColliderShape, Mesh>();

  constructor(private readonly runtime: Pick<Runtime, 'world' | 'colliders'>) {
    super();
  }

  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) this.update();
    super.updateMatrixWorld(force);
  }

  /** The renderer calls this before each frame. */
  update(): void {
    const { components, blend } = this.runtime.world;
    const { Collider } = components;
    const gone = this.meshes;
    this.meshes = new Map();
    for (const { entity, shape, name } of this.runtime.colliders) {
      if (isDefaultFloor(components, entity)) continue;
      const mesh = gone.get(shape) ?? this.createMesh(shape, name);
      gone.delete(shape);
      this.meshes.set(shape, mesh);
      // It is drawn between the last two ticks, as characters are.
      poseAfter(Collider.pose[entity], Collider.velocity[entity], (blend - 1) * TICK_SECONDS, pose);
      mesh.position.fromArray(pose);
      mesh.quaternion.fromArray(pose, 3);
      mesh.material = Collider.water[entity] ? this.water : this.solid;
      mesh.castShadow = !Collider.water[entity] && shape.type !== 'plane';
    }
    for (const mesh of gone.values()) mesh.removeFromParent().geometry.dispose();
  }

  /** Frees its geometries and materials, and leaves its parent. */
  override dispose(): void {
    for (const { geometry } of this.meshes.values()) geometry.dispose();
    this.meshes.clear();
    this.solid.dispose();
    this.water.dispose();
    this.clear().removeFromParent();
    super.dispose();
  }

  private createMesh(shape: ColliderShape, name: string): Mesh {
    const mesh = new Mesh(colliderGeometry(shape), this.solid);
    mesh.name = name;
    mesh.receiveShadow = true;
    this.add(mesh);
    return mesh;
  }
}
