import type { Envelope, Shell } from './shell.ts';

/** A regression from pose and effort to a shell's heights, fitted to the solver. Plain data. */
export interface LearnedModel {
  readonly shell: Shell;
  /** The built-in skin, which is otherwise made from a body. */
  readonly skin: Envelope;
  readonly inputs: FleshInputs;
  /** The least and the greatest that each feature was in training. */
  readonly lows: Float32Array;
  readonly highs: Float32Array;
  readonly regions: readonly LearnedRegion[];
}

/** What the features are worked out from. It is the model's own, so that any build of the figure gives the same ones. */
export interface FleshInputs {
  /** The figure's. Each joint is `offset` metres from its parent's, in the T-pose. */
  readonly bones: readonly { readonly name: string; readonly parent: number; readonly offset: readonly number[] }[];
  readonly muscles: readonly {
    /** Among the shell's. */
    readonly muscle: number;
    /** One of its lines: a bone for each point, and the point's three offsets from that bone's joint. */
    readonly bones: readonly number[];
    readonly offsets: readonly number[];
    /** Metres: of the whole line in the T-pose, and of its fibres. */
    readonly restLength: number;
    readonly fibreLength: number;
  }[];
}

/** A patch of the shell. Patches overlap, and their modes fade out towards their edges. */
export interface LearnedRegion {
  readonly name: string;
  /** Both are padded to a multiple of four. */
  readonly vertices: Uint32Array;
  readonly features: Uint32Array;
  /** For each mode, a row of weights on those features. */
  readonly weights: Float32Array;
  /** For each four vertices and then each mode, their four heights. */
  readonly modes: Int8Array;
}
