import { commitRemovals, type QueryResult, query } from 'bitecs';
import type { World } from './world.ts';

/** A query for a system to keep. bitecs builds a key at every call, but answers with a list that it keeps up to date. */
export function standingQuery(...names: (keyof World['components'])[]): (world: World) => QueryResult {
  const lists = new WeakMap<World, QueryResult>();
  const open = (world: World) => {
    const terms = names.map((name) => world.components[name]);
    const list = query(world, terms);
    lists.set(world, list);
    return list;
  };
  return (world) => {
    commitRemovals(world);
    return lists.get(world) ?? open(world);
  };
}
