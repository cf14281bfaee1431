import type { Surface } from '../../core/geometry/surface.ts';
import type { Quat, Vec3 } from '../../core/geometry/vectors.ts';
import type { TissueModel, VolumeMuscle } from '../tissue/model.ts';
import type { Quality } from '../tissue/quality.ts';

/** A built anatomy: all that it takes to pose, simulate and draw it. Plain data, in the anatomy's own rest pose. */
export interface Body extends TissueModel {
  readonly quality: Quality;
  readonly rig: Rig;
  /** What to draw for each of the rig's bones. */
  readonly boneSurfaces: readonly Surface[];
  readonly muscles: readonly BodyMuscle[];
}

export interface BodyMuscle extends VolumeMuscle {
  /** The names of the figure's lines whose mean activation it takes. A tendon has none. */
  readonly lines: readonly string[];
}

/** The anatomy's own skeleton, and how it copies a figure's. */
export interface Rig {
  /** In the order of `fields` and of the body's `Poses`. Parents come first. */
  readonly bones: readonly RigBone[];
  /** The bones that are kept where the figure's feet are. */
  readonly feet: readonly number[];
}

export interface RigBone {
  readonly name: string;
  /** An index into `bones`; -1 for the root. */
  readonly parent: number;
  readonly centre: Vec3;
  /** Its rotation, in world space, when the figure is in its zero pose. */
  readonly tPose: Quat;
  /** The role or name of the figure bone whose joint turns it. */
  readonly follows?: string;
  /** Takes `share` of the figure's hinge angle, about a unit axis. */
  readonly hinge?: { readonly axis: Vec3; readonly share: number };
  readonly rhythm?: Rhythm;
}

/** A further turn about `axis`, by `share` of the swing of another bone beyond `from` radians. */
export interface Rhythm {
  readonly bone: number;
  /** The unit direction of that bone's shaft at rest. */
  readonly shaft: Vec3;
  readonly axis: Vec3;
  readonly share: number;
  readonly from: number;
}
