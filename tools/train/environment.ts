import { SKELETON_STEP, SKELETON_STEPS_PER_TICK, STEPS_PER_ACTION, TICK_SECONDS } from '../../engine/core/time.ts';
import { Drive, type DriveModel } from '../../engine/simulation/control/drive.ts';
import type { MuscleNetwork } from '../../engine/simulation/control/muscle-network.ts';
import { Observer } from '../../engine/simulation/control/observer.ts';
import { type Clip, clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { Course, type Goal, restGoal } from '../../engine/simulation/motion/course.ts';
import { Judge } from './reward.ts';
import type { Stage } from './stages.ts';
import type { Task } from './worker.ts';

/** `timeout` is no fault of the policy's, so what would have followed it still counts. */
export type Outcome = 'going' | 'failed' | 'timeout';

/** The task of following a clip, on the same `Drive` and `Observer` that the runtime uses. */
export class Environment {
  readonly drive: Drive;
  readonly observer: Observer;
  course = new Course();
  /** Of the last `step`, from 0 to 1. */
  reward = 0;
  /** The floor's greatest upward force in the last `step`, in body weights. */
  groundForce = 0;
  /** The muscle network's own ‖L a + b − τ_des‖, before the trim: the mean over the last `step`, N m. */
  private missed = 0;
  private readonly clip: Clip;
  /** Where the clip is, and where it was a step before. */
  private goal: Goal;
  private lastGoal: Goal;
  private readonly judge: Judge;
  private readonly weight: number;
  private start = 0;
  private steps = 0;
  private limit = 0;
  private turned = false;

  constructor(
    model: DriveModel,
    private readonly muscles: MuscleNetwork,
    { motion, plan }: Task,
  ) {
    const { figure } = model.skeleton;
    this.drive = new Drive(model, muscles);
    this.observer = new Observer(figure, motion.symmetric);
    this.clip = motion.target;
    this.goal = restGoal(figure);
    this.lastGoal = restGoal(figure);
    this.judge = new Judge(figure, plan, this.observer.error);
    this.weight = 9.81 * figure.bones.reduce((sum, { mass }) => sum + mass, 0);
  }

  /** Since the episode began. */
  get seconds(): number {
    return this.steps * SKELETON_STEP;
  }

  /** On the clip's clock. */
  get time(): number {
    return this.start + this.seconds;
  }

  /** @param seconds How long the episode may last. */
  reset(phase: number, seconds: number): void {
    this.start = phase * clipSeconds(this.clip);
    this.steps = 0;
    this.limit = seconds;
    this.course = new Course();
    this.course.sample(this.clip, this.start, this.goal);
    for (const bone of this.drive.lines.figure.bones.keys()) this.drive.skeleton.carry(bone, 0);
    this.drive.reset(this.goal, this.clip.placed);
    this.observer.observe(this.drive.skeleton.state, this.goal, this.goal.phase);
  }

  /** @param onActivate Called with each step's number and phase once its activations are chosen. */
  step(action: Float32Array, onActivate?: (step: number, phase: number) => void): Outcome {
    const { drive } = this;
    const { state } = drive.skeleton;
    this.observer.aim(action, drive.offsets);
    this.reward = 0;
    this.missed = 0;
    this.groundForce = 0;
    for (let step = 0; step < STEPS_PER_ACTION; step++) {
      if (step % SKELETON_STEPS_PER_TICK === 0) this.steer();
      this.steps++;
      [this.lastGoal, this.goal] = [this.goal, this.lastGoal];
      this.course.sample(this.clip, this.time, this.goal);
      drive.activate(this.goal, this.lastGoal);
      this.missed += this.muscles.missed / STEPS_PER_ACTION;
      onActivate?.(step, this.goal.phase);
      if (!drive.move()) return 'failed';
      this.groundForce = Math.max(this.groundForce, drive.skeleton.groundForce / this.weight);
    }
    const { goal } = this;
    this.observer.observe(state, goal, goal.phase);
    this.reward = this.judge.reward(state, goal);
    if (this.judge.failed(state, goal)) return 'failed';
    return this.seconds + SKELETON_STEP / 2 >= this.limit ? 'timeout' : 'going';
  }

  /** The last `step`'s reward, with a share of it for grace. */
  rewardWith({ share, missed }: Stage['grace']): number {
    return this.reward + share * (this.judge.grace(this.groundForce, this.missed / missed) - this.reward);
  }

  /** As in the runtime, the heading holds through each tick. */
  private steer(): void {
    const { course } = this;
    const turning = course.wanted !== course.heading;
    course.advance(TICK_SECONDS);
    if (turning || this.turned) course.sample(this.clip, this.time, this.goal);
    this.turned = turning;
  }
}
