import { type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { centreOfMass, type MotionState, poseFigure, restState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { turnBetween } from '../skeleton/rotations.ts';
import { GroundForces } from './ground-forces.ts';
import { InverseDynamics } from './inverse-dynamics.ts';
import { PoseFeed } from './pose-feed.ts';

/** Bones that go where they are told. In place of being moved by torques, it finds the torques that would move it so. */
export class PosedSkeleton {
  readonly state: MotionState;
  readonly poses: Poses;
  /** Where it is to be at the end of this tick, and how it is moving there. */
  readonly feed: PoseFeed;
  /** Undefined for a figure that is fixed, or in water. */
  readonly ground: GroundForces | undefined;
  private readonly dynamics: InverseDynamics;
  /** Of each bone with its load, kg. */
  private readonly masses: Float64Array;
  private readonly point = new Float64Array(3);
  private pushes: { bone: number; ticks: number; force: Vec3 }[] = [];

  constructor(
    readonly model: { readonly figure: Figure },
    dofs: readonly Dof[],
  ) {
    const { figure } = model;
    this.state = restState(figure);
    this.poses = restPoses(figure.bones.length);
    this.feed = new PoseFeed(figure);
    this.ground = figure.bones[0].joint.type === 'free' && !figure.submerged ? new GroundForces(figure) : undefined;
    this.dynamics = new InverseDynamics(figure, dofs);
    this.masses = Float64Array.from(figure.bones, ({ mass }) => mass);
  }

  /** Starts afresh from `state`. Pushes end, but loads stay. */
  reset({ posture, velocity }: MotionState): void {
    this.pushes = [];
    this.state.posture.set(posture);
    this.state.velocity.set(velocity);
    this.feed.restart(posture);
    poseFigure(this.model.figure, posture, this.poses);
  }

  /** It does not give way, so its muscles brace against the force. @param force Newtons, in the world's axes. */
  push(bone: number, force: Vec3, seconds: number): void {
    this.pushes.push({ bone, force, ticks: seconds / TICK_SECONDS });
  }

  /** Gives a bone this many kilograms to carry, in place of what it was given before. */
  carry(bone: number, mass: number): void {
    this.masses[bone] = this.model.figure.bones[bone].mass + mass;
  }

  /** The floor's upward force, newtons. */
  get groundForce(): number {
    return this.ground?.forces.reduce((sum, force, i) => (i % 3 === 1 ? sum + force : sum), 0) ?? 0;
  }

  /** Writes the torque that each dof needs for the feed's motion. */
  findTorques(torques: Float64Array): void {
    const { dynamics, point } = this;
    const { poses, stencil, floor } = this.feed;
    const { figure } = this.model;
    dynamics.begin(poses, stencil, this.masses);
    for (const push of this.pushes) {
      const force = push.force.map((value) => value * Math.min(push.ticks, 1));
      dynamics.push(push.bone, posePoint(poses, push.bone, figure.bones[push.bone].box.centre, point), force);
      push.ticks--;
    }
    if (this.pushes.length > 0) this.pushes = this.pushes.filter(({ ticks }) => ticks > 0);
    this.ground?.apply(dynamics, poses, stencil, centreOfMass(figure, poses, point), floor);
    dynamics.finish(poses, torques);
  }

  /** Moves to the feed's posture. */
  arrive(): void {
    const { posture, velocity } = this.state;
    const next = this.feed.posture;
    for (let k = 0; k < 3; k++) velocity[k] = next[k] - posture[k];
    for (let bone = 0; spinAt(bone) < velocity.length; bone++) {
      turnBetween(posture, rotationAt(bone), next, rotationAt(bone), velocity, spinAt(bone));
    }
    for (let i = 0; i < velocity.length; i++) velocity[i] /= TICK_SECONDS;
    posture.set(next);
    this.poses.set(this.feed.poses);
  }

  /** All that the next tick depends on. */
  saveState(): Float64Array {
    const pushes = this.pushes.flatMap(({ bone, ticks, force }) => [bone, ticks, ...force]);
    return Float64Array.from([...this.carried().flatMap((array) => [...array]), ...pushes]);
  }

  /** @param state As a posed skeleton of the same figure saved it. */
  loadState(state: Float64Array): void {
    let at = 0;
    for (const array of this.carried()) {
      array.set(state.subarray(at, at + array.length));
      at += array.length;
    }
    for (this.pushes = []; at < state.length; at += 5) {
      const [bone, ticks, x, y, z] = state.subarray(at);
      this.pushes.push({ bone, ticks, force: [x, y, z] });
    }
    poseFigure(this.model.figure, this.state.posture, this.poses);
  }

  /** Lets go of the host's skeleton. */
  dispose(): void {
    this.feed.host = undefined;
  }

  private carried(): Float64Array[] {
    const { masses, state, ground, feed } = this;
    return [masses, state.posture, state.velocity, ...(ground ? [ground.belt] : []), ...feed.carried()];
  }
}
