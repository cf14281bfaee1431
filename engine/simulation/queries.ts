import { commitRemovals, type EntityId, hasComponent, type QueryResult, query } from 'bitecs';
import { CALIBRATED } from '../core/physics-revision.ts';
import { SKELETON_STEP, SKELETON_STEPS_PER_TICK } from '../core/time.ts';
import type { Level } from './level/level.ts';
import { FORCE_LAG } from './lines/series-elasticity.ts';
import type { World } from './world.ts';

let queryCount = 0;

/** A query for a system to keep. bitecs builds a key at every call, but answers with a list that it keeps up to date. */
export function standingQuery(...names: (keyof World['components'])[]): (world: World) => QueryResult {
  const id = queryCount++;
  const open = (world: World) => {
    const terms = names.map((name) => world.components[name]);
    world.queries[id] = query(world, terms);
    return world.queries[id];
  };
  return (world) => {
    commitRemovals(world);
    return world.queries[id] ?? open(world);
  };
}

const colliders = standingQuery('Collider');

export const levelOf = (world: World): Level => ({ colliders: colliders(world), Collider: world.components.Collider });

/** Whether a character's muscles are updated in this substep. Those that skip ticks take turns. */
export const musclesAreDue = ({ components, tick, substep }: World, character: EntityId): boolean =>
  ((tick + turnOf(character)) * SKELETON_STEPS_PER_TICK + substep) % components.Musculoskeleton.period[character] === 0;

/** Whether it is posed, and has more to its muscles than version 0.1.0 gave a posed skeleton. */
export const followsCalibrated = (world: World, character: EntityId): boolean =>
  world.components.Musculoskeleton.revision[character] >= CALIBRATED &&
  hasComponent(world, character, world.components.Following);

/** By how many updates of its muscles their force lags. Controllers are trained with none, and a first update has none. */
export function forceLag(world: World, character: EntityId): number {
  const { activations, period } = world.components.Musculoskeleton;
  const lags = followsCalibrated(world, character) && activations[character].some((activation) => activation > 0);
  return lags ? FORCE_LAG / (period[character] * SKELETON_STEP) : 0;
}

/** Scatters ids, which for characters of one figure are a fixed step apart. */
export const turnOf = (character: EntityId): number => Math.imul(character, 0x9e3779b1) >>> 20;
