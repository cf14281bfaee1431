import { type EntityId, hasComponent } from 'bitecs';
import { FALL_STATES } from '../../../components/fallen.ts';
import { makeAssisted, makePosed, setAssist } from '../modes.ts';
import { lendAssist, takeBackAssist } from '../play/falls.ts';
import { attach, detach, type World } from '../world.ts';

/** What an assist, a fall, a handover and a stepper carry from tick to tick, by component. Version 0.1.0 had none of them. */
export type SavedReactions = Partial<Record<(typeof SAVED)[number], Record<string, number | number[]>>>;

const SAVED = ['Tracker', 'Assist', 'Fallen', 'Handover', 'Gait'] as const;

export function saveReactions(world: World, character: EntityId): SavedReactions {
  const { Assist, Command, Fallen, Gait, Handover, Tracker } = world.components;
  const at = character;
  const saved: SavedReactions = {};
  if (hasComponent(world, at, Tracker)) {
    const arrays = trackerArrays(world, at).flatMap((array) => [...array]);
    saved.Tracker = {
      arrays,
      strain: Tracker.strain[at],
      missed: Tracker.missedTicks[at],
      misplaced: +Tracker.misplaced[at],
    };
  }
  if (hasComponent(world, at, Assist)) {
    saved.Assist = { share: Assist.share[at], poise: Assist.poise[at], wrench: [...Assist.wrench[at]] };
  }
  if (hasComponent(world, at, Fallen)) {
    const { state, ticks, stillTicks, clip, heading } = Fallen;
    saved.Fallen = { all: [FALL_STATES.indexOf(state[at]), ticks[at], stillTicks[at], clip[at], heading[at]] };
  }
  if (hasComponent(world, at, Handover)) {
    saved.Handover = { offset: [...Handover.offset[at]], ticks: Handover.ticks[at], seconds: Handover.seconds[at] };
  }
  if (hasComponent(world, at, Gait)) {
    saved.Gait = { stepper: Gait.stepper[at].save(), command: [...Command.velocity[at]], share: Gait.assistShare[at] };
  }
  return saved;
}

/** Whether a character would be posed once it had taken on the mode of a snapshot. One with no `Reflexes` cannot switch. */
export function wouldBePosed(world: World, character: EntityId, saved: SavedReactions): boolean {
  const { Following, Gait, Reflexes } = world.components;
  return hasComponent(world, character, Reflexes)
    ? !saved.Tracker && !hasComponent(world, character, Gait)
    : hasComponent(world, character, Following);
}

/** Also switches between posed and assisted, so it comes before the rest of a character is loaded. */
export function loadReactions(world: World, character: EntityId, saved: SavedReactions): void {
  const { Assist, Command, Fallen, Gait, Handover, Physics, Reflexes, Tracker } = world.components;
  if (saved.Gait) {
    Gait.stepper[character].load([saved.Gait.stepper].flat());
    Command.velocity[character].set([saved.Gait.command].flat());
    Gait.assistShare[character] = +saved.Gait.share;
    (saved.Tracker ? lendAssist : takeBackAssist)(world, character);
  } else if (hasComponent(world, character, Reflexes) && !saved.Tracker === hasComponent(world, character, Tracker)) {
    (saved.Tracker ? makeAssisted : makePosed)(world, character);
  }
  for (const component of [Fallen, Handover]) detach(world, character, component);
  if (saved.Tracker) {
    const { arrays, strain, missed, misplaced } = saved.Tracker;
    const numbers = [arrays].flat();
    for (const array of trackerArrays(world, character)) array.fill(0).set(numbers.splice(0, array.length));
    Tracker.strain[character] = +strain;
    Tracker.missedTicks[character] = +missed;
    Tracker.misplaced[character] = misplaced === 1;
  }
  const wrench = [saved.Assist?.wrench ?? [0, 0, 0, 0, 0, 0]].flat();
  if (saved.Assist) {
    setAssist(world, character, +saved.Assist.share);
    Assist.poise[character] = +saved.Assist.poise;
    Assist.wrench[character].set(wrench);
  } else detach(world, character, Assist);
  const multibody = Physics.multibody[character];
  if (multibody?.model.rootDofs) multibody.dynamics.qfrc_applied.set(wrench);
  if (saved.Fallen) {
    const [state, ticks, stillTicks, clip, heading] = [saved.Fallen.all].flat();
    attach(world, character, Fallen, { state: FALL_STATES[state], ticks, stillTicks, clip, heading });
  }
  if (saved.Handover) {
    const { offset, ticks, seconds } = saved.Handover;
    attach(world, character, Handover, {
      offset: Float64Array.from([offset].flat()),
      ticks: +ticks,
      seconds: +seconds,
    });
  }
}

function trackerArrays({ components: { Tracker } }: World, character: EntityId): Float64Array[] {
  const own = [Tracker.aim[character], Tracker.shift[character], Tracker.belt[character]];
  return [...own, ...Tracker.stream[character].carried(), Tracker.obstacle[character]];
}
