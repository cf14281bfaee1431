import { quatn, vec3n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { smoothstep } from '../../core/math.ts';
import {
  across,
  angleAbout,
  angleBetween,
  DEGREE,
  inFrame,
  Landmarks,
  shortestTurn,
  snapToAxis,
} from './directions.ts';
import { foldDirection, type HingedLimb, layLimb } from './hinged-limb.ts';
import { type Humanoid, type Role, SIDES, type Side } from './roles.ts';
import { rotationTo, type SourcePose } from './source.ts';

/** For each role, the rotation that turns its joint's world rotation into that of the figure's bone. */
export type Calibration = Partial<Record<Role, number[]>>;

/** Where a shoulder's joint has no rotation to trust: which way its collar bone points at ease, in the chest's axes. */
export type Collars = Partial<Record<Side, number[]>>;

/** A rest pose is one of a standing body if its legs are within this of the line of its trunk. */
const STANDING = 50 * DEGREE;
/** A trunk that leans less than this from one of the rig's axes is meant to be upright along it. */
const UPRIGHT = 25 * DEGREE;
/** Legs that are spread wider than this in a rest pose have taken their feet with them, off the floor. */
const SPLAYED = 15 * DEGREE;
/** Between these bends a limb comes to show which way it folds. */
const CLEAR_BEND = [25 * DEGREE, 60 * DEGREE] as const;
/** Where bones run along their joints' axes, a guess that is this near to those axes gives way to them. */
const NEAR_AXES = 30 * DEGREE;
/** A bone within this of one of its joint's axes was made to run along it. */
const ON_AXIS = 3 * DEGREE;
/** Poses whose legs are within this of the straightest's all count as standing. */
const AS_STRAIGHT = 15 * DEGREE;
const ALONG_AXES: readonly Role[] = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head'];

export function hasLegs(marks: Landmarks): boolean {
  return marks.has('leftUpperLeg', 'rightUpperLeg');
}

export function isStanding(marks: Landmarks): boolean {
  return !hasLegs(marks) || marks.crouch < STANDING;
}

/**
 * Learns how a rig's joints are turned when its body is in a T-pose, from a pose in which it stands: with its arms out,
 * down or between. If the rest pose is no such pose, the straightest of the samples serves.
 * @param samples Poses from its motion, if there is any yet.
 */
export function calibrate(
  limbs: readonly HingedLimb[],
  humanoid: Humanoid,
  rest: SourcePose,
  samples: readonly SourcePose[],
  place: string,
): { calibration: Calibration; collars: Collars } {
  const moving = samples.map((pose) => new Landmarks(humanoid, pose));
  const resting = new Landmarks(humanoid, rest);
  const marks = isStanding(resting) ? resting : [resting, ...moving].sort((a, b) => a.crouch - b.crouch)[0];
  const body = bodyRotation(marks, place);
  const bones: Calibration = {};
  for (const limb of limbs) {
    const [top, middle, end] = limb.roles;
    const swing = (from: number[], ours: number[], theirs: number[]) =>
      quatn.multiply(shortestTurn(vec3n.transformQuat(ours, from), vec3n.normalize(theirs)), from);
    bones[top] = swing(body, limb.upper, marks.span(top, middle));
    if (end.endsWith('Hand')) bones[end] = swing(bones[top], limb.lower, marks.span(middle, end));
    else if (marks !== resting) bones[end] = towardsToes(marks, end, body);
    else if (Math.abs(vec3n.normalize(inFrame(marks.span(top, end), body))[0]) > Math.sin(SPLAYED))
      bones[end] = bones[top];
  }
  const calibration: Calibration = {};
  const snaps = marks !== resting && (moving.length === 0 || runsAlongAxes(marks));
  for (const role of Object.keys(humanoid) as Role[]) {
    const turn = quatn.multiply(quatn.conjugate(marks.rotation(role)), bones[role] ?? body);
    calibration[role] = snaps && ALONG_AXES.includes(role) ? snapRotation(turn) : turn;
  }
  const collars = marks !== resting && !snaps ? calibrateSolvedTrunk(calibration, moving, place) : {};
  for (const limb of limbs) {
    const [top, , end] = limb.roles;
    calibration[top] = untwist(limb, calibration[top] as number[], [marks, ...moving]);
    if (marks === resting || !end.endsWith('Hand')) continue;
    const wrist = usualWrist(limb, calibration, moving);
    calibration[end] = snaps ? snapRotation(wrist) : alongForearm(limb, wrist, marks);
  }
  return { calibration, collars };
}

/** From the T-pose's axes to those of the standing rig. An arm alone is taken as it comes. */
function bodyRotation(marks: Landmarks, place: string): number[] {
  if (!hasLegs(marks)) return quatn.identity();
  const left = snapToAxis(marks.span('rightUpperLeg', 'leftUpperLeg'), 2 * DEGREE);
  const up = snapToAxis(marks.trunk, UPRIGHT);
  if (!(vec3n.length(vec3n.cross(left, up)) > 0 && marks.legLength > 0)) {
    throw new InputError(place, 'its hips, trunk or legs have no size', "Export it with its joints' offsets.");
  }
  const body = rotationTo(up, left);
  const backwards = (side: (typeof SIDES)[number]) => {
    if (!marks.has(`${side}Toes`)) return false;
    return vec3n.normalize(inFrame(marks.span(`${side}Foot`, `${side}Toes`), body))[2] < -0.5;
  };
  if (SIDES.every(backwards)) {
    const remedy = 'Export it with right-handed axes, or swap its sides with a map, such as leftUpperLeg=NAME.';
    throw new InputError(place, 'it is mirrored: its left leg is on the right of where its toes point', remedy);
  }
  return body;
}

/** A rest pose has its feet straight ahead, but people stand with theirs turned out. */
function towardsToes(marks: Landmarks, foot: Role, body: number[]): number[] {
  const toes = foot.replace('Foot', 'Toes') as Role;
  if (!marks.has(toes)) return body;
  const [x, , z] = inFrame(marks.span(foot, toes), body);
  return quatn.rotateY(body, Math.atan2(x, z));
}

/** Turns the upper bone about itself so that, on the whole, the limb folds the way that the figure's hinge does. */
function untwist(limb: HingedLimb, turn: number[], poses: readonly Landmarks[]): number[] {
  const [top, middle, end] = limb.roles;
  // The guess so far counts as one clear sighting.
  let [cosine, sine] = [1, 0];
  for (const marks of poses) {
    const lower = marks.span(middle, end);
    const bend = angleBetween(marks.span(top, middle), lower);
    const weight = smoothstep(...CLEAR_BEND, bend);
    const seen = across(inFrame(lower, quatn.multiply(marks.rotation(top), turn)), limb.upper);
    const twist = angleAbout(limb.upper, foldDirection(limb, bend), seen);
    cosine += weight * Math.cos(twist);
    sine += weight * Math.sin(twist);
  }
  return quatn.multiply(turn, quatn.fromAxisAngle(limb.upper, Math.atan2(sine, cosine)));
}

/** Whether most bones of the back do, as an animator's do. Those that are solved from markers do not. */
function runsAlongAxes(marks: Landmarks): boolean {
  const back = ALONG_AXES.filter((role) => marks.has(role));
  const bones = back.slice(1).map((role, i) => inFrame(marks.span(back[i], role), marks.rotation(back[i])));
  return 2 * bones.filter((bone) => angleBetween(bone, snapToAxis(bone, Math.PI)) < ON_AXIS).length >= bones.length;
}

/**
 * A skeleton that is solved from markers has no axes to go by, and the joints between its hips, chest and head twist at
 * random. So only those three count, and are taken to be upright on the whole while the legs are straight. A head's axes
 * are its own, if they are anywhere near.
 */
function calibrateSolvedTrunk(turns: Calibration, poses: readonly Landmarks[], place: string): Collars {
  const least = Math.min(...poses.map(({ crouch }) => crouch));
  const standing = poses.filter(({ crouch }) => crouch < least + AS_STRAIGHT);
  const top = (['upperChest', 'chest'] as const).find((role) => turns[role]) ?? 'spine';
  const upright = (role: Role) => usualTurn(role, standing, (marks) => bodyRotation(marks, place));
  const [hips, chest] = [upright('hips'), upright(top)];
  const head = turns.head && snapRotation(upright('head'));
  for (const role of [...ALONG_AXES, 'leftShoulder', 'rightShoulder'] as const) delete turns[role];
  Object.assign(turns, { hips, [top]: chest }, head && { head });
  const collar = (side: Side) => (marks: Landmarks) =>
    inFrame(marks.span(`${side}Shoulder`, `${side}UpperArm`), quatn.multiply(marks.rotation(top), chest));
  const usual = (side: Side) => vec3n.normalize(standing.map(collar(side)).reduce((a, b) => vec3n.add(a, b)));
  return Object.fromEntries(SIDES.filter((side) => poses[0].has(`${side}Shoulder`)).map((side) => [side, usual(side)]));
}

/** With no rest pose to go by, a wrist is taken to be straight on the whole. */
function usualWrist(limb: HingedLimb, calibration: Calibration, poses: readonly Landmarks[]): number[] {
  const [top, middle, end] = limb.roles;
  return usualTurn(end, poses, (marks) => {
    const rough = quatn.multiply(marks.rotation(top), calibration[top] as number[]);
    return layLimb(limb, rough, marks.span(top, middle), marks.span(middle, end))[1];
  });
}

/** A hand runs along the same axis of its joint as its forearm does, though it be bent all through a clip. */
function alongForearm({ roles: [, middle, end], lower }: HingedLimb, turn: number[], marks: Landmarks): number[] {
  const forearm = vec3n.normalize(inFrame(marks.span(middle, end), marks.rotation(middle)));
  return quatn.multiply(shortestTurn(vec3n.transformQuat(lower, turn), forearm), turn);
}

/** The mean, over some poses, of the turn from a joint's rotation to that of its `bone`. */
function usualTurn(role: Role, poses: readonly Landmarks[], bone: (marks: Landmarks) => number[]): number[] {
  const sum = [0, 0, 0, 0];
  for (const marks of poses) {
    const turn = quatn.multiply(quatn.conjugate(marks.rotation(role)), bone(marks));
    quatn.add(sum, quatn.mulScalar(turn, quatn.dot(sum, turn) < 0 ? -1 : 1), sum);
  }
  return quatn.normalize(sum);
}

function snapRotation(turn: number[]): number[] {
  const snapped = (axis: number[]) => snapToAxis(vec3n.transformQuat(axis, turn), NEAR_AXES);
  return rotationTo(snapped([0, 1, 0]), snapped([1, 0, 0]));
}
