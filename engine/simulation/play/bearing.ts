import { vec3d } from 'wgpu-matrix';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp, GRAVITY, smoothstep } from '../../core/math.ts';
import { loadAt, pressureAt } from './gaits.ts';
import { alongSole } from './legs.ts';
import { STANDING_PRESSURE } from './standing.ts';
import { forward, leftward, move, phaseOf, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

/** A foot leans on the ground by at most this share of its load. */
const FRICTION = 0.75;
/** As a foot pitches from the first angle to the second, it comes to bear on one end alone, radians. */
const ROLLED = { from: 0.04, to: 0.25 };
/** Metres. */
const MOST_ROLL = 0.04;

const [shift, vector, lean] = Array.from({ length: 3 }, () => new Float64Array(3));

/** What each foot asks of the ground. */
export const bearings = [0, 1].map(() => ({
  /** In body weights. */
  load: 0,
  /** How far through its stance it is, and where on the sole it bears, from 0 at the heel to 1 at the ball. */
  stance: 0,
  pressure: 0,
  point: new Float64Array(3),
  /** For a kilogram of the body: N, and N m about the vertical. */
  force: new Float64Array(3),
  twist: 0,
}));

/**
 * Shares the body between its feet. Each pushes towards the centre of mass, from a point that is moved to undo the capture
 * point's error, and leans off that line by what the moment needs.
 * @param wanted For a kilogram: a force on top of the gait's own, then a moment about the centre of mass.
 */
export function bear(stepping: Stepping, poses: Poses, seconds: number, wanted: Float64Array): typeof bearings {
  const { walker, stride, centre, heading } = stepping;
  const total = findLoads(stepping, seconds);
  const height = Math.max(centre[1] - stride.level, 0.3);
  const weight = Math.max(GRAVITY + wanted[1], 0);
  const { windUp, windAt, twistIn, twistLate, twistOut } = TUNING.trunk;
  // The turn that a swinging leg will give the body is met beforehand.
  const winding = stride.standing ? 0 : Math.min(stride.pace, 1.5) * Math.cos(2 * Math.PI * (stride.phase - windAt));
  const yawing = wanted[4] + windUp * winding;
  vec3d.set(wanted[5] / height, 0, -wanted[3] / height, lean);
  const { across, along } = TUNING.pressure;
  move(shift.fill(0), heading, across * leftward(stride.error, heading), along * forward(stride.error, heading));
  for (let k = 0; k < 3; k += 2) {
    shift[k] += (height * (TUNING.trunk.byAnkle * lean[k] - wanted[k])) / (GRAVITY * Math.max(total, 1));
  }
  for (let foot = 0; foot < 2; foot++) placeOnSole(stepping, foot, poses, 0, 0);
  shiftLoad(total, stride.standing ? total : Math.min(bearings[0].load, bearings[1].load));
  for (let foot = 0; foot < 2; foot++) {
    const bearing = bearings[foot];
    const { force, point, load } = bearing;
    const { yaw } = stride.feet[foot].print;
    placeOnSole(stepping, foot, poses, leftward(shift, yaw), forward(shift, yaw));
    vec3d.subtract(centre, point, force);
    vec3d.scale(force, (load * weight) / Math.max(force[1], 0.3), force);
    const share = load / Math.max(total, 0.5);
    vec3d.addScaled(force, lean, share, force);
    const grip = Math.min((FRICTION * force[1]) / (Math.hypot(force[0], force[2]) + 1e-9), 1);
    for (let k = 0; k < 3; k += 2) force[k] *= grip;
    const { side } = walker.legs[foot];
    const reach = walker.size * force[1];
    const inward = twistIn + smoothstep(0.35, 0.7, bearing.stance) * (twistLate - twistIn);
    bearing.twist = side * clamp(side * share * yawing, -twistOut * reach, inward * reach);
  }
  if (stride.standing) unwedge();
  turnOnTwoFeet(yawing);
  return bearings;
}

/** Takes away what two feet push against each other with, under which they would creep apart. */
function unwedge(): void {
  const [left, right] = bearings;
  vec3d.subtract(right.point, left.point, vector)[1] = 0;
  vec3d.normalize(vector, vector);
  const [onLeft, onRight] = [vec3d.dot(left.force, vector), vec3d.dot(right.force, vector)];
  const wedge = (onLeft * right.load - onRight * left.load) / (left.load + right.load);
  vec3d.addScaled(left.force, vector, -wedge, left.force);
  vec3d.addScaled(right.force, vector, wedge, right.force);
}

/** The yaw that the soles cannot twist out of the ground, two feet get by pushing opposite ways. */
function turnOnTwoFeet(moment: number): void {
  const [left, right] = bearings;
  const most = TUNING.trunk.grip * Math.min(left.force[1], right.force[1]);
  vec3d.subtract(right.point, left.point, vector)[1] = 0;
  const distance = vec3d.length(vector) + 1e-3;
  const force = clamp((TUNING.trunk.couple * (moment - left.twist - right.twist)) / distance, -most, most);
  vec3d.set(vector[2], 0, -vector[0], vector);
  vec3d.addScaled(right.force, vector, force / distance, right.force);
  vec3d.addScaled(left.force, vector, -force / distance, left.force);
}

/** A foot that has yet to touch leaves its load to the other. @returns Their sum. */
function findLoads({ stride, gait, touches }: Stepping, seconds: number): number {
  let missing = 0;
  for (let foot = 0; foot < 2; foot++) {
    const bearing = bearings[foot];
    bearing.stance = (phaseOf(stride, foot) + (seconds + TUNING.pressure.lead) * stride.rate) / gait.duty;
    bearing.pressure = stride.standing ? STANDING_PRESSURE : pressureAt(gait, bearing.stance);
    const load = stride.standing ? 0.5 : stride.feet[foot].planted ? loadAt(gait, bearing.stance) : 0;
    const touch = bearing.stance < 0.5 || stride.standing ? 0.3 + 0.7 * touches[foot] : 1;
    bearing.load = load * touch;
    missing += load - bearing.load;
  }
  const [left, right] = bearings;
  if (left.load > 0 && right.load > 0) bearings[touches[0] > touches[1] ? 0 : 1].load += missing;
  return left.load + right.load;
}

/** On two feet, as much of `shift` as it can is made by moving up to `most` of the load from one to the other. */
function shiftLoad(total: number, most: number): void {
  const [left, right] = bearings;
  if (most <= 0) return;
  vec3d.subtract(right.point, left.point, vector)[1] = 0;
  const wanted = (total * vec3d.dot(shift, vector)) / (vec3d.lengthSq(vector) + 0.005);
  const moved = clamp(wanted, -Math.min(0.9 * right.load, most), Math.min(0.9 * left.load, most));
  left.load -= moved;
  right.load += moved;
  vec3d.addScaled(shift, vector, -moved / total, shift);
}

/** Writes a bearing's point, moved by so many metres, but kept on the part of the sole that is down. */
function placeOnSole({ walker, stride, lags }: Stepping, foot: number, poses: Poses, left: number, ahead: number) {
  const leg = walker.legs[foot];
  const { sole, ankle } = leg;
  const { point, pressure } = bearings[foot];
  const { width, heel, toe, medial, roll } = TUNING.pressure;
  const { pitch } = stride.feet[foot];
  const back = heel + (1 - heel) * smoothstep(ROLLED.from, ROLLED.to, pitch);
  const front = toe + (heel - toe) * smoothstep(ROLLED.from, ROLLED.to, -pitch);
  const inward = leg.side * medial * smoothstep(0.5, 1, pressure);
  const x = sole.middle + clamp(left - inward, -width * sole.halfWidth, width * sole.halfWidth);
  // A heel that is late in rising is helped by bearing further forward.
  const rolling = clamp(roll * lags[foot], -MOST_ROLL, MOST_ROLL);
  const z = clamp(alongSole(leg, pressure) + ahead, alongSole(leg, back), alongSole(leg, front)) + rolling;
  posePoint(poses, leg.foot, vec3d.set(ankle[0] + x, 0, ankle[2] + z, point), point);
}
