import type { Colouring } from '../../../api/three/colour-ramp.ts';
import type { BackendChoice } from '../../../engine/simulation/tissue/backend.ts';
import type { Tier } from '../../../engine/simulation/tissue/quality.ts';
import type { DroppedFiles } from './dropped-files.ts';

/** Switches that take effect in the next frame. */
export const SWITCHES = [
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
export const SKIN_SLIDERS = ['gain', 'jiggle', 'shading'] as const;
export const NUMBERS = ['speed', ...SKIN_SLIDERS] as const;
export const ABLATIONS = ['multigrid', 'collision', 'fibres'] as const;

export type DisplayOptions = Record<(typeof SWITCHES)[number], boolean> &
  Record<(typeof NUMBERS)[number], number> & { colouring: Colouring };

/** The scene, and what the user has chosen in place of its own settings. A change of it starts the scene afresh. */
export interface LoadOptions extends DroppedFiles, Partial<Record<(typeof ABLATIONS)[number], boolean>> {
  readonly scene: string;
  readonly quality?: Tier;
  readonly backend?: BackendChoice;
  /** The names of the dropped clip's animations if it has several, and the one to play. */
  readonly animations?: readonly string[];
  readonly animation?: string;
  readonly fat?: number;
  /** Whether its characters have physics and an assist, so that a drag shoves them. */
  readonly assisted?: boolean;
  readonly compare?: boolean;
}
