import type { Stance } from '../../authoring/skin/stance.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import type { Body, Rig } from '../anatomy/body.ts';
import type { TissueShape } from '../tissue/tissue.ts';
import type { SkinModel } from './model.ts';

/** A mesh before skinning, in the space and order of the model's own. */
export interface SkinMesh {
  readonly positions: Float32Array;
  /** Undefined where the model has none. */
  readonly normals: Float32Array | undefined;
}

/** The tissue at one moment. */
export interface Moment {
  readonly shape: TissueShape;
  /** Of the body's bones. */
  readonly poses: Poses;
  /** How far it has faded in, 0 to 1. */
  readonly presence: number;
}

/** Writes every mesh as the tissue moves it. */
export type Deform = (moment: Moment, gain: number, out: readonly SkinMesh[]) => void;

/** Holds the body's tissue still and relaxed, with its bones in the given poses. */
export type Settle = (poses: Poses) => Promise<TissueShape>;

/** The built-in skin or a user's character, made ready for one figure. It holds no state, so characters share it. */
export interface Outfit {
  readonly model: SkinModel;
  /** The runtime's metres for one of the model's units. */
  readonly scale: number;
  /** The bones that copy the figure. */
  readonly rig: Rig;
  /** For each of those, its node. */
  readonly joints: readonly number[];
  /** For each of the model's nodes, the bone that carries it, and its matrix when that bone is at rest. */
  readonly carriers: readonly number[];
  readonly restMatrices: readonly Float64Array[];
  /** Each node's matrix in the bind pose, standing at the origin. */
  readonly bindMatrices: readonly Float64Array[];
  bind(body: Body, settle: Settle): Promise<Deform>;
  /** For a user's character: how it stands, and where each vertex of a body's muscles, then of its bones, lies in it. */
  readonly fitted?: { readonly stance: Stance; placeFlesh(body: Body): Float32Array };
}
