import { type EntityId, hasComponent } from 'bitecs';
import { SKELETON_STEPS_PER_TICK } from '../core/time.ts';
import { FeedForward } from './control/feed-forward.ts';
import { dofGains } from './control/gains.ts';
import type { MuscleNetwork } from './control/muscle-network.ts';
import type { Policy } from './control/policy.ts';
import { StablePd } from './control/stable-pd.ts';
import { InverseDynamics } from './follow/inverse-dynamics.ts';
import { isLocked } from './follow/ligaments.ts';
import { PoseStream } from './follow/pose-stream.ts';
import { Support } from './follow/support.ts';
import { Lines } from './lines/lines.ts';
import { atRevision } from './skeleton/figure.ts';
import { Multibody, type MultibodyModel } from './skeleton/multibody.ts';
import { attach, detach, type Row, rowOf, type World } from './world.ts';

// The components that say how a character moves. They come and go between ticks, and its `Skeleton` and muscles go on.

export interface Networks {
  readonly policy: Policy;
  readonly muscleNetwork: MuscleNetwork;
}

/** Hands the skeleton to physics, as it now stands and moves. */
export function makeSimulated(world: World, character: EntityId, model: MultibodyModel): void {
  const { Contacts, Musculoskeleton, Physics, Skeleton } = world.components;
  release(world, character);
  const multibody = new Multibody(model, rowOf(Skeleton, character));
  multibody.revision = Musculoskeleton.revision[character];
  multibody.reset(multibody.state);
  attach(world, character, Physics, { multibody, pd: new StablePd(multibody) });
  attach(world, character, Contacts, { list: multibody.contacts });
  Musculoskeleton.period[character] = 1;
  Musculoskeleton.lines[character].lock(() => false);
}

/** Has the skeleton go where its clip says, on from where it now is. */
export function makePosed(world: World, character: EntityId): void {
  const { Contacts, Following, Musculoskeleton, Skeleton } = world.components;
  release(world, character);
  const { figure, state } = rowOf(Skeleton, character);
  const lines = Musculoskeleton.lines[character];
  const stream = new PoseStream(figure);
  stream.restart(state.posture);
  const { dofs } = lines.routes;
  const support = new Support(
    figure,
    dofs,
    dofGains(figure).map(({ torqueScale }) => torqueScale),
  );
  attach(world, character, Following, { stream, dynamics: new InverseDynamics(figure, dofs), support });
  attach(world, character, Contacts, { list: support.contacts });
  Musculoskeleton.period[character] = SKELETON_STEPS_PER_TICK;
  lines.lock((dof) => isLocked(figure, dof));
}

/** For a simulated character, which takes on the physics that the controller was trained under. */
export function addController(world: World, character: EntityId, networks: Networks): void {
  const { Controller, Musculoskeleton, Physics } = world.components;
  setRevision(world, character, networks.policy.physicsRevision);
  Physics.multibody[character].sync();
  const feedForward = new FeedForward(Physics.multibody[character], Musculoskeleton.lines[character].placement);
  attach(world, character, Controller, { ...networks, feedForward });
}

/** Puts a character under a revision of the physics, with the lines that its figure then had. */
export function setRevision(world: World, character: EntityId, revision: number): void {
  const { Following, Musculoskeleton, Physics, Skeleton } = world.components;
  const figure = atRevision(Skeleton.figure[character], revision);
  Musculoskeleton.revision[character] = revision;
  if (hasComponent(world, character, Physics)) Physics.multibody[character].revision = revision;
  if (figure === Musculoskeleton.lines[character].figure) return;
  // The feed-forward reads the same placement.
  const lines = new Lines(figure, Musculoskeleton.lines[character].placement);
  if (hasComponent(world, character, Following)) lines.lock((dof) => isLocked(figure, dof));
  lines.update(Skeleton.poses[character]);
  Musculoskeleton.lines[character] = lines;
}

/** For a posed character, which jumps to the host's pose in the next tick, or without a host back to its clip's. */
export function setHost(world: World, character: EntityId, host: Row<World['components']['Host']> | undefined): void {
  const { Following, Host } = world.components;
  detach(world, character, Host);
  if (!host) return;
  attach(world, character, Host, host);
  Following.stream[character].forgetHost();
}

function release(world: World, character: EntityId): void {
  const { Controller, Following, Host, Physics, Reference } = world.components;
  if (hasComponent(world, character, Physics)) Physics.multibody[character].dispose();
  for (const component of [Physics, Controller, Following, Host]) detach(world, character, component);
  Reference.offsets[character].fill(0);
}
