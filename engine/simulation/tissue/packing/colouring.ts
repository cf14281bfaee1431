export const LANES = 4;
export const PADDING = -1;

export interface Colouring {
  /** Tets in sweep order. Each colour is padded to whole blocks, and no block starts with `PADDING`. */
  readonly order: Int32Array;
  /** Each colour's first block, then the block count. */
  readonly starts: number[];
}

/**
 * Sorts tets into colours whose members share no vertex. A muscle has few tets a colour, so padding would be costly:
 * each colour hands what overhangs its last full block on to the next.
 */
export function colourTets(tets: Uint32Array, vertexCount: number): Colouring {
  const load = new Int32Array(vertexCount);
  for (const vertex of tets) load[vertex]++;
  const takenIn = new Int32Array(vertexCount).fill(-1);
  const urgency = new Int32Array(tets.length / 4);
  let waiting = Array.from(urgency.keys());
  const order: number[] = [];
  const starts = [0];

  for (let colour = 0; waiting.length > 0; colour++) {
    // The busiest vertex sets the number of colours, so its tets go first.
    for (const tet of waiting) {
      urgency[tet] = Math.max(
        load[tets[4 * tet]],
        load[tets[4 * tet + 1]],
        load[tets[4 * tet + 2]],
        load[tets[4 * tet + 3]],
      );
    }
    waiting.sort((a, b) => urgency[b] - urgency[a] || a - b);
    const chosen = waiting.filter((tet) => {
      for (let i = 4 * tet; i < 4 * tet + 4; i++) if (takenIn[tets[i]] === colour) return false;
      for (let i = 4 * tet; i < 4 * tet + 4; i++) takenIn[tets[i]] = colour;
      return true;
    });
    if (chosen.length > LANES && chosen.length < waiting.length) chosen.length -= chosen.length % LANES;
    for (const tet of chosen.sort((a, b) => a - b)) {
      order.push(tet);
      urgency[tet] = 0;
      for (let i = 4 * tet; i < 4 * tet + 4; i++) load[tets[i]]--;
    }
    while (order.length % LANES > 0) order.push(PADDING);
    starts.push(order.length / LANES);
    waiting = waiting.filter((tet) => urgency[tet] > 0);
  }
  return { order: Int32Array.from(order), starts };
}
