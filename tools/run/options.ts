import type { SceneOptions } from '../cli/scene-options.ts';

export const OUTPUTS = ['motion', 'activations', 'sto', 'tets', 'picture'] as const;

export type Output = (typeof OUTPUTS)[number];

export interface RunOptions extends SceneOptions {
  readonly out?: string;
  readonly every?: number;
  readonly save?: readonly Output[];
}

export interface ProfileOptions extends SceneOptions {
  readonly trace?: string;
}
