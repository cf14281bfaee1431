import type { EntityId } from 'bitecs';
import { quatd, vec3d } from 'wgpu-matrix';
import { smoothstep } from '../../core/math.ts';
import { linesOfLimb } from '../skeleton/dofs.ts';
import { perFigure } from '../skeleton/figure.ts';
import { type Posture, rotationAt } from '../skeleton/kinematics.ts';
import type { World } from '../world.ts';
import { legsOf, swingOf } from './footing.ts';

/** A leg begins to limp when it is weaker than the other by the first share, and does so fully at the second. */
const WEAKNESS = [0.1, 0.7] as const;
/** A foot that swings this fast leaves all the weight on the other, m/s. */
const FULL_SWING = 2.5;
/**
 * In a full limp, the clip plays this much faster on the lame leg, and the trunk leans over it by this, radians. As that leg
 * swings, the clip plays this much slower, and its hip and knee bend by this much more, for a foot that hangs.
 */
const LIMP = { hurry: 0.25, lean: 0.2, drag: 0.45, hip: 0.25, knee: 0.4 };

const linesOf = perFigure((figure) => legsOf(figure).map(({ thigh }) => linesOfLimb(figure, thigh)));
const spineOf = perFigure(({ bones }) => bones.findIndex(({ role }) => role === 'spine'));

/** From 1 for a left leg that is fully lame, to −1 for a right. */
export function lamenessOf({ components: { Character, Skeleton, Tendon } }: World, character: EntityId): number {
  const tendons = Character.tendons[character];
  const [left = 1, right = 1] = linesOf(Skeleton.figure[character]).map((lines) =>
    lines.reduce((sum, line) => sum + Math.min(Tendon.strength[tendons[line]], 1) / lines.length, 0),
  );
  return Math.sign(right - left) * smoothstep(...WEAKNESS, Math.abs(right - left));
}

/**
 * Has a tracker spare a leg that is weaker than the other: it leans over it, gets off it sooner, and swings it slowly.
 * @returns The rate at which to play its clip.
 */
export function limp(world: World, character: EntityId, posture: Posture): number {
  const figure = world.components.Skeleton.figure[character];
  const side = lamenessOf(world, character);
  if (!side || spineOf(figure) < 0) return 1;
  const [lame, sound] = side > 0 ? legsOf(figure) : legsOf(figure).toReversed();
  const [swung, passed] = [lame, sound].map(
    ({ foot }) => Math.abs(side) * smoothstep(0, FULL_SWING, vec3d.length(swingOf(world, character, foot))),
  );
  const borne = Math.max(passed - swung, 0);
  const [spine, thigh, shank] = [spineOf(figure), lame.thigh, lame.shank].map((bone) =>
    posture.subarray(rotationAt(bone), rotationAt(bone + 1)),
  );
  quatd.rotateZ(spine, -Math.sign(side) * LIMP.lean * borne, spine);
  quatd.rotateX(thigh, -LIMP.hip * swung, thigh);
  quatd.rotateX(shank, LIMP.knee * swung, shank);
  return 1 + LIMP.hurry * borne - LIMP.drag * swung;
}
