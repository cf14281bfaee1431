import { type EntityId, hasComponent } from 'bitecs';
import { InputError } from '../core/errors.ts';
import { SKELETON_STEPS_PER_TICK } from '../core/time.ts';
import { loadReactions, type SavedReactions, saveReactions, wouldBePosed } from './assist/snapshot.ts';
import { loadLevel, type SavedCollider, saveLevel } from './level/snapshot.ts';
import { setRevision } from './modes.ts';
import { clipSeconds } from './motion/clip.ts';
import { poseFigure } from './skeleton/kinematics.ts';
import type { Tissue } from './tissue/tissue.ts';
import type { World } from './world.ts';
import { rowOf } from './world.ts';

export interface Snapshot {
  readonly tick: number;
  /** Says whose state this is: it can be restored only where the same words are found. */
  readonly cast: readonly string[];
  readonly parts: readonly Uint8Array[];
  /** Each character's `PHYSICS_REVISION`. */
  readonly revisions: readonly number[];
  /** Each character's `Bone.tension`s. Version 0.1.0 had none. */
  readonly tensions: readonly (readonly number[] | undefined)[];
  readonly reactions: readonly (SavedReactions | undefined)[];
  /** Version 0.1.0 had none to save, and its snapshots leave the level as it is. */
  readonly level: readonly SavedCollider[] | undefined;
}

const TENDON_STATE = ['activation', 'override', 'strength', 'length', 'force'] as const;
/** A character's own numbers, its skeleton's, and its tissue's. */
const PARTS = 3;

/** All that a tick carries forward, as it is at the call. Models, clips and controllers are left out. */
export async function saveWorld(world: World, characters: readonly EntityId[]): Promise<Snapshot> {
  const { tick } = world;
  const reactions = characters.map((character) => saveReactions(world, character));
  const cast = characters.map((character, i) => describe(world, character, reactions[i]));
  const parts = characters.flatMap((character) => [
    toBytes(saveControl(world, character)),
    toBytes(saveSkeleton(world, character)),
    tissueOf(world, character)?.saveState() ?? new Uint8Array(),
  ]);
  const { Bone, Character, Musculoskeleton } = world.components;
  const revisions = characters.map((character) => Musculoskeleton.revision[character]);
  const tensions = characters.map((character) => Character.bones[character].map((bone) => Bone.tension[bone]));
  return { tick, cast, revisions, tensions, reactions, level: saveLevel(world), parts: await Promise.all(parts) };
}

/** Refuses the snapshot of other characters before it changes anything. */
export function loadWorld(world: World, characters: readonly EntityId[], snapshot: Snapshot): void {
  const { tick, cast, parts, revisions, tensions, reactions, level } = snapshot;
  const { Anatomy, Bone, Character, Controller, Display, Skeleton } = world.components;
  const ours = characters.map((character, i) => describe(world, character, reactions[i] ?? {}));
  for (let i = 0; i < Math.max(cast.length, ours.length); i++) {
    if (cast[i] === ours[i] || (cast[i] && ours[i] && inTodaysWords(world, characters[i], cast[i]) === ours[i]))
      continue;
    const problem = `its character ${i + 1} is ${cast[i] ?? 'missing'}, and this runtime's is ${ours[i] ?? 'missing'}`;
    throw new InputError(
      'snapshot',
      problem,
      'Spawn the same characters first, in the same order, at the same quality and with the same settings.',
    );
  }
  world.tick = tick;
  if (level) loadLevel(world, level);
  for (const [i, character] of characters.entries()) {
    const [control, bones, flesh] = parts.slice(PARTS * i);
    loadReactions(world, character, reactions[i] ?? {});
    // A controller has its own revision, and is not part of a snapshot.
    if (!hasComponent(world, character, Controller)) setRevision(world, character, revisions[i]);
    for (const [k, bone] of Character.bones[character].entries()) Bone.tension[bone] = tensions[i]?.[k] ?? 0;
    loadControl(world, character, new Float64Array(control.buffer));
    loadSkeleton(world, character, new Float64Array(bones.buffer));
    Display.lastPosture[character].set(Skeleton.state[character].posture);
    const tissue = tissueOf(world, character);
    if (!tissue) continue;
    tissue.loadState(flesh);
    Anatomy.retarget[character](Skeleton.poses[character], Anatomy.poses[character]);
    Anatomy.next[character] = undefined;
  }
}

function describe(world: World, character: EntityId, reactions: SavedReactions): string {
  const { Character, Gait, Playback, Reflexes } = world.components;
  const tissue = tissueOf(world, character);
  const assisted = hasComponent(world, character, Reflexes) ? 'assisted bones' : 'bones';
  const moved = hasComponent(world, character, Gait) ? 'playable bones' : assisted;
  const facts = [
    `${Character.bones[character].length} ${wouldBePosed(world, character, reactions) ? 'posed bones' : moved}`,
    `${Character.tendons[character].length} lines`,
    `a clip of ${clipSeconds(Playback.motion[character].target).toFixed(3)} s`,
    tissue ? describeTissue(tissue) : 'no tissue',
  ];
  return `"${Character.name[character]}" (${facts.join(', ')})`;
}

