import { quatn, vec3n } from 'wgpu-matrix';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Posture, restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { limitJoint } from '../motion/limits.ts';
import { type Calibration, type Collars, calibrate, hasLegs } from './calibrate.ts';
import { DEGREE, Landmarks, shortestTurn } from './directions.ts';
import { type HingedLimb, hingedLimbs, layLimb } from './hinged-limb.ts';
import { type MatchOptions, matchHumanoid } from './match-humanoid.ts';
import { ESSENTIAL_ROLES, type Humanoid, type Role, SIDES } from './roles.ts';
import type { SourcePose, SourceSkeleton } from './source.ts';

/** A collar bone lies this much lower with the arm hanging than in a T-pose, roughly. */
const COLLAR_DROP = 8 * DEGREE;

/** Finds in a rig the joints that a figure needs: a whole humanoid, unless the figure is only part of one. */
export function matchForFigure(figure: Figure, source: SourceSkeleton, place: string, options: MatchOptions): Humanoid {
  const needs = ESSENTIAL_ROLES.filter((role) => figure.bones.some((bone) => bone.role === role));
  const { humanoid } = matchHumanoid(source, place, { ...options, needs });
  if (ESSENTIAL_ROLES.every((role) => role in humanoid)) return humanoid;
  return Object.fromEntries(Object.entries(humanoid).filter(([role]) => !role.endsWith('UpperLeg')));
}

/**
 * Poses a figure as a rig is posed, within its joints' limits. Limbs point as the rig's do, and the other bones turn in
 * the world as the rig's do, so helper joints and the rig's own axes do not matter.
 */
export class Retarget {
  /** The bones below the root that the rig moves. */
  readonly driven: readonly number[];
  readonly calibration: Calibration;
  private readonly collars: Collars;
  private readonly limbs: readonly HingedLimb[];
  /** The role that moves each bone. All of a foot's toes go together. */
  private readonly roles: readonly (Role | undefined)[];
  private readonly own: Landmarks;

  /** @param samples Poses from the rig's motion. They mend a rest pose that is twisted, or is no body's. */
  constructor(
    private readonly figure: Figure,
    readonly humanoid: Humanoid,
    rest: SourcePose,
    place: string,
    samples: readonly SourcePose[] = [],
  ) {
    const { bones } = figure;
    this.limbs = hingedLimbs(figure);
    ({ calibration: this.calibration, collars: this.collars } = calibrate(this.limbs, humanoid, rest, samples, place));
    this.roles = bones.map(
      ({ role, parent }) =>
        (role ?? bones[parent]?.role?.match(/^.*(?=Foot$)/)?.[0].concat('Toes')) as Role | undefined,
    );
    this.driven = [...bones.keys()].filter((bone) => bone > 0 && (bones[bone].role ?? '') in humanoid);
    this.own = new Landmarks(
      Object.fromEntries(bones.map(({ role }, bone) => [role, bone])),
      bones.map(({ joint }) => ({ position: [...joint.centre], rotation: quatn.identity() })),
    );
  }

  /** The figure's metres for one of the rig's units, so that its strides suit the figure's legs. */
  scaleOf(pose: SourcePose): number {
    return hasLegs(this.own) ? this.own.legLength / new Landmarks(this.humanoid, pose).legLength : 1;
  }

  /** @param pose With +Y up. @param scale Metres for one of its units. */
  posture(pose: SourcePose, scale: number, out: Posture = restPosture(this.figure)): Posture {
    const { bones } = this.figure;
    const marks = new Landmarks(this.humanoid, pose);
    const wanted = this.worldRotations(marks);
    const world: number[][] = [];
    for (const [bone, { parent, joint }] of bones.entries()) {
      const above = world[parent] ?? quatn.identity();
      const aim = wanted[this.roles[bone] as Role] ?? above;
      const turn = limitJoint(joint, quatn.multiply(quatn.conjugate(above), aim));
      out.set(turn, rotationAt(bone));
      // What hangs from a fixed root goes by its turn from the rig's same bone.
      world.push(parent < 0 ? aim : quatn.multiply(above, turn));
    }
    if (bones[0].joint.type === 'free' && hasLegs(this.own)) {
      const toRoot = vec3n.subtract([...bones[0].joint.centre], this.own.between('UpperLeg'));
      out.set(vec3n.addScaled(vec3n.transformQuat(toRoot, world[0]), marks.between('UpperLeg'), scale));
    }
    return out;
  }

  private worldRotations(marks: Landmarks): Calibration {
    const turns: Calibration = {};
    for (const [role, turn] of Object.entries(this.calibration) as [Role, number[]][]) {
      turns[role] = quatn.multiply(marks.rotation(role), turn);
    }
    for (const limb of this.limbs) {
      const [top, middle, end] = limb.roles;
      [turns[top], turns[middle]] = layLimb(
        limb,
        turns[top] as number[],
        marks.span(top, middle),
        marks.span(middle, end),
      );
    }
    // The figure has two bones in its back and one in its neck, however many the rig has.
    const halfWay = (a?: number[], b?: number[]) => a && b && quatn.slerp(a, b, 0.5);
    const { hips, spine, chest, upperChest, neck, head } = turns;
    turns.chest = upperChest ?? chest ?? spine;
    turns.spine = halfWay(spine, upperChest && chest) ?? (chest && spine) ?? halfWay(hips, turns.chest);
    turns.neck = neck ?? halfWay(turns.chest, head);
    for (const side of SIDES) {
      const [atEase, ends] = [this.collars[side], [`${side}Shoulder`, `${side}UpperArm`] as const];
      if (!atEase || !turns.chest || !this.own.has(...ends)) continue;
      // The tip of the shoulder moves as far as the rig's, on a collar bone that may be longer.
      const collar = marks.span(...ends);
      const share = Math.min(
        (this.scaleOf(marks.pose) * vec3n.length(collar)) / vec3n.length(this.own.span(...ends)),
        1,
      );
      const swing = shortestTurn(vec3n.transformQuat(atEase, turns.chest), vec3n.normalize(collar));
      const swung = quatn.slerp(turns.chest, quatn.multiply(swing, turns.chest), share);
      turns[ends[0]] = quatn.rotateZ(swung, side === 'left' ? -COLLAR_DROP : COLLAR_DROP);
    }
    return turns;
  }
}
