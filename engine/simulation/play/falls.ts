import { type EntityId, hasComponent } from 'bitecs';
import { type CharacterState, enterState } from '../assist/falls.ts';
import { attachTracker } from '../modes.ts';
import { levelOf } from '../queries.ts';
import { detach, type World } from '../world.ts';

/** A playable character is an assisted one from when it falls until it is up again, and at no other time. */
export function enterPlayedState(world: World, character: EntityId, state: CharacterState): void {
  const { Gait, Playback } = world.components;
  if (state !== 'upright') lendAssist(world, character);
  enterState(world, character, state);
  if (state !== 'upright') return;
  takeBackAssist(world, character);
  const course = Playback.course[character];
  course.wanted = course.heading;
  Gait.stepper[character].takeOver(levelOf(world), course.heading);
}

export function lendAssist(world: World, character: EntityId): void {
  const { Assist, Gait, Tracker } = world.components;
  if (hasComponent(world, character, Tracker)) return;
  attachTracker(world, character, Gait.assistShare[character]);
  Assist.totals[character] = Gait.assistTotals[character];
  Assist.poise[character] = 0;
}

export function takeBackAssist(world: World, character: EntityId): void {
  const { Assist, Handover, Tracker } = world.components;
  for (const component of [Tracker, Assist, Handover]) detach(world, character, component);
}
