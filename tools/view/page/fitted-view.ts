import { Group } from 'three/webgpu';
import { BoneMeshes } from '../../../api/three/bone-meshes.ts';
import { LineRods } from '../../../api/three/line-rods.ts';
import { MuscleMesh } from '../../../api/three/muscle-mesh.ts';
import type { FittedAnatomy } from './fitted-anatomy.ts';
import type { DisplayOptions } from './options.ts';

/** Draws a fitted anatomy, as a `CharacterView` does a character's own. */
export class FittedView extends Group {
  private readonly bones: BoneMeshes;
  private readonly lines: LineRods;
  private readonly muscles: MuscleMesh;

  constructor(readonly anatomy: FittedAnatomy) {
    super();
    this.bones = new BoneMeshes(anatomy);
    this.lines = new LineRods(anatomy);
    this.muscles = new MuscleMesh(anatomy.mesh);
    this.add(this.bones, this.lines, this.muscles);
  }

  async update(display: DisplayOptions, highlighted: string | undefined): Promise<void> {
    await this.anatomy.update();
    for (const layer of ['bones', 'lines', 'muscles'] as const) this[layer].visible = display[layer];
    if (display.bones) this.bones.update();
    if (display.lines) this.lines.update();
    if (display.muscles) this.muscles.update(display.colouring, highlighted);
  }

  override dispose(): void {
    for (const part of [this.bones, this.lines, this.muscles]) part.dispose();
    super.dispose();
  }
}
