import { type EntityId, hasComponent } from 'bitecs';
import { InputError } from '../core/errors.ts';
import type { World } from '../core/world.ts';
import type { Snapshot } from '../formats/snapshot-file.ts';
import { clipSeconds } from './motion/clip.ts';

const TENDON_STATE = ['activation', 'override', 'strength', 'length', 'force'] as const;
/** A character's own numbers, its skeleton's, and its tissue's. */
const PARTS = 3;

/** All that a tick carries forward, as it is at the call. Models, clips and controllers are left out. */
export async function saveWorld(world: World, characters: readonly EntityId[]): Promise<Snapshot> {
  const { Musculoskeleton } = world.components;
  const { tick } = world;
  const cast = characters.map((character) => describe(world, character));
  const parts = characters.flatMap((character) => [
    toBytes(saveControl(world, character)),
    toBytes(Musculoskeleton.drive[character].skeleton.saveState()),
    tissueOf(world, character)?.saveState() ?? new Uint8Array(),
  ]);
  return { tick, cast, parts: await Promise.all(parts) };
}

/** Refuses the snapshot of other characters before it changes anything. */
export function loadWorld(world: World, characters: readonly EntityId[], { tick, cast, parts }: Snapshot): void {
  const { Anatomy, Display, Musculoskeleton } = world.components;
  const ours = characters.map((character) => describe(world, character));
  for (let i = 0; i < Math.max(cast.length, ours.length); i++) {
    if (cast[i] === ours[i]) continue;
    const problem = `its character ${i + 1} is ${cast[i] ?? 'missing'}, and this runtime's is ${ours[i] ?? 'missing'}`;
    throw new InputError(
      'snapshot',
      problem,
      'Spawn the same characters first, in the same order, at the same quality and with the same settings.',
    );
  }
  world.tick = tick;
  for (const [i, character] of characters.entries()) {
    const [control, bones, flesh] = parts.slice(PARTS * i);
    const { skeleton } = Musculoskeleton.drive[character];
    loadControl(world, character, new Float64Array(control.buffer));
    skeleton.loadState(new Float64Array(bones.buffer));
    const tissue = tissueOf(world, character);
    if (!tissue) continue;
    tissue.loadState(flesh);
    Anatomy.retarget[character](skeleton.poses, Anatomy.poses[character]);
    Anatomy.next[character] = undefined;
  }
  for (const character of characters) {
    Display.lastPosture[character].set(Musculoskeleton.drive[character].skeleton.state.posture);
  }
}

function describe(world: World, character: EntityId): string {
  const { Character, Following, Playback } = world.components;
  const tissue = tissueOf(world, character);
  const facts = [
    `${Character.bones[character].length} ${hasComponent(world, character, Following) ? 'posed bones' : 'bones'}`,
    `${Character.tendons[character].length} lines`,
    `a clip of ${clipSeconds(Playback.motion[character].target).toFixed(3)} s`,
    tissue ? `${tissue.stateBytes} bytes of tissue in ${tissue.packed.settings.substeps} substeps` : 'no tissue',
  ];
  return `"${Character.name[character]}" (${facts.join(', ')})`;
}

function saveControl(world: World, character: EntityId): Float64Array {
  const { Anatomy, Character, Musculoskeleton, Playback, Tendon } = world.components;
  const { offsets, activations } = Musculoskeleton.drive[character];
  const { heading, wanted } = Playback.course[character];
  return Float64Array.from([
    world.tick - Playback.startTick[character],
    heading,
    wanted,
    Anatomy.enabled[character] ? 1 : 0,
    ...offsets,
    ...activations,
    ...TENDON_STATE.flatMap((column) => Character.tendons[character].map((tendon) => Tendon[column][tendon])),
  ]);
}

function loadControl(world: World, character: EntityId, numbers: Float64Array): void {
  const { Anatomy, Character, Musculoskeleton, Playback, Tendon } = world.components;
  const { offsets, activations } = Musculoskeleton.drive[character];
  let at = 0;
  Playback.startTick[character] = world.tick - numbers[at++];
  Playback.course[character].heading = numbers[at++];
  Playback.course[character].wanted = numbers[at++];
  Anatomy.enabled[character] = numbers[at++] === 1;
  for (const array of [offsets, activations]) for (let i = 0; i < array.length; i++) array[i] = numbers[at++];
  for (const column of TENDON_STATE) {
    for (const tendon of Character.tendons[character]) Tendon[column][tendon] = numbers[at++];
  }
}

function tissueOf(world: World, character: EntityId) {
  const { Anatomy } = world.components;
  return hasComponent(world, character, Anatomy) ? Anatomy.tissue[character] : undefined;
}

const toBytes = ({ buffer }: Float64Array): Uint8Array => new Uint8Array(buffer);
