import type { Quat, Vec3 } from '../../core/geometry/vectors.ts';
import { CALIBRATED } from '../../core/physics-revision.ts';

/**
 * The 1D body: rigid bones and the line muscles that move them. Plain data.
 * All of it is given in world space in the zero pose: a T-pose standing on y = 0, facing +Z, with +X to its left.
 */
export interface Figure {
  /** Parents come before their children; the first is the root. */
  readonly bones: readonly FigureBone[];
  readonly lines: readonly LineMuscle[];
  /** The same lines as physics had them before they were calibrated, which what was stored then still runs on. */
  readonly uncalibratedLines?: readonly LineMuscle[];
  /** Whether it is in deep water, rather than on the floor. */
  readonly submerged?: boolean;
}

export interface FigureBone {
  readonly name: string;
  /** An index into `bones`; -1 for the root. */
  readonly parent: number;
  /** The VRM humanoid name (`hips`, `leftUpperArm`), by which clips and anatomies find this bone. */
  readonly role?: string;
  /** The joint that drives this bone in the BVH clips that came with the figure. */
  readonly bvhName?: string;
  readonly joint: Joint;
  /** kg, spread evenly through `box`. */
  readonly mass: number;
  readonly box: Box;
  /** Whether the figure stands on `box`: the feet and toes. */
  readonly contact: boolean;
  /** Whether its place is tracked, as that of a hand or the head is. */
  readonly endEffector: boolean;
  readonly control?: JointControl;
}

/** How the joint above a bone is controlled. */
export interface JointControl {
  /** N m a radian. */
  readonly stiffness: number;
  /** Radians of target offset for one unit of the policy's output. */
  readonly actionScale: number;
  /** A torque that is usual for this joint, N m. It puts a wrist's errors on a par with a hip's. */
  readonly torqueScale: number;
  /** Whether a free figure's policy steers it. Inverse dynamics alone keeps the other joints on the clip. */
  readonly balances?: boolean;
  /** Whether it is the top of a leg, which it swings to catch a fall. */
  readonly swingsLeg?: boolean;
  /** Radians that it bends for each radian that a swimmer is off its course. */
  readonly swimBend?: number;
  /** An axis of a ball joint about which its bones hold it, so that when posed it needs no muscle. */
  readonly lockedAxis?: 'x' | 'y' | 'z';
}

/** Angles are in radians. Only a root is `free`. */
export type Joint =
  | { readonly type: 'free' | 'fixed'; readonly centre: Vec3 }
  | { readonly type: 'ball'; readonly centre: Vec3; readonly maxAngle: number }
  | { readonly type: 'hinge'; readonly centre: Vec3; readonly axis: Vec3; readonly range: readonly [number, number] };

export interface Box {
  readonly centre: Vec3;
  /** Full edge lengths, metres. */
  readonly size: Vec3;
  readonly rotation: Quat;
}

/** A polyline with a rigid tendon: normalised fibre length is `(path length − tendonLength) / optimalLength`. */
export interface LineMuscle {
  readonly name: string;
  /** Newtons. */
  readonly peakForce: number;
  /** Metres. */
  readonly optimalLength: number;
  /** Metres. */
  readonly tendonLength: number;
  /** The normalised fibre length at which passive force sets in: 1, unless it is given. */
  readonly slackLength?: number;
  readonly recruitment?: Recruitment;
  /** From origin to insertion. */
  readonly path: readonly Waypoint[];
}

/** How a posed skeleton calls on a line, where that is not by its force alone. */
export interface Recruitment {
  /** Its activation costs this many times as much, so others are called on first. */
  readonly cost: number;
  /** The name of a line whose drive it shares, and how much of that line's activation it takes at no cost. */
  readonly synergist?: readonly [line: string, share: number];
}

export interface Waypoint {
  /** An index into `bones`. */
  readonly bone: number;
  readonly point: Vec3;
}

export function standsOnFloor({ bones, submerged }: Figure): boolean {
  return bones[0].joint.type === 'free' && !submerged && bones.some(({ contact }) => contact);
}

/** Has `derive` run once for each figure, whose characters then share the result. */
export function perFigure<Value>(derive: (figure: Figure) => Value): (figure: Figure) => Value {
  const derived = new WeakMap<Figure, Value>();
  return (figure) => {
    const value = derived.get(figure) ?? derive(figure);
    derived.set(figure, value);
    return value;
  };
}

const uncalibrated = perFigure((figure): Figure => {
  const { uncalibratedLines: lines, ...rest } = figure;
  return lines ? { ...rest, lines } : figure;
});

/** The figure with the lines that it had in a revision of the physics. */
export const atRevision = (figure: Figure, revision: number): Figure =>
  revision < CALIBRATED ? uncalibrated(figure) : figure;
