import { quatd, quatn, vec3d, vec3n } from 'wgpu-matrix';
import type { Poses } from '../../core/geometry/poses.ts';
import { clamp, smoothstep, sum } from '../../core/math.ts';
import type { Clip } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { centreOfMass, type Posture, poseFigure, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { findLeg, hipPosition, type Leg, legSpan, moveFoot } from '../../simulation/skeleton/leg.ts';
import { DEGREE } from '../rig/directions.ts';
import { SIDES } from '../rig/roles.ts';
import { swayOverFloor, swingMoments } from './balance.ts';
import { footOf } from './foot-contacts.ts';
import { spareLeg, turnBetween, turnsToSpinEvenly } from './pivots.ts';
import { blur, roundCycle, smoothBelow } from './series.ts';
import { findSupports, type Support } from './supports.ts';

// A recording's feet rock, and its performer's weight was not where this figure's is. Neither shows in an animation,
// but a simulated body that copies them falls over.

/** The hips are moved no further than this, metres, and keep each standing knee bent by this, radians. */
const MOST_SHIFT = 0.2;
const LEAST_FLEXION = 0.15;
/** Line muscles lose their leverage on a hip that is folded. Between these flexions, the back takes over this much. */
const TUCK = { from: 30 * DEGREE, to: 110 * DEGREE, most: 28 * DEGREE };
/** Of two standing feet, each takes this share of the weight at least. */
const LEAST_SHARE = 0.33;
/** Between these heights of its ankle, metres, a foot goes from its place on the floor to moving with the hips. */
const CARRIED = [0.15, 0.45] as const;
/** A body that pivots errs, and can only catch itself towards its other foot, where a recording leans. It keeps this share of that. */
const KEPT_LEAN = 0.37;
const PASSES = 4;
/** The hips' height is smoothed over this long each way, seconds. */
const EASE_SECONDS = 0.12;

/**
 * A grounded clip that stays in place, with its standing feet flat and its weight over them.
 * @param eased Whether its pivots and spins are also made gentler.
 */
export function balanceClip(figure: Figure, clip: Clip, eased = false): Clip {
  const { frameTime } = clip;
  const legs = SIDES.map((side) => findLeg(figure, side, 'the clip'));
  // Balance is solved over a cycle, so a clip that does not loop is followed by itself backwards.
  const given = clip.loop ? clip.frames.slice(0, -1) : [...clip.frames, ...clip.frames.slice(1, -1).reverse()];
  const cycle = given.map((frame) => frame.slice());
  const poses = cycle.map((frame) => poseFigure(figure, frame));
  const supports = legs.map((leg) => findSupports(figure, leg, poses, frameTime, eased));
  if (eased) {
    const feet = legs.map((leg) => poses.map((pose) => footOf(figure, leg, pose)));
    const twists = feet.map((all, side) => sum(all.map((foot, i) => turnBetween(foot, supports[side][i].foot) ** 2)));
    const side = twists.indexOf(Math.max(...twists));
    for (const [i, frame] of cycle.entries()) {
      spareLeg(frame, feet[side][i], supports[side][i].foot);
      poseFigure(figure, frame, poses[i]);
    }
    supports[1 - side] = findSupports(figure, legs[1 - side], poses, frameTime, eased);
  }
  const frames = cycle.map((frame) => frame.slice());
  const pressures = poses.map((pose, i) => {
    const centre = centreOfMass(figure, pose, new Float64Array(3));
    const pressure = sharePressure(centre, supports[0][i], supports[1][i]);
    return eased ? vec3n.lerp(pressure, centre, KEPT_LEAN) : pressure;
  });
  for (const [i, turn] of (eased ? turnsToSpinEvenly(figure, poses, frameTime) : []).entries()) {
    turnBody(frames[i], [supports[0][i], supports[1][i]], turn);
  }
  for (const [i, frame] of frames.entries()) poseFigure(figure, tuckHips(figure, legs, frame), poses[i]);
  for (let pass = 0; pass < PASSES; pass++) {
    const shifts = shiftsToBalance(figure, poses, pressures, frameTime);
    for (const [i, frame] of frames.entries()) {
      const shift = vec3n.truncate(
        [frame[0] + shifts[i][0] - cycle[i][0], 0, frame[2] + shifts[i][2] - cycle[i][2]],
        MOST_SHIFT,
      );
      poseFigure(figure, vec3d.add(cycle[i], shift, frame), poses[i]);
    }
    const drops = dropsToReach(figure, legs, supports, poses, frameTime);
    for (const [i, frame] of frames.entries()) {
      frame[1] += drops[i];
      const carried = vec3n.subtract(frame, cycle[i]);
      poseFigure(figure, frame, poses[i]);
      for (const [side, leg] of legs.entries()) placeLeg(figure, leg, supports[side][i], carried, poses[i], frame);
      poseFigure(figure, frame, poses[i]);
    }
  }
  return { ...clip, frames: clip.frames.map((_, i) => frames[i % frames.length].slice()) };
}

/** Turns the root about +Y, and with it a foot that is in the air. */
function turnBody(posture: Posture, supports: readonly Support[], turn: number): void {
  const root = posture.subarray(rotationAt(0), rotationAt(1));
  quatd.multiply(quatd.fromAxisAngle([0, 1, 0], turn), root, root);
  for (const { foot } of supports) {
    const carried = turn * smoothstep(...CARRIED, foot.ankle[1]);
    vec3n.rotateY([...foot.ankle], [...posture.subarray(0, 3)], carried, foot.ankle);
    quatn.multiply(quatn.fromAxisAngle([0, 1, 0], carried), foot.rotation, foot.rotation);
  }
}

/** Rolls the hips back under a body that crouches, and rounds its back by as much. */
function tuckHips({ bones }: Figure, legs: readonly Leg[], posture: Posture): Posture {
  const spine = bones.findIndex(({ role }) => role === 'spine');
  if (spine < 0) return posture;
  const rotationOf = (bone: number) => posture.subarray(rotationAt(bone), rotationAt(bone + 1));
  const flexions = legs.map(({ thigh }) => Math.acos(-vec3n.transformQuat([0, -1, 0], rotationOf(thigh))[1]));
  const tuck = TUCK.most * smoothstep(TUCK.from, TUCK.to, Math.min(...flexions));
  quatd.rotateX(rotationOf(0), -tuck, rotationOf(0));
  quatd.multiply(quatd.fromAxisAngle([1, 0, 0], tuck), rotationOf(spine), rotationOf(spine));
  return posture;
}

/** The point between the feet that is nearest to the centre of mass, as far as each foot can bear it. */
function sharePressure(centre: Float64Array, left: Support, right: Support): number[] {
  const across = vec3n.subtract(right.pressure, left.pressure).with(1, 0);
  const along = vec3n.dot(vec3n.subtract(centre, left.pressure), across) / (vec3n.lengthSq(across) || 1);
  const share = clamp(along, LEAST_SHARE, 1 - LEAST_SHARE);
  const [onLeft, onRight] = [(1 - share) * left.bearing + 1e-6, share * right.bearing + 1e-6];
  return vec3n.lerp(left.pressure, right.pressure, onRight / (onLeft + onRight));
}

/** How far the centre of mass must move for the floor to push at `pressures`. */
function shiftsToBalance(figure: Figure, poses: readonly Poses[], pressures: number[][], frameTime: number) {
  const centres = poses.map((pose) => centreOfMass(figure, pose, new Float64Array(3)));
  const moments = swingMoments(figure, poses, centres, frameTime);
  const heights = roundCycle(
    centres.map(([, y]) => y),
    (all) => blur(all, EASE_SECONDS / frameTime),
  );
  const [x, z] = swayOverFloor(heights, pressures, moments, frameTime);
  return centres.map((centre, i) => [x[i] - centre[0], 0, z[i] - centre[2]]);
}

/** How far the hips must come down, as a height of 0 or less, for the legs to reach their feet. */
function dropsToReach(figure: Figure, legs: Leg[], supports: Support[][], poses: readonly Poses[], frameTime: number) {
  const reaches = legs.map((leg) => vec3d.length(legSpan(figure, leg, LEAST_FLEXION)));
  const rooms = poses.map((pose, i) =>
    legs.reduce((least, leg, side) => {
      const { foot, bearing } = supports[side][i];
      const spare = reaches[side] - vec3d.distance(hipPosition(figure, leg, pose), foot.ankle);
      return bearing > 0 ? Math.min(least, spare) : least;
    }, 0),
  );
  return roundCycle(rooms, (all) => smoothBelow(all, EASE_SECONDS / frameTime));
}

function placeLeg(
  figure: Figure,
  leg: Leg,
  { foot }: Support,
  carried: number[],
  poses: Poses,
  posture: Posture,
): void {
  const ankle = vec3d.addScaled(foot.ankle, carried, smoothstep(...CARRIED, foot.ankle[1]));
  moveFoot(figure, leg, { ankle, rotation: Float64Array.from(foot.rotation), bend: foot.bend }, poses, posture);
}
