import { quatn, vec3n } from 'wgpu-matrix';
import { smoothstep } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { across, angleAbout, angleBetween, DEGREE, inFrame, shortestTurn } from './directions.ts';
import { ARM, LEG, type Role, SIDES } from './roles.ts';

/**
 * Between these bends, the plane of a rig's limb takes over from its upper joint in saying how the limb is twisted.
 * A leg's does so sooner, as its foot must come down in the right place.
 */
const PLANE_SHOWS = { leg: [10 * DEGREE, 40 * DEGREE], arm: [20 * DEGREE, 60 * DEGREE] } as const;
const LEAST_FOLD = 10 * DEGREE;
/** A limb may be overstretched by about the angle of this sine, and be taken for straight and not for twisted round. */
const OVERSTRETCH = 0.35;

/** An arm or a leg of a figure, in the T-pose. Its elbow or knee has one axis, where a rig's has three. */
export interface HingedLimb {
  readonly roles: readonly Role[];
  /** Unit vectors: along its two bones, and the axis about which a positive turn folds it. */
  readonly upper: number[];
  readonly lower: number[];
  readonly axis: number[];
}

export function hingedLimbs({ bones }: Figure): HingedLimb[] {
  const chains = SIDES.flatMap((side) => [ARM, LEG].map((limb) => limb.map((part) => `${side}${part}` as const)));
  return chains.flatMap((roles) => {
    const [top, middle, end] = roles.map((role) => bones.find((bone) => bone.role === role)?.joint);
    if (!top || !end || middle?.type !== 'hinge') return [];
    const upper = vec3n.normalize(vec3n.subtract([...middle.centre], [...top.centre]));
    const lower = vec3n.normalize(vec3n.subtract([...end.centre], [...middle.centre]));
    const axis = vec3n.scale([...middle.axis], middle.range[0] + middle.range[1] < 0 ? -1 : 1);
    return { roles, upper, lower, axis };
  });
}

/** Which way the lower bone leaves the line of the upper one, with the limb bent by so many radians in all. */
export function foldDirection({ upper, lower, axis }: HingedLimb, bend: number): number[] {
  const turn = quatn.fromAxisAngle(axis, Math.max(bend, LEAST_FOLD) - angleAbout(axis, upper, lower));
  return vec3n.normalize(across(vec3n.transformQuat(lower, turn), upper));
}

/**
 * The world rotations of the two bones that lay them along two directions.
 * @param rough The upper bone's rotation, which counts only for its twist, and only while the limb is nearly straight.
 */
export function layLimb(limb: HingedLimb, rough: number[], toMiddle: number[], toEnd: number[]): number[][] {
  const [upper, lower] = [vec3n.normalize(toMiddle), vec3n.normalize(toEnd)];
  const aimed = quatn.multiply(shortestTurn(vec3n.transformQuat(limb.upper, rough), upper), rough);
  const bend = angleBetween(upper, lower);
  const fold = foldDirection(limb, bend);
  const [hidden, plain] = PLANE_SHOWS[limb.roles[2].endsWith('Foot') ? 'leg' : 'arm'];
  const trust = smoothstep(hidden, plain, bend);
  const seen = vec3n.scale(across(inFrame(lower, aimed), limb.upper), trust);
  const twist = angleAbout(limb.upper, fold, vec3n.addScaled(seen, fold, OVERSTRETCH * (1 - trust)));
  const top = quatn.multiply(aimed, quatn.fromAxisAngle(limb.upper, twist));
  const flexion = angleAbout(limb.axis, limb.lower, inFrame(lower, top));
  return [top, quatn.multiply(top, quatn.fromAxisAngle(limb.axis, flexion))];
}
