import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import { GRAVITY } from '../../core/math.ts';
import { SYNERGIES } from '../../core/physics-revision.ts';
import type { Figure } from '../skeleton/figure.ts';
import { along } from '../skeleton/rotations.ts';
import type { Stencil } from './inverse-dynamics.ts';

// The co-contraction with which people stiffen their joints for a landing, a blow or a load. Each function raises the
// tensions, one a bone, of the joints from one bone up to the root.

/** The most tension that bracing gives, of the 1 that a game can ask for. */
const FULL_BRACE = 0.7;
/**
 * What gives half of that: the slowing of a limb's end (m/s²), the power that a support takes out of the body (W), and an
 * outside force (N). A walker's step has about half of the first, and two thirds of the second.
 */
const HALF_BRACE = { stop: 55, impact: 150, load: 30 * GRAVITY };
/** Before `SYNERGIES`. */
const EARLIER_IMPACT = 200;
/** A hand or a foot is stiffened by this share of its limb's tension, and a joint of the trunk by this share. */
const SHARE = { end: 0.3, trunk: 0.5 };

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
    brace(figure, bone, lost / h / HALF_BRACE.stop, tensions);
  }
}

/** For a landing, as the weight comes on. @param forces The ground's on each bone. @param velocity The body's over it. */
export function braceForImpacts(
  figure: Figure,
  forces: Float64Array,
  velocity: Float64Array,
  tensions: Float64Array,
  revision: number,
): void {
  const half = revision < SYNERGIES ? EARLIER_IMPACT : HALF_BRACE.impact;
  for (let bone = 0; bone < tensions.length; bone++) {
    brace(figure, bone, -along(velocity, forces, 3 * bone) / half, tensions);
  }
}

/** For a push on a bone, or a weight that it carries. */
export function braceForLoad(figure: Figure, bone: number, newtons: number, tensions: Float64Array): void {
  brace(figure, bone, newtons / HALF_BRACE.load, tensions);
  // A blow on the hips or the trunk is met by the joints next to it too.
  for (const [child, { parent }] of figure.bones.entries()) {
    if (parent === bone) brace(figure, child, (SHARE.trunk * newtons) / HALF_BRACE.load, tensions);
  }
}

/** @param size Of the cause, where 1 gives half of a full brace. A limb is up to three joints, from its end. */
function brace({ bones }: Figure, from: number, size: number, tensions: Float64Array): void {
  if (!(size > 0)) return;
  const tension = (FULL_BRACE * size) / (1 + size);
  for (let bone = from, passed = 0; bone > 0; bone = bones[bone].parent, passed++) {
    const share = bones[bone].endEffector ? SHARE.end : passed < 3 ? 1 : SHARE.trunk;
    tensions[bone] = Math.max(tensions[bone], share * tension);
  }
}
