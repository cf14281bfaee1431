import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import { GRAVITY } from '../../core/math.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Stencil } from './inverse-dynamics.ts';

// The co-contraction with which people stiffen their joints for a landing, a blow or a load. Each function raises the
// tensions, one a bone, of the joints from one bone up to the root.

/** The most tension that bracing gives, of the 1 that a game can ask for. */
const FULL_BRACE = 0.6;
/** A limb is fully braced if its end loses this speed from one half of the stencil to the other, m/s. */
const FULL_STOP = 3;
/** And under this outside force, in the weight of so many kilograms. */
const FULL_LOAD = 60 * GRAVITY;
/** Each joint is braced by this share of the one beyond it. */
const SPREAD = 0.75;

const [before, middle, after] = [0, 1, 2].map(() => new Float64Array(3));

/**
 * For a foot that is about to land, or a fist that is about to arrive. A clip's stencil looks ahead, so this comes before
 * the impact, as it does in people (Santello 2005). @param ground Its velocity.
 */
export function braceForStops(figure: Figure, stencil: Stencil, ground: Float64Array, tensions: Float64Array): void {
  const { bones } = figure;
  const h = stencil.seconds;
  for (let bone = 0; bone < bones.length; bone++) {
    if (!bones[bone].endEffector) continue;
    const { centre } = bones[bone].joint;
    vec3d.addScaled(posePoint(stencil.before, bone, centre, before), ground, h, before);
    posePoint(stencil.middle, bone, centre, middle);
    vec3d.addScaled(posePoint(stencil.after, bone, centre, after), ground, -h, after);
    const lost = (vec3d.distance(before, middle) - vec3d.distance(middle, after)) / h;
    if (lost > 0) brace(figure, bone, (lost / FULL_STOP) ** 2, tensions);
  }
}

/** For a push on a bone, or a weight that it carries. */
export function braceForLoad(figure: Figure, bone: number, newtons: number, tensions: Float64Array): void {
  brace(figure, bone, newtons / FULL_LOAD, tensions);
  // A blow on the hips or the trunk is met by the joints next to it too.
  for (const [child, { parent }] of figure.bones.entries()) {
    if (parent === bone) brace(figure, child, (SPREAD * newtons) / FULL_LOAD, tensions);
  }
}

function brace({ bones }: Figure, from: number, share: number, tensions: Float64Array): void {
  let tension = FULL_BRACE * Math.min(share, 1);
  for (let bone = from; bone > 0; bone = bones[bone].parent, tension *= SPREAD) {
    tensions[bone] = Math.max(tensions[bone], tension);
  }
}
