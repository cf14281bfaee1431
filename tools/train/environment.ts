import type { EntityId } from 'bitecs';
import { GRAVITY, sum } from '../../engine/core/math.ts';
import { runSchedule, withoutSystem, withSystem } from '../../engine/core/schedule.ts';
import { SKELETON_STEP, STEPS_PER_ACTION, TICK_SECONDS, TICKS_PER_ACTION } from '../../engine/core/time.ts';
import { Observer } from '../../engine/simulation/control/observer.ts';
import { type Networks, setAssist } from '../../engine/simulation/modes.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { Course, type Goal } from '../../engine/simulation/motion/course.ts';
import { startClip } from '../../engine/simulation/reset.ts';
import type { MultibodyModel } from '../../engine/simulation/skeleton/multibody.ts';
import type { Skeleton } from '../../engine/simulation/skeleton/skeleton.ts';
import { despawnCharacter, spawnCharacter } from '../../engine/simulation/spawn.ts';
import { createWorld, detach, type Row, rowOf, type Schedule, type World } from '../../engine/simulation/world.ts';
import { inferPolicy } from '../../systems/infer-policy.ts';
import { judgeBalance } from '../../systems/judge-balance.ts';
import { sampleClips } from '../../systems/sample-clips.ts';
import { CONTROL_SCHEDULE } from '../../systems/schedule.ts';
import { stepSkeletons } from '../../systems/step-skeletons.ts';
import { ImitationReward } from './reward.ts';
import type { Stage } from './stages.ts';
import type { Task } from './task.ts';

/** `timeout` is no fault of the policy's, so what would have followed it still counts. */
export type Outcome = 'going' | 'failed' | 'timeout';

/** Is called after each skeleton step, with its number in the action and the phase that it went to. */
export type OnStep = (step: number, phase: number) => void;

/** The trainer chooses the actions, and judges falls, itself. It must see the reference first, so clips are sampled as a tick ends. */
const SCHEDULE = [inferPolicy, sampleClips, judgeBalance].reduce(withoutSystem, CONTROL_SCHEDULE);

/** The task of following a clip: a world of one character, stepped by the runtime's own systems. */
export class Environment {
  readonly skeleton: Skeleton;
  readonly muscles: Row<World['components']['Musculoskeleton']>;
  readonly desiredTorques: Float64Array;
  readonly observer: Observer;
  /** Of the last `step`, from 0 to 1. */
  reward = 0;
  /** The floor's greatest upward force in the last `step`, in body weights. */
  groundForce = 0;
  /** The muscle network's own ‖L a + b − τ_des‖, before the trim: the mean over the last `step`, N m. */
  private missed = 0;
  private readonly world = createWorld();
  private readonly character: EntityId;
  private readonly schedule: Schedule;
  private readonly imitation: ImitationReward;
  /** Newtons. */
  private readonly weight: number;
  private onStep: OnStep | undefined;
  private steps = 0;
  private limit = 0;

  constructor(
    physics: MultibodyModel,
    private readonly networks: Networks,
    private readonly task: Task,
  ) {
    const { figure, motion, plan } = task;
    const { DesiredTorque, Musculoskeleton, Physics, Skeleton } = this.world.components;
    this.character = spawnCharacter(this.world, { name: 'trainee', figure, motion, physics, networks });
    Physics.multibody[this.character].listsContacts = false;
    this.skeleton = rowOf(Skeleton, this.character);
    this.muscles = rowOf(Musculoskeleton, this.character);
    this.desiredTorques = DesiredTorque.torques[this.character];
    this.observer = new Observer(figure, motion.symmetric);
    this.imitation = new ImitationReward(figure, plan, this.observer.error);
    this.weight = GRAVITY * sum(figure.bones.map(({ mass }) => mass));
    this.schedule = withSystem(
      SCHEDULE,
      { name: 'measure-step', run: () => this.measureStep() },
      { after: stepSkeletons.name },
    );
  }

  /** Since the episode began. */
  get seconds(): number {
    return this.steps * SKELETON_STEP;
  }

  /** On the clip's clock. */
  get time(): number {
    return this.seconds - this.world.components.Playback.startTick[this.character] * TICK_SECONDS;
  }

  /** At which the next action begins. */
  get phase(): number {
    return this.world.components.Reference.goals[this.character][0].phase;
  }

  get course(): Course {
    return this.world.components.Playback.course[this.character];
  }

  /** The share of the cap that an assist may use from now on. At 0 there is none. */
  set assist(share: number) {
    if (share > 0) setAssist(this.world, this.character, share);
    else detach(this.world, this.character, this.world.components.Assist);
  }

  /** @param seconds How long the episode may last. */
  reset(phase: number, seconds: number): void {
    const { world, character } = this;
    this.limit = seconds;
    this.skeleton.loads.fill(0);
    world.tick = this.steps = 0;
    world.diverged.clear();
    world.components.Playback.course[character] = new Course();
    startClip(world, character, (phase * clipSeconds(this.task.motion.target)) / TICK_SECONDS);
    sampleClips.run(world);
    this.observe();
  }

  step(action: Float32Array, onStep?: OnStep): Outcome {
    const { world } = this;
    this.observer.aim(
      this.networks.policy.withRhythm(action, this.phase, sum(this.skeleton.loads)),
      world.components.Reference.offsets[this.character],
    );
    this.onStep = onStep;
    this.reward = this.missed = this.groundForce = 0;
    for (let tick = 0; tick < TICKS_PER_ACTION; tick++) {
      runSchedule(world, this.schedule, world.tick);
      world.tick++;
      if (world.diverged.size > 0) return 'failed';
      sampleClips.run(world);
    }
    const goal = this.observe();
    this.reward = this.imitation.reward(this.skeleton.state, goal);
    if (this.imitation.failed(this.skeleton.state, goal)) return 'failed';
    return this.seconds + SKELETON_STEP / 2 >= this.limit ? 'timeout' : 'going';
  }

  /** The last `step`'s reward, with a share of it given over to the regulariser. */
  rewardWith({ share, missed }: Stage['regulariser']): number {
    return this.reward + share * (this.imitation.regulariser(this.groundForce, this.missed / missed) - this.reward);
  }

  dispose(): void {
    despawnCharacter(this.world, this.character);
  }

  private observe(): Goal {
    const [goal] = this.world.components.Reference.goals[this.character];
    this.observer.observe(this.skeleton.state, goal, goal.phase);
    return goal;
  }

  private measureStep(): void {
    const { world, character } = this;
    const { Physics, Reference } = world.components;
    this.steps++;
    if (world.diverged.size > 0) return;
    this.missed += this.networks.muscleNetwork.missed / STEPS_PER_ACTION;
    this.groundForce = Math.max(this.groundForce, Physics.multibody[character].groundForce / this.weight);
    this.onStep?.((this.steps - 1) % STEPS_PER_ACTION, Reference.goals[character][world.substep + 1].phase);
  }
}
