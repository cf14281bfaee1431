import { vec3d } from 'wgpu-matrix';
import { siteActivation } from '../../../engine/authoring/emg/sites.ts';
import { POSE_STRIDE, posePoint } from '../../../engine/core/geometry/poses.ts';
import { clamp, GRAVITY, smoothstep, sum } from '../../../engine/core/math.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { forward, leftward, phaseOf } from '../../../engine/simulation/play/stride.ts';
import { findBone } from '../../../engine/simulation/skeleton/edits.ts';
import { rotationAt } from '../../../engine/simulation/skeleton/kinematics.ts';
import { rotate, turnBetween } from '../../../engine/simulation/skeleton/rotations.ts';
import type { Arena } from './arena.ts';

/** What a unit of each fault costs, in the exponent of the reward. */
const WEIGHTS = {
  /** The velocity's error, over a scale that grows with the speed. */
  velocity: 0.9,
  /** Radians, of the chest from upright and of the pelvis from its heading. */
  lean: 1.6,
  yaw: 0.5,
  /** Radians, by which the hips are turned out or in. */
  splay: 0.6,
  /** Metres, by which the ankles are nearer across than `APART`. Nothing else keeps one leg from passing through the other. */
  narrow: 5,
  /** Metres by which the hips are below their plan, and by which that is below the ground's level. */
  crouch: 4,
  /** Metres a second, of a sole that bears. */
  slip: 1,
  /** The mean square of the activations. */
  effort: 4,
  /** The mean square by which the guided groups miss a person's pattern, over its peak. */
  pattern: 0.9,
  /** Body weights, beyond what the gait needs. */
  stamp: 0.4,
  /** Metres, by which the next step has to be moved. */
  stumble: 0.4,
  /** For stepping with nowhere to go. */
  fidget: 0.2,
};

/** The activation that each group is held to at the peak of its pattern, in a walk of 1.3 m/s. */
const PEAKS = { vastusLateralis: 0.27, bicepsFemoris: 0.27, tibialisAnterior: 0.4, gastrocnemiusLateralis: 0.45 };
/** A walker goes from side to side at up to this speed, m/s. */
const WAGGLE = 0.15;
/** Metres, in a walk and in a run. */
const APART = { walk: 0.1, run: 0.07 };
const UP = [0, 1, 0];

const [vector, turn] = [new Float64Array(3), new Float64Array(3)];

/** How unlike a person, and how far from its command, a playable character is in one tick. */
export class Costs {
  readonly faults = { ...WEIGHTS };
  /** Each foot's heel, then its ball, a tick ago. */
  private readonly soles = Array.from({ length: 4 }, () => new Float64Array(3));
  private readonly chest: number;

  constructor(private readonly arena: Arena) {
    this.chest = findBone(arena.stepper.walker.figure, 'chest', 'play');
  }

  begin(): void {
    this.slip();
  }

  measure(): number {
    const { faults } = this;
    const { stepper, goal, activations } = this.arena;
    const { walker, stride, multibody, correction, asked } = stepper;
    const { posture } = multibody.state;
    faults.velocity = this.missVelocity();
    const chestUp = rotate(multibody.poses, POSE_STRIDE * this.chest + 3, UP, 0, vector);
    turnBetween(posture, rotationAt(0), goal.posture, rotationAt(0), turn, 0);
    const lean = Math.max(Math.hypot(chestUp[0], chestUp[2]) - 0.05 - 0.1 * stride.run, 0);
    faults.lean = (lean + Math.hypot(turn[0], turn[2])) / 2;
    faults.yaw = Math.abs(turn[1] - stepper.yielded);
    faults.splay = sum(
      walker.legs.map(({ thigh }) => Math.max(Math.abs(2 * posture[rotationAt(thigh) + 1]) - 0.15, 0)),
    );
    const lowest = Math.min(...stride.feet.map(({ print, landing, planted }) => (planted ? print : landing).place[1]));
    faults.crouch = Math.max(goal.posture[1] - posture[1], 0) + Math.max(lowest - stride.level, 0) / 2;
    faults.narrow = this.narrowness();
    faults.slip = Math.min(this.slip(), 1);
    faults.effort = activations.reduce((sum, activation) => sum + activation * activation, 0) / activations.length;
    faults.pattern = this.missPattern();
    const load = multibody.groundForce / (GRAVITY * multibody.mass);
    faults.stamp = Math.min(Math.max(load - 1.3 - 1.5 * stride.run, 0), 2);
    faults.stumble = Math.min(Math.hypot(correction[0], correction[1]) / walker.size, 0.5);
    faults.fidget = +(asked === 0 && !stride.standing && Math.abs(stepper.turnLeft) < 0.1);
    let cost = 0;
    for (const fault of FAULTS) cost += WEIGHTS[fault] * faults[fault];
    return cost;
  }

  /** Against its pace, which takes up a command as fast as a body can, and which the policy sees. */
  private missVelocity(): number {
    const { stride, velocity, heading } = this.arena.stepper;
    const sideways = Math.max(Math.abs(leftward(velocity, heading)) - WAGGLE * Math.min(stride.rate, 1), 0);
    const along = (stride.speed + forward(velocity, heading)) / 2 - stride.pace;
    const astray = Math.hypot(sideways, along) / (0.45 + 0.1 * stride.pace);
    return astray * Math.min(5 * astray, 1);
  }

  private narrowness(): number {
    const { walker, stride, multibody, heading } = this.arena.stepper;
    const [left, right] = walker.legs.map(({ foot, ankle }) =>
      leftward(posePoint(multibody.poses, foot, ankle, vector), heading),
    );
    return clamp(APART.walk + stride.run * (APART.run - APART.walk) - (left - right) / walker.size, 0, 0.15);
  }

  /** A foot that rolls has one end still. */
  private slip(): number {
    const { walker, multibody, touches } = this.arena.stepper;
    let slip = 0;
    for (const [foot, { ankle, sole, foot: bone }] of walker.legs.entries()) {
      const speeds = [sole.heel, sole.ball].map((ahead, end) => {
        const before = this.soles[2 * foot + end];
        posePoint(multibody.poses, bone, vec3d.set(ankle[0], 0, ankle[2] + ahead, vector), vector);
        const moved = Math.hypot(vector[0] - before[0], vector[2] - before[2]);
        before.set(vector);
        return moved / TICK_SECONDS;
      });
      slip += touches[foot] * Math.min(...speeds);
    }
    return slip;
  }

  /** Only in a steady walk on level ground, at a usual speed, which is what the pattern is of. */
  private missPattern(): number {
    const { walker, stride, asked, turnLeft, multibody } = this.arena.stepper;
    const [left, right] = stride.feet;
    const isLevel = Math.abs(left.print.place[1] - right.print.place[1]) < 0.01;
    if (stride.pace !== asked || Math.abs(turnLeft) > 0.1 || !isLevel || multibody.mass > walker.mass + 1) return 0;
    let missed = 0;
    for (const pattern of walker.patterns) {
      const { channel, curve, foot } = pattern;
      const wanted = curve[Math.floor(curve.length * phaseOf(stride, foot))];
      missed += Math.min((siteActivation(pattern, this.arena.activations) / PEAKS[channel] - wanted) ** 2, 2);
    }
    return (smoothstep(0.6, 1, asked) * smoothstep(2, 1.6, asked) * missed) / walker.patterns.length;
  }
}

const FAULTS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
