import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { createAssistTotals } from '../../components/assist.ts';
import { SKELETON_STEPS_PER_TICK } from '../core/time.ts';
import { beginHandover } from './assist/handover.ts';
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
import type { GaitPolicy } from './play/policy.ts';
import type { Stepper } from './play/stepper.ts';
import { type Dof, listDofs } from './skeleton/dofs.ts';
import { atRevision, type Figure, standsOnFloor } from './skeleton/figure.ts';
import { findLigaments } from './skeleton/ligaments.ts';
import { Multibody, type MultibodyModel } from './skeleton/multibody.ts';
import type { Placement } from './skeleton/placement.ts';
import { attach, detach, type Row, rowOf, type World } from './world.ts';

// The components that say how a character moves. They come and go between ticks, and its `Skeleton` and muscles go on.

/**
 * A sole that bears weight is this deep in the floor, metres. A posed one only grazes it, so its calf would pull against
 * nothing for a step, and flick the foot.
 */
const SETTLED = 0.003;

export interface Networks {
  readonly policy: Policy;
  readonly muscleNetwork: MuscleNetwork;
}

/** What makes a figure playable. It is loaded only for those that are. */
export interface Player {
  createStepper(multibody: Multibody, placement: Placement): Stepper;
  readonly policy: GaitPolicy | undefined;
}

type Following = Row<World['components']['Following']>;
export type Reflexes = Row<World['components']['Reflexes']>;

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

/** Hands a character that has `Reflexes` to physics, to track its clip or its host with an assist. */
export function makeAssisted(world: World, character: EntityId, share = 1): void {
  const { Following, Host, Physics, Reflexes } = world.components;
  const following = hasComponent(world, character, Following) ? rowOf(Following, character) : undefined;
  const host = hasComponent(world, character, Host) && rowOf(Host, character);
  makeSimulated(world, character, Reflexes.model[character]);
  if (host) attach(world, character, Host, host);
  attachTracker(world, character, share, following);
  const multibody = Physics.multibody[character];
  if (following && standsOnFloor(multibody.model.figure)) multibody.reset(multibody.state, -SETTLED);
}

/** For a simulated character. @param followed What it had as a posed one. */
export function attachTracker(world: World, character: EntityId, share: number, followed?: Following): void {
  const { DesiredTorque, Skeleton, Tracker } = world.components;
  const { figure, state } = rowOf(Skeleton, character);
  const following = followed ?? startFollowing(figure, state.posture);
  attach(world, character, Tracker, {
    ...following,
    aim: state.posture.slice(),
    shift: new Float64Array(3),
    obstacle: new Float64Array(3),
    lacking: new Float64Array(6),
    torques: DesiredTorque.torques[character].slice(),
    belt: following.support.belt.slice(),
    strain: 0,
    missedTicks: 0,
    misplaced: false,
  });
  setAssist(world, character, share);
}

/** Gives a simulated character an assist, or changes the share of the cap that its own may use. */
export function setAssist(world: World, character: EntityId, share: number): void {
  const { Assist } = world.components;
  if (!hasComponent(world, character, Assist)) {
    attach(world, character, Assist, { share, poise: 1, wrench: new Float64Array(6), totals: createAssistTotals() });
  }
  Assist.share[character] = share;
}

/** Has the skeleton go where its clip says, on from where it now is. One that was tracking eases back to its clip or host. */
export function makePosed(world: World, character: EntityId): void {
  const { Contacts, Following, Host, Musculoskeleton, Skeleton, Tracker } = world.components;
  const { figure, state } = rowOf(Skeleton, character);
  const tracker = hasComponent(world, character, Tracker) && rowOf(Tracker, character);
  const host = tracker && hasComponent(world, character, Host) && rowOf(Host, character);
  const { stream, dynamics, support } = tracker || startFollowing(figure, state.posture);
  const lines = Musculoskeleton.lines[character];
  release(world, character);
  if (tracker) beginHandover(world, character);
  if (host) attach(world, character, Host, host);
  else vec3d.copy(state.posture, stream.posture);
  attach(world, character, Following, { stream, dynamics, support });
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

/** For a simulated character, which then stands until it is told to move. */
export function makePlayable(world: World, character: EntityId, { createStepper, policy }: Player): void {
  const { Command, Gait, Musculoskeleton, Physics } = world.components;
  const [multibody, lines] = [Physics.multibody[character], Musculoskeleton.lines[character]];
  const stepper = createStepper(multibody, lines.placement);
  // Muscles that had to keep an ankle from twisting would all pull against each other.
  const isHeld = (dof: Dof) => isLocked(lines.figure, dof);
  lines.lock(isHeld);
  multibody.ligaments = findLigaments(lines.figure, isHeld, stepper.walker.mass);
  attach(world, character, Gait, { stepper, policy, assistShare: 1, assistTotals: createAssistTotals() });
  attach(world, character, Command, { velocity: new Float64Array(2) });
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

/** For a posed or tracking character, which jumps to the host's pose in the next tick, or without a host back to its clip's. */
export function setHost(world: World, character: EntityId, host: Row<World['components']['Host']> | undefined): void {
  const { Following, Host, Tracker } = world.components;
  const tracks = hasComponent(world, character, Tracker);
  detach(world, character, Host);
  if (!host) return;
  attach(world, character, Host, host);
  (tracks ? Tracker : Following).stream[character].forgetHost();
  if (tracks) Tracker.misplaced[character] = true;
}

function startFollowing(figure: Figure, posture: Float64Array): Following {
  const stream = new PoseStream(figure);
  stream.restart(posture);
  const dofs = listDofs(figure);
  const torqueScales = dofGains(figure).map(({ torqueScale }) => torqueScale);
  return { stream, dynamics: new InverseDynamics(figure, dofs), support: new Support(figure, dofs, torqueScales) };
}

function release(world: World, character: EntityId): void {
  const { Assist, Controller, Fallen, Following, Host, Physics, Reference, Tracker } = world.components;
  if (hasComponent(world, character, Physics)) Physics.multibody[character].dispose();
  for (const component of [Physics, Controller, Tracker, Assist, Fallen, Following, Host])
    detach(world, character, component);
  Reference.offsets[character].fill(0);
}
