import type { SceneOptions } from '../cli/scene-options.ts';

export interface TrainOptions extends SceneOptions {
  readonly out: string;
  readonly resume?: boolean;
  readonly from?: string;
  readonly minutes?: number;
  readonly seed: number;
  readonly learner: 'wasm' | 'tfjs';
}
