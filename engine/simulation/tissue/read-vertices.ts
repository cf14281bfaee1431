import type { EntityId } from 'bitecs';
import { OFFSETS, TARGETS } from '../../../shaders/layout.ts';
import type { World } from '../world.ts';
import type { Tissue } from './tissue.ts';

/** Each has one read-back at a time, so that a slow GPU is not asked faster than it answers. */
const beingRead = new WeakSet<Tissue>();

/** Fills `TetVertices.positions` for those of a character's muscles that are requested. With none, nothing is read. */
export function serveVertexRequests(world: World, character: EntityId): void {
  const { Anatomy, TetVertices } = world.components;
  const tissue = Anatomy.tissue[character];
  if (beingRead.has(tissue)) return;
  let muscles: EntityId[] | undefined;
  for (const muscle of Anatomy.muscles[character]) {
    if (!TetVertices.requested[muscle]) continue;
    TetVertices.requested[muscle] = false;
    muscles ??= [];
    muscles.push(muscle);
  }
  if (muscles) readVertices(world, character, muscles);
}

/** Reads the one range of vertices that spans `muscles`, which are in the body's order. */
function readVertices(world: World, character: EntityId, muscles: readonly EntityId[]): void {
  const { Anatomy, TetVertices } = world.components;
  const tissue = Anatomy.tissue[character];
  const { tick } = world;
  const { solver, packed, centre, presence } = tissue;
  const last = muscles[muscles.length - 1];
  const first = TetVertices.first[muscles[0]];
  const count = TetVertices.first[last] + TetVertices.count[last] - first;
  const starts = [TARGETS, OFFSETS].map((array) => packed.header(array) + first);

  function fill([targets, offsets]: readonly Float32Array[]): void {
    // Its muscles have other vertices by now, or are gone.
    if (Anatomy.tissue[character] !== tissue) return;
    for (const muscle of muscles) {
      const positions = TetVertices.positions[muscle] ?? new Float32Array(3 * TetVertices.count[muscle]);
      for (let i = 0, at = 4 * (TetVertices.first[muscle] - first); i < positions.length; i += 3, at += 4) {
        for (let axis = 0; axis < 3; axis++)
          positions[i + axis] = centre[axis] + targets[at + axis] + presence * offsets[at + axis];
      }
      TetVertices.positions[muscle] = positions;
      TetVertices.tick[muscle] = tick;
    }
  }

  const { floats } = solver;
  if (floats) {
    fill(starts.map((start) => floats.subarray(4 * start)));
    return;
  }
  beingRead.add(tissue);
  // The back end reports a failed read, and the tissue is then replaced.
  Promise.all(starts.map((start) => solver.read({ first: start, count })))
    .then(fill, () => {})
    .finally(() => beingRead.delete(tissue));
}
