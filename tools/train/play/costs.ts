import { vec3d } from 'wgpu-matrix';
import { siteActivation } from '../../../engine/authoring/emg/sites.ts';
import { POSE_STRIDE, posePoint } from '../../../engine/core/geometry/poses.ts';
import { GRAVITY, smoothstep } from '../../../engine/core/math.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { phaseOf } from '../../../engine/simulation/play/stride.ts';
import { findBone } from '../../../engine/simulation/skeleton/edits.ts';
import { rotationAt } from '../../../engine/simulation/skeleton/kinematics.ts';
import { rotate, turnBetween } from '../../../engine/simulation/skeleton/rotations.ts';
import type { Arena } from './arena.ts';

/** What a unit of each fault costs, in the exponent of the reward. */
const WEIGHTS = {
  /** The velocity's error, over a scale that grows with the speed. */
  velocity: 0.7,
  /** Radians, of the chest from upright and of the pelvis from its heading. */
  lean: 1.6,
  yaw: 0.7,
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
  stumble: 0.6,
  /** For stepping with nowhere to go. */
  fidget: 0.2,
};

/** The activation that each group is held to at the peak of its pattern, in a walk of 1.3 m/s. */
const PEAKS = { vastusLateralis: 0.27, bicepsFemoris: 0.27, tibialisAnterior: 0.4, gastrocnemiusLateralis: 0.45 };
/** The velocity is averaged over about this long, seconds. */
const VELOCITY_TIME = 0.3;
/** It is held to a velocity that nears its command at this rate, m/s². */
const KEENNESS = 1.7;
const UP = [0, 1, 0];

const [vector, turn] = [new Float64Array(3), new Float64Array(3)];

/** How unlike a person, and how far from its command, a playable character is in one tick. */
export class Costs {
  readonly faults = { ...WEIGHTS };
  private readonly velocity = new Float64Array(3);
  /** Where that would be if it were keen, and the same averaged alike. */
  private readonly keen = new Float64Array(3);
  private readonly due = new Float64Array(3);
  /** Each foot's heel, then its ball, a tick ago. */
  private readonly soles = Array.from({ length: 4 }, () => new Float64Array(3));
  private readonly chest: number;

  constructor(private readonly arena: Arena) {
    this.chest = findBone(arena.stepper.walker.figure, 'chest', 'play');
  }

  begin(): void {
    for (const velocity of [this.velocity, this.keen, this.due]) velocity.fill(0);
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
    const lowest = Math.min(...stride.feet.map(({ print, landing, planted }) => (planted ? print : landing).place[1]));
    faults.crouch = Math.max(goal.posture[1] - posture[1], 0) + Math.max(lowest - stride.level, 0) / 2;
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

  private missVelocity(): number {
    const { velocity, keen, due } = this;
    const { stepper, command } = this.arena;
    vec3d.subtract(vec3d.set(command[0], 0, command[1], vector), keen, vector);
    vec3d.add(keen, vec3d.truncate(vector, KEENNESS * TICK_SECONDS, vector), keen);
    vec3d.lerp(due, keen, TICK_SECONDS / VELOCITY_TIME, due);
    vec3d.lerp(velocity, stepper.velocity, TICK_SECONDS / VELOCITY_TIME, velocity);
    const astray = Math.hypot(velocity[0] - due[0], velocity[2] - due[2]) / (0.4 + 0.15 * vec3d.length(due));
    return Math.min(astray * Math.min(5 * astray, 1), 1 + astray / 3);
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
    const isSteady = Math.abs(vec3d.length(this.due) - asked) < 0.15;
    if (!isSteady || Math.abs(turnLeft) > 0.1 || !isLevel || multibody.mass > walker.mass + 1) return 0;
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
