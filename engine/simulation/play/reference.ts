import { vec3d } from 'wgpu-matrix';
import { smoothstep } from '../../core/math.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../../core/time.ts';
import { clipSeconds, mixPostures, samplePosture } from '../motion/clip.ts';
import type { Goal } from '../motion/course.ts';
import { type MotionState, type Posture, rotationAt, velocityBetween } from '../skeleton/kinematics.ts';
import { fromRotationVector, multiply, rotate, rotationVector, turnBetween } from '../skeleton/rotations.ts';
import { poseFoot, swingOf } from './feet.ts';
import { hipHeight } from './height.ts';
import { createFootPose, reachFoot } from './legs.ts';
import type { Cycle, Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

const UP = [0, 1, 0];

const footPose = createFootPose();
const [hip, tilt, rootVelocity] = Array.from({ length: 3 }, () => new Float64Array(3));
const [pelvis, turn] = [new Float64Array(4), new Float64Array(4)];

/** Turns a plan of steps into the postures and velocities that joints are to follow. */
export class ReferenceMaker {
  /** Now, a tick on, and two ticks on: all from this tick's plan, so that a change of plan is not taken for a jolt. */
  private readonly postures: readonly Posture[];
  private readonly spare: readonly Posture[];
  private readonly velocities: readonly Float64Array[];
  private sag = 0;

  constructor({ posture, velocity }: MotionState) {
    this.postures = [0, 1, 2].map(() => posture.slice());
    this.spare = [0, 1, 2].map(() => posture.slice());
    this.velocities = [0, 1].map(() => velocity.slice());
  }

  write(stepping: Stepping, state: MotionState, goals: readonly Goal[]): void {
    const { postures, velocities } = this;
    vec3d.lerp(stepping.velocity, state.velocity, TUNING.swing.rootSpeed, rootVelocity);
    let yielded = 0;
    for (let i = 0; i < postures.length; i++) {
      this.carry(stepping, i * TICK_SECONDS, postures[i]);
      placeRoot(stepping, state.posture, i * TICK_SECONDS, postures[i]);
      if (i === 0) {
        turnBetween(postures[0], rotationAt(0), state.posture, rotationAt(0), tilt, 0);
        yielded = TUNING.trunk.give * tilt[1];
      }
      yaw(postures[i], 0, yielded);
      if (i === 0) {
        stepping.yielded = yielded;
        turnBetween(postures[0], rotationAt(0), state.posture, rotationAt(0), tilt, 0);
        this.sag = state.posture[1] - postures[0][1];
      }
      for (let foot = 0; foot < 2; foot++) this.placeLeg(stepping, foot, i * TICK_SECONDS, postures[i]);
      if (i > 0) velocityBetween(postures[i - 1], postures[i], TICK_SECONDS, velocities[i - 1]);
    }
    const [first, second] = velocities;
    for (let step = 0; step < goals.length; step++) {
      const share = step / SKELETON_STEPS_PER_TICK;
      const { posture, velocity } = goals[step];
      mixPostures(postures[0], postures[1], share, posture);
      for (let i = 0; i < velocity.length; i++) velocity[i] = first[i] + (share - 0.5) * (second[i] - first[i]);
      goals[step].phase = (stepping.stride.phase + share * TICK_SECONDS * stepping.stride.rate) % 1;
    }
  }

  /** The pelvis, trunk and arms. */
  private carry(stepping: Stepping, seconds: number, out: Posture): void {
    const { stride, gait, heading, armFreedom } = stepping;
    const { carriage } = stepping.walker;
    const [sampled, walking, running] = this.spare;
    const phase = stride.phase + seconds * stride.rate;
    const run = armFreedom * smoothstep(0, 1, stride.run);
    const size = armFreedom * gait.swing;
    const swing = ({ middle, clip }: Cycle, posture: Posture) =>
      mixPostures(middle, samplePosture(clip, (phase - gait.lag) * clipSeconds(clip), sampled), size, posture);
    if (run === 0 || run === 1) swing(run === 0 ? carriage.walk : carriage.run, out);
    else mixPostures(swing(carriage.walk, walking), swing(carriage.run, running), run, out);
    const [atStrike, midway] = [Math.cos(2 * Math.PI * phase), Math.sin(2 * Math.PI * phase)];
    rotationVector(out, rotationAt(0), hip, 0);
    hip[1] = gait.pelvisAtStrike * atStrike + gait.pelvisMidway * midway;
    hip[0] += gait.tip;
    hip[2] *= TUNING.trunk.pelvisRoll;
    fromRotationVector(hip, 1, out, rotationAt(0));
    yaw(out, 0, heading + seconds * stride.turnRate);
    const twist = gait.trunkAtStrike * atStrike + gait.trunkMidway * midway;
    for (const bone of carriage.trunk) yaw(out, bone, twist / carriage.trunk.length);
    // The head looks the way that it is going.
    let turned = hip[1];
    for (const bone of carriage.trunk) turned += 2 * out[rotationAt(bone) + 1];
    yaw(out, carriage.neck, -turned - 2 * out[rotationAt(carriage.neck) + 1]);
  }

  /** A leg that stands is posed for where the pelvis should be, which draws it there; one in the air, for where it is. */
  private placeLeg(stepping: Stepping, foot: number, seconds: number, posture: Posture): void {
    const leg = stepping.walker.legs[foot];
    const free = stepping.stride.feet[foot].planted
      ? 1 - stepping.touches[foot]
      : smoothstep(0, 0.15, swingOf(stepping, foot));
    fromRotationVector(tilt, free * TUNING.swing.tilt, turn, 0);
    multiply(posture, rotationAt(0), turn, 0, pelvis, 0);
    vec3d.add(rotate(pelvis, 0, leg.hip, 0, hip), posture, hip);
    hip[1] += free * TUNING.swing.height * this.sag;
    poseFoot(stepping, foot, seconds, hip, footPose);
    const own = stepping.stride.feet[foot];
    // A swing starts from where the stance has brought the foot by the next tick.
    if (own.planted && seconds === TICK_SECONDS) {
      vec3d.divScalar(vec3d.subtract(footPose.ankle, own.ankle, own.velocity), TICK_SECONDS, own.velocity);
      own.pitch = footPose.pitch;
    }
    if (own.planted && seconds <= TICK_SECONDS) own.ankle.set(footPose.ankle);
    reachFoot(leg, hip, pelvis, footPose, posture);
  }
}

/** Over the ground, the root is left where it is: only the feet can move it. */
function placeRoot(stepping: Stepping, present: Posture, t: number, out: Posture): void {
  const { walker, stride, acceleration, lift } = stepping;
  for (let k = 0; k < 3; k += 2) out[k] = present[k] + t * (rootVelocity[k] + (t * acceleration[k]) / 2);
  out[1] = stride.level + t * (stride.climb + (t * lift) / 2) + hipHeight(stepping, t) - walker.legs[0].hip[1];
}

/** Turns a bone about its parent's vertical. */
function yaw(posture: Posture, bone: number, angle: number): void {
  fromRotationVector(UP, angle, turn, 0);
  multiply(turn, 0, posture, rotationAt(bone), posture, rotationAt(bone));
}
