import type { EntityId } from 'bitecs';
import { createPlayer } from '../../../api/load-player.ts';
import type { HumanOptions } from '../../../engine/authoring/human/options.ts';
import { calibratedHuman } from '../../../engine/authoring/lines/calibrate.ts';
import { runSchedule, withoutSystem } from '../../../engine/core/schedule.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../../../engine/core/time.ts';
import { hasFallen } from '../../../engine/simulation/assist/falls.ts';
import { type ColliderParts, DEFAULT_FLOOR, spawnCollider } from '../../../engine/simulation/level/colliders.ts';
import type { Player } from '../../../engine/simulation/modes.ts';
import { Course, type Goal } from '../../../engine/simulation/motion/course.ts';
import { LEG_DOF } from '../../../engine/simulation/play/legs.ts';
import type { Stepper } from '../../../engine/simulation/play/stepper.ts';
import { levelOf } from '../../../engine/simulation/queries.ts';
import { startClip } from '../../../engine/simulation/reset.ts';
import { findBone, type Load } from '../../../engine/simulation/skeleton/edits.ts';
import { restState } from '../../../engine/simulation/skeleton/kinematics.ts';
import type { Ligament } from '../../../engine/simulation/skeleton/ligaments.ts';
import { compileMultibody, type MultibodyModel } from '../../../engine/simulation/skeleton/multibody.ts';
import { despawnCharacter, spawnCharacter } from '../../../engine/simulation/spawn.ts';
import { createWorld, discardEntity, type System } from '../../../engine/simulation/world.ts';
import { inferPolicy } from '../../../systems/infer-policy.ts';
import { judgeBalance } from '../../../systems/judge-balance.ts';
import { planSteps } from '../../../systems/plan-steps.ts';
import { CONTROL_SCHEDULE } from '../../../systems/schedule.ts';

/** The trainer chooses the actions, and judges falls, itself. It must see the plan first, so steps are planned as a tick ends. */
const SCHEDULE = ([inferPolicy, planSteps, judgeBalance] as System[]).reduce(withoutSystem, CONTROL_SCHEDULE);

export interface Build {
  readonly model: MultibodyModel;
  readonly player: Player;
}

export async function prepareBuild(options: HumanOptions): Promise<Build> {
  const figure = calibratedHuman(options);
  return { model: await compileMultibody(figure), player: createPlayer(figure) };
}

/** What an episode begins with. */
export interface Setting {
  readonly ground?: readonly ColliderParts[];
  readonly loads?: readonly Load[];
  readonly heading?: number;
}

/** A world of one playable character, stepped by the runtime's own systems. */
export class Arena {
  readonly world = createWorld();
  readonly stepper: Stepper;
  readonly command: Float64Array;
  readonly offsets: Float64Array;
  readonly activations: Float64Array;
  /** Where it should be as this tick begins. */
  readonly goal: Goal;
  private readonly character: EntityId;
  private readonly ligaments: readonly Ligament[];

  constructor({ model, player }: Build) {
    const { figure } = model;
    const { Command, Gait, Musculoskeleton, Reference } = this.world.components;
    const { posture } = restState(figure);
    const clip = { frameTime: 1, frames: [posture, posture], loop: true, driven: [] };
    const motion = { reference: clip, target: clip, symmetric: true };
    const character = spawnCharacter(this.world, { name: 'player', figure, motion, physics: model, player });
    this.character = character;
    this.stepper = Gait.stepper[character];
    this.stepper.multibody.listsContacts = false;
    this.ligaments = this.stepper.multibody.ligaments;
    this.command = Command.velocity[character];
    this.offsets = Reference.offsets[character];
    this.activations = Musculoskeleton.activations[character];
    [this.goal] = Reference.goals[character];
  }

  /** Since the episode began. */
  get seconds(): number {
    return this.world.tick * TICK_SECONDS;
  }

  get course(): Course {
    return this.world.components.Playback.course[this.character];
  }

  /** A training wheel: a spring that keeps each hip from twisting, N m a radian. It begins at 0, as a player's always is. */
  set brace(stiffness: number) {
    const { multibody, walker } = this.stepper;
    const hips = walker.legs.map(({ thigh: bone, dofs }): Ligament => {
      return { bone, axis: [0, 1, 0], dof: dofs[LEG_DOF.hipTwist], stiffness: stiffness * walker.stiffening };
    });
    multibody.ligaments = stiffness > 0 ? [...this.ligaments, ...hips] : this.ligaments;
  }

  begin({ ground = [DEFAULT_FLOOR], loads = [], heading = 0 }: Setting = {}): void {
    const { world, character } = this;
    const { multibody, walker } = this.stepper;
    for (const collider of Array.from(levelOf(world).colliders)) discardEntity(world, collider);
    for (const parts of ground) spawnCollider(world, parts);
    multibody.loads.fill(0);
    for (const { bone, mass } of loads) multibody.loads[findBone(walker.figure, bone, 'loads')] += mass;
    multibody.sync();
    world.tick = 0;
    world.diverged.clear();
    world.components.Playback.course[character] = new Course(heading);
    this.command.fill(0);
    startClip(world, character, 0);
    planSteps.run(world);
  }

  /** @returns False once it has fallen. */
  tick(): boolean {
    const { world } = this;
    runSchedule(world, SCHEDULE, world.tick);
    world.tick++;
    const aimed = world.components.Reference.goals[this.character][SKELETON_STEPS_PER_TICK];
    if (world.diverged.size > 0 || hasFallen(this.stepper.multibody.state.posture, aimed.posture)) return false;
    planSteps.run(world);
    return true;
  }

  dispose(): void {
    despawnCharacter(this.world, this.character);
  }
}
