import { vec3n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { isStanding } from '../rig/calibrate.ts';
import { angleBetween, DEGREE, type Landmarks } from '../rig/directions.ts';
import { type Role, SIDES, UP_AXES, type UpAxis } from '../rig/roles.ts';
import { quantile } from './series.ts';

export const UP = { y: [0, 1, 0], z: [0, 0, 1] };
/** A body within this of an axis stands along it. */
const UPRIGHT = 45 * DEGREE;
/** In leg lengths: how near the floor a joint is when it bears weight, and how far beside those the trunk may be. */
const RESTING = { height: 0.2, overhang: 0.4 };
const MOSTLY = 0.9;

/** The axis across the floor that the body rests on, or else along which it stands. A file's zero pose and its motion need not agree on it. */
export function findUp(
  rest: Landmarks,
  samples: readonly Landmarks[],
  place: string,
  onWarning?: (message: string) => void,
): UpAxis {
  const floors = UP_AXES.filter((axis) => samples.filter(restsOnZero(axis)).length > MOSTLY * samples.length);
  if (floors.length === 1) return floors[0];
  const stature = (marks: Landmarks) => vec3n.subtract(marks.between('UpperArm'), marks.between('Foot'));
  const standsAlong = (axis: UpAxis) => (marks: Landmarks) => angleBetween(stature(marks), UP[axis]) < UPRIGHT;
  const [y, z] = UP_AXES.map((axis) => samples.filter(standsAlong(axis)).length / samples.length);
  const built = isStanding(rest) ? UP_AXES.find((axis) => standsAlong(axis)(rest)) : undefined;
  if (built && { y, z }[built] > 0) return built;
  if (floors.length > 1 && z > y) {
    onWarning?.(
      `${place}: it is taken to be lying down, with Y up. If it stands, give --up z, or \`up\` in the scene.`,
    );
    return 'y';
  }
  const likelier = y >= z ? 'y' : 'z';
  const mayStand = Math.max(y, z) > 0.5 && keepsToFloor(samples, UP[likelier]);
  if (built && !mayStand) return built;
  if (!built && (mayStand || y > 0.5)) return likelier;
  if (built && samples.some(hasFootNearZero(UP[likelier])) && !samples.every(isLowAlong(UP[built]))) return likelier;
  const problem = 'it is not clear which way is up, as the body may be standing or lying';
  throw new InputError(place, problem, 'Give --up y or --up z, or `up` in the scene.');
}

/** Whether the lower foot mostly stays level along an axis, as no swimmer's does. */
function keepsToFloor(samples: readonly Landmarks[], up: number[]): boolean {
  const heights = samples.map((marks) => Math.min(...SIDES.map((side) => vec3n.dot(marks.at(`${side}Foot`), up))));
  return quantile(heights, 0.5) - quantile(heights, 0.1) < 0.06 * samples[0].legLength;
}

/** As one is who lies on the floor. */
const isLowAlong = (up: number[]) => (marks: Landmarks) => {
  const height = vec3n.dot(marks.at('hips'), up) / marks.legLength;
  return height > 0.05 && height < 0.4;
};

const hasFootNearZero = (up: number[]) => (marks: Landmarks) =>
  Math.abs(vec3n.dot(marks.at('leftFoot'), up)) < 0.3 * marks.legLength;

/** Whether a floor through the origin, across this axis, is under the whole body and could be holding it up. */
const restsOnZero = (axis: UpAxis) => (marks: Landmarks) => {
  const { legLength } = marks;
  const [up, along] = axis === 'y' ? [1, 2] : [2, 1];
  const joints = (Object.keys(marks.humanoid) as Role[]).map((role) => marks.at(role));
  const low = joints.filter((joint) => joint[up] < RESTING.height * legLength);
  const trunk = vec3n.midpoint(marks.between('UpperLeg'), marks.between('UpperArm'));
  const isOver = (k: number) =>
    [1, -1].every((way) => low.some((joint) => way * (trunk[k] - joint[k]) < RESTING.overhang * legLength));
  return low.every((joint) => joint[up] > (-RESTING.height / 2) * legLength) && isOver(0) && isOver(along);
};
