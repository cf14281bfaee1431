import { SKIN_RANGES } from '../../../api/limits.ts';
import { type Colour, FULL_STRAIN, muscleColour, strainColour } from '../../../api/palette.ts';
import type { Colouring } from '../../../api/three/colour-ramp.ts';
import { BACKEND_CHOICES, type BackendChoice } from '../../../engine/simulation/tissue/backend.ts';
import { QUALITIES, type Quality } from '../../../engine/simulation/tissue/quality.ts';
import { tissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { type DroppedFiles, listAnimations, showFileNames, watchFiles } from './dropped-files.ts';
import type { LoadedScene } from './loaded-scene.ts';
import { element } from './notices.ts';

/** Switches that take effect in the next frame. */
const SWITCHES = [
  'bones',
  'lines',
  'muscles',
  'skin',
  'strokes',
  'tets',
  'cages',
  'dynamics',
  'track',
  'profiler',
] as const;
const ABLATIONS = ['multigrid', 'collision', 'fibres'] as const;
const NEED_TISSUE = ['muscles', 'strokes', 'tets', 'cages', 'dynamics', 'compare', ...ABLATIONS];
/** The end of the slider. Beyond it a skin is a caricature. */
const MOST_GAIN = 4;

const KEYS: Record<Colouring, { labels: string[]; colourAt: (share: number) => Colour }> = {
  activation: { labels: ['0', '0.5', '1'], colourAt: muscleColour },
  strain: {
    labels: [`−${100 * FULL_STRAIN} %`, 'rest length', `+${100 * FULL_STRAIN} %`],
    colourAt: (share) => strainColour((2 * share - 1) * FULL_STRAIN),
  },
};

export type DisplayOptions = Record<(typeof SWITCHES)[number], boolean> & {
  colouring: Colouring;
  speed: number;
  gain: number;
};

/** What the user has chosen in place of the scene's own. A change of it starts the scene afresh. */
export interface LoadOptions {
  quality?: Quality;
  backend?: BackendChoice;
  /** Which of a dropped file's, if it has several. */
  animation?: string;
  fat?: number;
  compare: boolean;
  readonly files: DroppedFiles;
  readonly ablations: Partial<Record<(typeof ABLATIONS)[number], boolean>>;
}

/** The form of settings. */
export class Controls {
  readonly choices: LoadOptions = { compare: false, files: {}, ablations: {} };
  private readonly form = element<HTMLFormElement>('controls');
  private hadTissue = true;
  /** What the last scene asked of the skin, so that loading it again undoes nothing that the user has set. */
  private skinAsked = '';

  constructor(scenes: readonly string[], onChange: (name: string, restarts: boolean) => void) {
    for (const [name, options] of Object.entries({ scene: scenes, quality: QUALITIES, backend: BACKEND_CHOICES })) {
      this.field(name).append(...options.map((option) => new Option(option.split(/[\\/]/).at(-1), option)));
    }
    addEventListener('change', ({ target }) => {
      const { name } = target as HTMLInputElement;
      this.paintKey();
      onChange(name, this.choose(name));
    });
    watchFiles(async (slot, files) => {
      this.choices.files[slot] = files.length > 0 ? files : undefined;
      showFileNames(this.choices.files);
      if (slot === 'clip') this.offerAnimations(await listAnimations(files[0]));
      onChange(slot, true);
    });
    this.field('gain').oninput = () => onChange('gain', false);
    this.field('fat').max = `${SKIN_RANGES.fat.most}`;
    this.paintKey();
  }

  get scene(): string {
    return this.field('scene').value;
  }

  get display(): DisplayOptions {
    const switches = Object.fromEntries(SWITCHES.map((name) => [name, this.field(name).checked]));
    const [speed, gain] = ['speed', 'gain'].map((name) => Number(this.field(name).value));
    return { ...switches, colouring: this.field('colouring').value, speed, gain } as DisplayOptions;
  }

  /** Shows the settings that a scene has started with. */
  reflect({ scene, options, hasTissue, takesSkin }: LoadedScene): void {
    const settings = tissueSettings(scene.quality, scene.tissue.settings);
    this.field('quality').value = scene.quality;
    this.field('backend').value = scene.backend;
    for (const name of ABLATIONS) this.field(name).checked = settings[name];
    for (const name of NEED_TISSUE) this.field(name).disabled = !hasTissue;
    this.field('compare').disabled &&= !this.choices.compare;
    if (hasTissue !== this.hadTissue) this.field('lines').checked = !hasTissue;
    this.hadTissue = hasTissue;

    const { skin, character, gain, fat } = options;
    const asked = JSON.stringify([skin, character, gain]);
    if (asked !== this.skinAsked) {
      this.showSkin([skin, character, gain, fat].some((option) => option !== undefined));
      this.field('gain').max = `${Math.max(gain ?? 0, MOST_GAIN)}`;
      this.field('gain').value = `${gain ?? SKIN_RANGES.gain.usual}`;
    }
    this.skinAsked = asked;
    this.field('fat').value = `${fat ?? SKIN_RANGES.fat.usual}`;
    this.field('skin').disabled = !takesSkin;
    if (!takesSkin && this.field('skin').checked) this.showSkin(false);
  }

  /** The first is often a mere pose, so it starts with a walk if there is one. */
  private offerAnimations(names: readonly string[]): void {
    const menu = this.field('animation');
    menu.replaceChildren(...names.map((name) => new Option(name, name)));
    element('animations').hidden = names.length < 2;
    this.choices.animation = names.length < 2 ? undefined : (names.find((name) => /walk/i.test(name)) ?? names[0]);
    menu.value = this.choices.animation ?? '';
  }

  /** Skin takes the place of bones and muscles, until the user asks for those again. */
  private showSkin(shown: boolean): void {
    this.field('skin').checked = shown;
    for (const name of ['bones', 'muscles']) this.field(name).checked = !shown;
  }

  /** @returns Whether the field is one that a scene is loaded by. */
  private choose(name: string): boolean {
    const { value, checked } = this.field(name);
    const ablation = ABLATIONS.find((known) => known === name);
    if (name === 'skin') this.showSkin(checked);
    if (ablation) this.choices.ablations[ablation] = checked;
    else if (['quality', 'backend', 'animation'].includes(name)) Object.assign(this.choices, { [name]: value });
    else if (name === 'fat') this.choices.fat = Number(value);
    else if (name === 'compare') this.choices.compare = checked;
    else return name === 'scene';
    return true;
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