const describeTissue = ({ stateBytes, packed }: Tissue): string =>
  `${stateBytes} bytes of tissue in ${packed.settings.substeps} substeps`;

/** The first releases laid the same tissue out otherwise, and medium quality took more substeps. */
function inTodaysWords(world: World, character: EntityId, description: string): string {
  const tissue = tissueOf(world, character);
  if (!tissue) return description;
  const first = new RegExp(` ${tissue.firstStateBytes} bytes of tissue in \\d+ substeps\\)$`);
  return description.replace(first, ` ${describeTissue(tissue)})`);
}

function saveControl(world: World, character: EntityId): Float64Array {
  const { Anatomy, Character, Playback, Tendon } = world.components;
  const { heading, wanted } = Playback.course[character];
  return Float64Array.from([
    world.tick - Playback.startTick[character],
    heading,
    wanted,
    Anatomy.enabled[character] ? 1 : 0,
    ...controlArrays(world, character).flatMap((array) => [...array]),
    ...TENDON_STATE.flatMap((column) => Character.tendons[character].map((tendon) => Tendon[column][tendon])),
  ]);
}

function loadControl(world: World, character: EntityId, numbers: Float64Array): void {
  const { Anatomy, Character, Playback, Tendon } = world.components;
  let at = 0;
  Playback.startTick[character] = world.tick - numbers[at++];
  Playback.course[character].heading = numbers[at++];
  Playback.course[character].wanted = numbers[at++];
  Anatomy.enabled[character] = numbers[at++] === 1;
  at = fill(controlArrays(world, character), numbers, at);
  for (const column of TENDON_STATE) {
    for (const tendon of Character.tendons[character]) Tendon[column][tendon] = numbers[at++];
  }
}

function controlArrays(world: World, character: EntityId): Float64Array[] {
  const { Musculoskeleton, Physics, Reference } = world.components;
  const offsets = hasComponent(world, character, Physics) ? [Reference.offsets[character]] : [];
  return [...offsets, Musculoskeleton.activations[character]];
}

/** A number a bone for its load, the arrays that its mover carries forward, then five numbers a push. */
function saveSkeleton(world: World, character: EntityId): Float64Array {
  const { loads, pushes } = rowOf(world.components.Skeleton, character);
  const { tare, pushUnit } = skeletonUnits(world, character);
  return Float64Array.from([
    ...loads.map((load, bone) => tare[bone] + load),
    ...skeletonArrays(world, character).flatMap((array) => [...array]),
    ...pushes.pending.flatMap(({ bone, steps, force }) => [bone, steps / pushUnit, ...force]),
  ]);
}

function loadSkeleton(world: World, character: EntityId, numbers: Float64Array): void {
  const { Skeleton } = world.components;
  const { figure, state, poses, loads, pushes } = rowOf(Skeleton, character);
  const { tare, pushUnit } = skeletonUnits(world, character);
  const multibody = multibodyOf(world, character);
  loads.set(tare.map((mass, bone) => numbers[bone] - mass));
  multibody?.sync();
  pushes.pending = [];
  for (let at = fill(skeletonArrays(world, character), numbers, loads.length); at < numbers.length; at += 5) {
    const [bone, left, x, y, z] = numbers.subarray(at);
    pushes.pending.push({ bone, steps: left * pushUnit, force: [x, y, z] });
  }
  multibody?.prepareStep();
  poseFigure(figure, state.posture, poses);
}

function skeletonArrays(world: World, character: EntityId): Float64Array[] {
  const { Following, Physics, Skeleton } = world.components;
  if (hasComponent(world, character, Physics)) return Physics.multibody[character].carried();
  const { posture, velocity } = Skeleton.state[character];
  const { ground } = Following.support[character];
  const stream = Following.stream[character];
  return [posture, velocity, ...(ground ? [ground.belt] : []), ...stream.carried()];
}

/** Version 1 stores a posed skeleton's loads with the bones' own masses, and its pushes in ticks. */
function skeletonUnits(world: World, character: EntityId): { tare: number[]; pushUnit: number } {
  const { Following, Skeleton } = world.components;
  const posed = hasComponent(world, character, Following);
  const tare = Skeleton.figure[character].bones.map(({ mass }) => (posed ? mass : 0));
  return { tare, pushUnit: posed ? SKELETON_STEPS_PER_TICK : 1 };
}

/** @returns Where it stopped reading. */
function fill(arrays: readonly Float64Array[], numbers: Float64Array, from: number): number {
  let at = from;
  for (const array of arrays) for (let i = 0; i < array.length; i++) array[i] = numbers[at++];
  return at;
}

function multibodyOf(world: World, character: EntityId) {
  const { Physics } = world.components;
  return hasComponent(world, character, Physics) ? Physics.multibody[character] : undefined;
}

function tissueOf(world: World, character: EntityId) {
  const { Anatomy } = world.components;
  return hasComponent(world, character, Anatomy) ? Anatomy.tissue[character] : undefined;
}

const toBytes = ({ buffer }: Float64Array): Uint8Array => new Uint8Array(buffer);
