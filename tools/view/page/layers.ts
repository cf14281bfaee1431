import { type Box3, Group, type Material, type Ray, Raycaster, type Vector3 } from 'three/webgpu';
import type { Character, World } from '../../../api/index.ts';
import { CharacterView, SkinView, type SkinViewOptions } from '../../../api/three/index.ts';
import { FittedAnatomy } from './fitted-anatomy.ts';
import { FittedView } from './fitted-view.ts';
import type { DisplayOptions } from './options.ts';

/** How a skin is drawn while there is anything to see beneath it. */
const GHOST = { transparent: true, opacity: 0.25, depthWrite: false };
const INNER_LAYERS = ['bones', 'lines', 'muscles', 'strokes', 'tets', 'cages'] as const;

/** What each material was before it became a ghost. */
const solids = new WeakMap<Material, typeof GHOST>();

/** One character's bones, lines, muscles and skin. */
export class Layers extends Group {
  private readonly anatomy: CharacterView;
  private skin: SkinView | undefined;
  private fittedView: FittedView | undefined;

  constructor(
    private readonly world: World,
    readonly character: Character,
  ) {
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

  /** The anatomy inside the user's character, while that is what is drawn. */
  get fitted(): FittedAnatomy | undefined {
    return this.fittedView?.visible ? this.fittedView.anatomy : undefined;
  }

  /** Where a ray first meets the skin, if that is shown. */
  hitSkin(ray: Ray): Vector3 | undefined {
    if (!this.skin?.visible) return undefined;
    // three.js keeps the bounds of whichever pose it first saw.
    for (const mesh of this.skin.meshes) Object.assign(mesh, { boundingBox: null, boundingSphere: null });
    return new Raycaster(ray.origin, ray.direction).intersectObjects([...this.skin.meshes], false)[0]?.point;
  }

  /** The muscles where they lie under the skin, which a frame does not work out unless they are shown. */
  async anatomyUnderSkin(): Promise<Pick<Character, 'mesh'>> {
    this.character.drawn = true;
    const fitted = this.fit()?.anatomy;
    await fitted?.update();
    return fitted ?? this.character;
  }

  /** @param isStill Whether time stands, so that a skin has to be asked to catch up. */
  async update(display: DisplayOptions, highlighted: string | undefined, isStill: boolean): Promise<void> {
    const { anatomy, skin: view } = this;
    const showsInside = INNER_LAYERS.some((layer) => display[layer]);
    const fitted = display.skin && showsInside ? this.fit() : undefined;
    for (const layer of ['bones', 'lines', 'muscles'] as const) anatomy[layer].visible = display[layer];
    Object.assign(anatomy, { colouring: display.colouring, highlighted, visible: !fitted });
    if (this.fittedView) this.fittedView.visible = fitted !== undefined;
    this.character.drawn = showsInside;
    if (!view) return;
    const wasHidden = !view.visible;
    view.visible = view.skin.drawn = display.skin;
    Object.assign(view.skin, { gain: display.gain, jiggle: display.jiggle });
    view.shading = display.shading;
    for (const mesh of view.meshes) {
      mesh.castShadow = !showsInside;
      for (const material of [mesh.material].flat()) setGhost(material, showsInside);
    }
    await Promise.all([
      fitted?.update(display, highlighted),
      display.skin && (isStill || wasHidden) && view.skin.refresh(),
    ]);
  }

  /** The other pane's layers need no work. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.visible) super.updateMatrixWorld(force);
  }

  override dispose(): void {
    this.anatomy.dispose();
    this.skin?.dispose();
    this.fittedView?.dispose();
    super.dispose();
  }

  /** It takes a second or two, so it waits until it is needed. The built-in skin needs none. */
  private fit(): FittedView | undefined {
    const skin = this.skin?.skin;
    if (skin && !skin.boundModel.isBuiltIn && this.character.mesh && !this.fittedView) {
      this.fittedView = new FittedView(new FittedAnatomy(this.world, this.character, skin));
      this.fittedView.visible = false;
      this.add(this.fittedView);
    }
    return this.fittedView;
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
