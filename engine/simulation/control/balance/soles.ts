import { SKELETON_STEP } from '../../../core/time.ts';
import type { Figure } from '../../skeleton/figure.ts';
import { soleCorners } from '../../skeleton/leg.ts';
import { placePoint } from '../../skeleton/placement.ts';

// These are empirical, from tuning the built-in human's walk and run with the balance controller's gains.

/** A point's bearing falls to 1/e at this height (m), or where the clip has it this high (m) or this fast (m/s). */
const BEARS = { height: 0.009, clipHeight: 0.014, clipSpeed: 0.35 };
const LEAST_BEARING = 1e-3;
/** A point that the clip swings at this speed (m/s) is lifted towards this height (m), by this spring (N/m). */
const CLEARANCE = { speed: 3.6, height: 0.05, stiffness: 3000 };

/** The points that a figure stands on, and which of them are fit to carry it. */
export class Soles {
  readonly bones: Int32Array;
  /** Three a point, in the world: where it is, and where the clip has it. */
  readonly places: Float64Array;
  readonly clipPlaces: Float64Array;
  /** From 0 for a point in the air, to 1 for one that both the figure and its clip have planted. */
  readonly bearings: Float64Array;
  /** The upward pull that keeps a swinging point from scuffing, newtons. */
  readonly lifts: Float64Array;
  private readonly rest: Float64Array;
  private readonly next = new Float64Array(3);

  /** A foot has the four lower corners of its box. A toe's muscles are weak, so it has only the point under its joint. */
  constructor({ bones }: Figure) {
    const points = bones.flatMap(({ contact, parent, box, joint }, bone) => {
      if (!contact) return [];
      const corners = soleCorners(box);
      const under = [joint.centre[0], (corners[0][1] + corners[3][1]) / 2, joint.centre[2]];
      return (bones[parent]?.contact ? [under] : corners).map((point) => ({ bone, point }));
    });
    this.bones = Int32Array.from(points, ({ bone }) => bone);
    this.rest = Float64Array.from(points.flatMap(({ point }) => [...point]));
    this.places = this.rest.slice();
    this.clipPlaces = this.rest.slice();
    this.bearings = new Float64Array(points.length);
    this.lifts = new Float64Array(points.length);
  }

  /**
   * The clip's heights count from its own lowest point, as a recording's floor is seldom level.
   * @param nextMatrices The clip's, one step later.
   */
  place(matrices: Float64Array, clipMatrices: Float64Array, nextMatrices: Float64Array): void {
    const { bones, rest, places, clipPlaces, bearings, lifts, next } = this;
    let lowest = 1;
    for (let i = 0; i < bones.length; i++) {
      placePoint(matrices, bones[i], rest, 3 * i, places, 3 * i);
      placePoint(clipMatrices, bones[i], rest, 3 * i, clipPlaces, 3 * i);
      if (clipPlaces[3 * i + 1] < clipPlaces[lowest]) lowest = 3 * i + 1;
    }
    for (let i = 0, o = 0; i < bones.length; i++, o += 3) {
      placePoint(nextMatrices, bones[i], rest, o, next, 0);
      const speedSquared = ((next[0] - clipPlaces[o]) ** 2 + (next[2] - clipPlaces[o + 2]) ** 2) / SKELETON_STEP ** 2;
      const height = Math.max(places[o + 1], 0);
      const raised = (height / BEARS.height) ** 2 + ((clipPlaces[o + 1] - clipPlaces[lowest]) / BEARS.clipHeight) ** 2;
      const bearing = Math.exp(-raised - speedSquared / BEARS.clipSpeed ** 2);
      bearings[i] = bearing < LEAST_BEARING ? 0 : bearing;
      const clear = CLEARANCE.height * Math.min(speedSquared / CLEARANCE.speed ** 2, 1);
      lifts[i] = CLEARANCE.stiffness * Math.max(clear - height, 0);
    }
  }
}
