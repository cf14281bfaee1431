import { query } from 'bitecs';
import { Box3 } from 'three';

/** Keeps a box round one muscle of a character. Add it with `{ after: 'solve-tissue' }`. */
export const hitBox = ({ entity }, name, box = new Box3()) => ({
  name: `hit-box ${entity} ${name}`,
  box,
  run(world) {
    const { Muscle, TetVertices } = world.components;
    for (const muscle of query(world, [Muscle, TetVertices])) {
      if (Muscle.character[muscle] !== entity || Muscle.name[muscle] !== name) continue;
      if (TetVertices.positions[muscle]) box.setFromArray(TetVertices.positions[muscle]);
      TetVertices.requested[muscle] = true;
    }
  },
});
