import { type Box3, Group, type Material } from 'three/webgpu';
import type { Character } from '../../../api/index.ts';
import { CharacterView, SkinView, type SkinViewOptions } from '../../../api/three/index.ts';
import type { DisplayOptions } from './controls.ts';

/** How a skin is drawn while there is anything to see beneath it. */
const GHOST = { transparent: true, opacity: 0.25, depthWrite: false };
const INNER_LAYERS = ['bones', 'lines', 'muscles', 'strokes', 'tets', 'cages'] as const;

/** What each material was before it became a ghost. */
const solids = new WeakMap<Material, typeof GHOST>();

/** One character's bones, lines, muscles and skin. */
export class Layers extends Group {
  private readonly anatomy: CharacterView;
  private skin: SkinView | undefined;

  constructor(readonly character: Character) {
    super();
    this.anatomy = new CharacterView(character);
    this.add(this.anatomy);
  }

  async addSkin(options: SkinViewOptions): Promise<void> {
    this.skin = await SkinView.create(this.character, options);
    this.add(this.skin);
  }

  /** A user's character may be of any shape. */
  includeSkin(bounds: Box3): void {
    this.skin?.updateMatrixWorld();
    for (const mesh of this.skin?.meshes ?? []) bounds.expandByObject(mesh);
  }

  /** @param isStill Whether time stands, so that a skin has to be asked to catch up. */
  async update(display: DisplayOptions, highlighted: string | undefined, isStill: boolean): Promise<void> {
    const { anatomy, skin: view } = this;
    const showsInside = INNER_LAYERS.some((layer) => display[layer]);
    for (const layer of ['bones', 'lines', 'muscles'] as const) anatomy[layer].visible = display[layer];
    Object.assign(anatomy, { colouring: display.colouring, highlighted });
    this.character.drawn = showsInside;
    if (!view) return;
    const wasHidden = !view.visible;
    view.visible = view.skin.drawn = display.skin;
    view.skin.gain = display.gain;
    for (const mesh of view.meshes) {
      mesh.castShadow = !showsInside;
      for (const material of [mesh.material].flat()) setGhost(material, showsInside);
    }
    if (display.skin && (isStill || wasHidden)) await view.skin.refresh();
  }

  /** The other pane's layers need no work. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) super.updateMatrixWorld(force);
  }

  override dispose(): void {
    this.anatomy.dispose();
    this.skin?.dispose();
    super.dispose();
  }
}

function setGhost(material: Material, isGhost: boolean): void {
  const solid = solids.get(material);
  if (isGhost === (solid !== undefined)) return;
  const { transparent, opacity, depthWrite } = material;
  if (isGhost) solids.set(material, { transparent, opacity, depthWrite });
  else solids.delete(material);
  Object.assign(material, solid ?? GHOST, { needsUpdate: true });
}
