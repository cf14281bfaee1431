import { mean } from '../../../engine/core/math.ts';
import { TICK_SECONDS, TICKS_PER_ACTION, TICKS_PER_SECOND } from '../../../engine/core/time.ts';
import { type GaitController, GaitPolicy } from '../../../engine/simulation/play/policy.ts';
import { rotationAt } from '../../../engine/simulation/skeleton/kinematics.ts';
import { rotate } from '../../../engine/simulation/skeleton/rotations.ts';
import { Arena, type Build, type Setting } from '../../train/play/arena.ts';

/** A speed or a heading "at" a tick is the mean over this many about it, which is about a step. */
const WINDOW = 30;

/** The body in one tick. */
export interface Moment {
  /** Of the centre of mass. */
  readonly place: readonly number[];
  readonly velocity: readonly number[];
  /** The way that the pelvis faces. */
  readonly facing: readonly number[];
  readonly isAirborne: boolean;
  readonly isStanding: boolean;
}

/** A playable character under test, and all that it has done since `begin`. */
export class Trial {
  readonly arena: Arena;
  moments: Moment[] = [];
  fell = false;
  private readonly policy: GaitPolicy | undefined;

  /** @param controller Left out, the policy's output is zero. */
  constructor(build: Build, controller: GaitController | undefined) {
    this.arena = new Arena(build);
    this.policy = controller && new GaitPolicy(build.model.figure, controller);
  }

  begin(setting?: Setting): this {
    this.arena.begin(setting);
    this.moments = [];
    this.fell = false;
    return this;
  }

  move(speed: number, heading = 0): this {
    this.arena.command.set([speed * Math.sin(heading), speed * Math.cos(heading)]);
    return this;
  }

  /** Does nothing once it has fallen. */
  play(seconds: number, onTick?: () => void): this {
    const { arena, policy } = this;
    const { stepper } = arena;
    for (let tick = 0; tick < Math.round(seconds * TICKS_PER_SECOND) && !this.fell; tick++) {
      if (arena.world.tick % TICKS_PER_ACTION === 0) policy?.act(stepper, arena.goal, arena.offsets);
      this.fell = !arena.tick();
      this.moments.push({
        place: [...stepper.centre],
        velocity: [...stepper.velocity],
        facing: [...rotate(stepper.multibody.state.posture, rotationAt(0), [0, 0, 1], 0, new Float64Array(3))],
        isAirborne: stepper.multibody.groundForce === 0,
        isStanding: stepper.stride.standing,
      });
      onTick?.();
    }
    return this;
  }

  /** The mean over the last `seconds` of the velocity along a heading. */
  speed(seconds: number, heading = 0): number {
    const velocities = this.moments.slice(-seconds * TICKS_PER_SECOND).map(({ velocity }) => velocity);
    return this.fell ? 0 : mean(velocities.map(([x, , z]) => x * Math.sin(heading) + z * Math.cos(heading)));
  }

  /** Plays on, and times how long it is until `holds` is true of a vector's x and z for good. A fall takes for ever. */
  settle(seconds: number, vector: 'velocity' | 'facing', holds: (x: number, z: number) => boolean): number {
    const first = this.moments.length;
    const { moments, fell } = this.play(seconds);
    const held = moments.slice(first, -WINDOW / 2).map((_, i) => {
      const about = moments.slice(Math.max(first + i - WINDOW / 2, 0), first + i + WINDOW / 2);
      const [x, z] = [0, 2].map((k) => mean(about.map((moment) => moment[vector][k])));
      return holds(x, z);
    });
    return fell || !held.at(-1) ? Number.POSITIVE_INFINITY : (held.lastIndexOf(false) + 1) * TICK_SECONDS;
  }
}
