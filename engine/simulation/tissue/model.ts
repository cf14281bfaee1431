import type { DistanceField } from '../../core/geometry/distance-field.ts';
import type { EmbeddedPoints, Lattice } from '../../core/geometry/lattice.ts';

/** What the solver needs of a body, in world space in its rest pose. Immutable, and shared between characters. */
export interface TissueModel {
  /** One for each bone that `Poses` moves; bone indices below point here. Undefined where nothing collides. */
  readonly fields: readonly (DistanceField | undefined)[];
  readonly muscles: readonly VolumeMuscle[];
  readonly links: readonly Link[];
}

export interface VolumeMuscle {
  readonly name: string;
  readonly lattice: Lattice;
  /** Unit vectors, tetCount × 3. */
  readonly fibres: Float32Array;
  /** The share of each tet's filled volume that is tendon, 0 to 1. */
  readonly tendon: Float32Array;
  /** Fibre length in the rest pose over optimal fibre length. */
  readonly restFibreLength: number;
  readonly skin: Skin;
  readonly belly: BellySprings;
  readonly pins: Pins;
  /** Surface points that are kept out of the `obstacles`. */
  readonly probes: Probes;
  /** The bones that this muscle can touch. */
  readonly obstacles: readonly number[];
  readonly surface: EmbeddedSurface;
}

/** Bones that carry each lattice vertex's target: `SKIN_INFLUENCES` a vertex, heaviest first, summing to 1. */
export interface Skin {
  readonly bones: Uint8Array;
  readonly weights: Float32Array;
}

export const SKIN_INFLUENCES = 4;

/** Springs from each lattice vertex to its skinned target, standing in for fascia and skin. */
export interface BellySprings {
  /** N/m a vertex, across the fibre. */
  readonly across: Float32Array;
  /** N/m a vertex, along the fibre. */
  readonly along: Float32Array;
}

/** Points held to where a bone carries their rest position. */
export interface Pins extends EmbeddedPoints {
  readonly bones: Uint8Array;
  /** N/m. */
  readonly stiffness: Float32Array;
}

export interface Probes extends EmbeddedPoints {
  /** The surface that each point stands for, m². */
  readonly areas: Float32Array;
}

export interface EmbeddedSurface extends EmbeddedPoints {
  readonly triangles: Uint32Array;
  /** Tendon share at each point, 0 to 1, for colouring. */
  readonly tendon: Float32Array;
}

/** Two-way springs between a pair of muscles, which keep point i of one at its rest offset from point i of the other. */
export interface Link {
  readonly muscles: readonly [number, number];
  readonly points: readonly [EmbeddedPoints, EmbeddedPoints];
  /** Unit vectors out of the first muscle towards the second, springCount × 3. */
  readonly normals: Float32Array;
  /** N/m, springCount × 3: pressed together, pulled apart, sliding. A weld has all three equal. */
  readonly stiffness: Float32Array;
}
