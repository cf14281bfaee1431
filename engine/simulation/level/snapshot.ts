import { levelOf } from '../queries.ts';
import { discardEntity, type World } from '../world.ts';
import { type ColliderParts, DEFAULT_FLOOR, spawnCollider } from './colliders.ts';
import { inOrder } from './level.ts';

export interface SavedCollider extends ColliderParts {
  readonly target: readonly number[];
}

export function saveLevel(world: World): SavedCollider[] {
  const { Collider } = world.components;
  return inOrder(levelOf(world)).map((collider) => ({
    serial: Collider.serial[collider],
    name: Collider.name[collider],
    shape: Collider.shape[collider],
    friction: Collider.friction[collider],
    water: Collider.water[collider],
    pose: [...Collider.pose[collider]],
    target: [...Collider.target[collider]],
  }));
}

/** The level becomes the saved one: what was added since goes, and what was removed comes back. */
export function loadLevel(world: World, saved: readonly SavedCollider[]): void {
  for (const collider of inOrder(levelOf(world))) discardEntity(world, collider);
  for (const parts of saved) {
    world.components.Collider.target[spawnCollider(world, parts)].set(parts.target);
    world.lastCollider = Math.max(world.lastCollider, parts.serial);
  }
}

/** What tells one level's state from another's: not names or serials, and nothing for the default floor alone. */
export function levelBytes(saved: readonly SavedCollider[] = []): Uint8Array[] {
  const describe = ({ shape, friction, water, pose, target = pose }: ColliderParts & Partial<SavedCollider>) =>
    JSON.stringify([{ ...shape, heights: undefined }, friction, water, pose, target]);
  const text = `[${saved.map(describe)}]`;
  if (text === `[${describe(DEFAULT_FLOOR)}]`) return [];
  const heights = saved.flatMap(({ shape }) => ('heights' in shape ? [new Uint8Array(shape.heights.buffer)] : []));
  return [new TextEncoder().encode(text), ...heights];
}
