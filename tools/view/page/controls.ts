import { SKIN_RANGES } from '../../../api/limits.ts';
import { type Colour, FULL_STRAIN, muscleColour, strainColour } from '../../../api/palette.ts';
import type { Colouring } from '../../../api/three/colour-ramp.ts';
import { BACKEND_CHOICES } from '../../../engine/simulation/tissue/backend.ts';
import { TIERS, type Tier } from '../../../engine/simulation/tissue/quality.ts';
import { tissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { listAnimations, showFileNames, watchFiles } from './dropped-files.ts';
import type { LoadedScene } from './loaded-scene.ts';
import { element } from './notices.ts';
import { ABLATIONS, type DisplayOptions, type LoadOptions, NUMBERS, SKIN_SLIDERS, SWITCHES } from './options.ts';

const SOLVER_LAYERS = ['muscles', 'strokes', 'tets', 'cages'];
const NEED_TISSUE = ['dynamics', 'compare'];
/** The end of the slider. Beyond it a skin is a caricature. */
const MOST_GAIN = 4;

const KEYS: Record<Colouring, { labels: string[]; colourAt: (share: number) => Colour }> = {
  activation: { labels: ['0', '0.5', '1'], colourAt: muscleColour },
  strain: {
    labels: [`−${100 * FULL_STRAIN} %`, 'rest length', `+${100 * FULL_STRAIN} %`],
    colourAt: (share) => strainColour((2 * share - 1) * FULL_STRAIN),
  },
};

interface Listeners {
  /** A setting that shows in the next frame has changed. */
  redraw(name: string): void;
  load(change: Partial<LoadOptions>): void;
}

const NO_CLIP = { clip: undefined, animations: undefined, animation: undefined };

/** The form of settings. */
export class Controls {
  private readonly form = element<HTMLFormElement>('controls');
  private hadTissue = true;
  /** What the last scene asked of the skin, so that loading it again undoes nothing that the user has set. */
  private skinAsked = '';

  constructor(scenes: readonly string[], { redraw, load }: Listeners) {
    for (const [name, options] of Object.entries({ scene: scenes, quality: TIERS, backend: BACKEND_CHOICES })) {
      this.field(name).append(...options.map((option) => new Option(option.split(/[\\/]/).at(-1), option)));
    }
    addEventListener('change', ({ target }) => {
      const { name } = target as HTMLInputElement;
      this.paintKey();
      if (name === 'skin') this.showSkin(this.field(name).checked);
      const change = this.changeOf(name);
      if (change) load(change);
      else redraw(name);
    });
    watchFiles(async (slot, files) => {
      const chosen = files.length > 0 ? files : undefined;
      load(
        slot === 'clip' ? { clip: chosen, ...chooseAnimation(await listAnimations(files[0])) } : { character: chosen },
      );
    });
    for (const name of SKIN_SLIDERS) this.field(name).oninput = () => redraw(name);
    this.field('jiggle').max = `${SKIN_RANGES.jiggle.most}`;
    this.field('fat').max = `${SKIN_RANGES.fat.most}`;
    this.paintKey();
  }

  get display(): DisplayOptions {
    const switches = Object.fromEntries(SWITCHES.map((name) => [name, this.field(name).checked]));
    const numbers = Object.fromEntries(NUMBERS.map((name) => [name, Number(this.field(name).value)]));
    return { ...switches, ...numbers, colouring: this.field('colouring').value } as DisplayOptions;
  }

  get quality(): Tier {
    return this.field('quality').value as Tier;
  }

  /** Shows what was asked for: before it loads, and again once a change has been refused. */
  showLoadOptions(options: LoadOptions): void {
    const { scene, backend, animations = [], animation = '', compare = false } = options;
    showFileNames(options);
    this.field('scene').value = scene;
    this.field('compare').checked = compare;
    if (backend) this.field('backend').value = backend;
    this.field('animation').replaceChildren(...animations.map((name) => new Option(name, name)));
    this.field('animation').value = animation;
    element('animations').hidden = animations.length === 0;
  }

  /** Shows the settings that a scene has started with. */
  reflect({ scene, options, hasTissue, isLearned, takesSkin, compares }: LoadedScene): void {
    const settings = tissueSettings(scene.quality === 'learned' ? 'low' : scene.quality, scene.tissue.settings);
    this.field('quality').value = scene.quality;
    this.field('backend').value = scene.backend;
    for (const name of ABLATIONS) this.field(name).checked = settings[name];
    for (const name of [...SOLVER_LAYERS, ...ABLATIONS]) this.field(name).disabled = !hasTissue || isLearned;
    if (isLearned) for (const name of SOLVER_LAYERS) this.field(name).checked = false;
    for (const name of NEED_TISSUE) this.field(name).disabled = !hasTissue;
    this.field('assisted').checked = scene.characters[0].description.skeleton === 'assisted';
    this.field('compare').disabled &&= !compares;
    if (hasTissue !== this.hadTissue) this.field('lines').checked = !hasTissue;
    this.hadTissue = hasTissue;

    const { skin, character, gain, jiggle, fat } = options;
    const asked = JSON.stringify([skin, character, gain, jiggle, isLearned]);
    if (asked !== this.skinAsked) {
      this.showSkin(isLearned || [skin, character, gain, jiggle, fat].some((option) => option !== undefined));
      this.field('gain').max = `${Math.max(gain ?? 0, MOST_GAIN)}`;
      this.field('gain').value = `${gain ?? SKIN_RANGES.gain.usual}`;
      this.field('jiggle').value = `${jiggle ?? SKIN_RANGES.jiggle.usual}`;
    }
    this.skinAsked = asked;
    this.field('fat').value = `${fat ?? SKIN_RANGES.fat.usual}`;
    this.field('skin').disabled = !takesSkin;
    if (!takesSkin && this.field('skin').checked) this.showSkin(false);
  }

  /** Skin takes the place of bones and muscles, until the user asks for those again. */
  private showSkin(shown: boolean): void {
    this.field('skin').checked = shown;
    for (const name of ['bones', 'muscles']) this.field(name).checked = !shown && !this.field(name).disabled;
  }

  /** Undefined unless the field is one that a scene is loaded by. */
  private changeOf(name: string): Partial<LoadOptions> | undefined {
    const { value, checked } = this.field(name);
    // A dropped clip belongs to the scene that it was dropped on.
    if (name === 'scene') return { scene: value, ...NO_CLIP };
    if (name === 'fat') return { fat: Number(value) };
    if (['quality', 'backend', 'animation'].includes(name)) return { [name]: value };
    return ['assisted', 'compare', ...ABLATIONS].includes(name) ? { [name]: checked } : undefined;
  }

  private paintKey(): void {
    const { labels, colourAt } = KEYS[this.display.colouring];
    const stops = Array.from({ length: 21 }, (_, stop) => `color(srgb ${colourAt(stop / 20).join(' ')})`);
    const key = element('key');
    key.style.backgroundImage = `linear-gradient(to right, ${stops})`;
    for (const [i, label] of labels.entries()) key.children[i].textContent = label;
  }

  private field(name: string): HTMLInputElement {
    return this.form.elements.namedItem(name) as HTMLInputElement;
  }
}

/** The first is often a mere pose, so it starts with a walk if there is one. */
function chooseAnimation(names: readonly string[]): Pick<LoadOptions, 'animations' | 'animation'> {
  const animations = names.length < 2 ? [] : names;
  return { animations, animation: animations.find((name) => /walk/i.test(name)) ?? animations[0] };
}
