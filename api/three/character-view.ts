import { Group, type Object3D } from 'three';
import type { Character } from '../character.ts';
import type { CharacterMesh } from '../character-mesh.ts';
import { BoneMeshes } from './bone-meshes.ts';
import type { Colouring } from './colour-ramp.ts';
import { LineRods } from './line-rods.ts';
import { MuscleMesh } from './muscle-mesh.ts';

/**
 * A character in a three.js scene. It keeps itself up to date whenever the scene is rendered.
 * Leave it at the origin: its parts are placed in the runtime's world space.
 */
export class CharacterView extends Group {
  /** Each can be hidden with `visible`. Without tissue, the bones are the figure's boxes and the lines start visible. */
  readonly bones: Object3D = new Group();
  readonly lines: Object3D = new Group();
  readonly muscles: Object3D = new Group();
  colouring: Colouring = 'activation';
  /** The name of one of `character.mesh.muscles`, which is then drawn in a colour of its own. */
  highlighted: string | undefined;
  private readonly rods: LineRods;
  private parts: { source: CharacterMesh | undefined; bones: BoneMeshes; muscles: MuscleMesh | undefined } | undefined;

  constructor(readonly character: Character) {
    super();
    this.name = character.name;
    character.drawn = true;
    this.rods = new LineRods(character);
    this.lines.add(this.rods).visible = !character.mesh;
    this.add(this.bones, this.lines, this.muscles);
    this.rebuild();
  }

  /** A renderer calls this before each frame. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.character.alive) this.update();
    else this.release();
    super.updateMatrixWorld(force);
  }

  /** Frees its geometry and textures, and takes it out of its scene. The character lives on. */
  override dispose(): void {
    if (this.parts && this.character.alive) this.character.drawn = false;
    this.release();
    this.removeFromParent();
    super.dispose();
  }

  private update(): void {
    if (!this.parts || !this.visible) return;
    if (this.parts.source !== this.character.mesh) this.rebuild();
    if (this.bones.visible) this.parts.bones.update();
    if (this.lines.visible) this.rods.update();
    if (this.muscles.visible) this.parts.muscles?.update(this.colouring, this.highlighted);
  }

  private rebuild(): void {
    const source = this.character.mesh;
    this.dropParts();
    this.parts = { source, bones: new BoneMeshes(this.character), muscles: source && new MuscleMesh(source) };
    this.bones.add(this.parts.bones);
    if (this.parts.muscles) this.muscles.add(this.parts.muscles);
  }

  private release(): void {
    if (!this.parts) return;
    this.dropParts();
    this.rods.removeFromParent().dispose();
  }

  private dropParts(): void {
    this.parts?.bones.removeFromParent().dispose();
    this.parts?.muscles?.removeFromParent().dispose();
    this.parts = undefined;
  }
}
