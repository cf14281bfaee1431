import { type Hull, hullOf, volumeOf } from './hull.ts';
import { type Core, coreOf, girthFor, type Loft } from './loft.ts';
import { drape, pushOffBones } from './settle.ts';
import type { Space } from './space.ts';

const ROUNDS = 2;
/** What a muscle asks for at first, over its volume: bones and neighbours will take some back. */
const FIRST_ASK = 1.25;
/** A muscle that is hemmed in gives up here, rather than swell out through every gap. */
const GREATEST_ASK = 1.9;

/** Swells every loft against the bones and its neighbours, like a foam, until it holds about its volume. */
export function packMuscles(lofts: readonly Loft[], space: Space): Hull[] {
  let asks = lofts.map(() => FIRST_ASK);
  for (let round = 1; ; round++) {
    const cores = lofts.map((loft, i) => coreOf(loft, girthFor(loft, asks[i] * loft.volume)));
    layDown(cores, space);
    const hulls = cores.map((core, i) => hullOf(core, space, i));
    if (round === ROUNDS) return hulls;
    asks = hulls.map((hull, i) => Math.min(GREATEST_ASK, (asks[i] * lofts[i].volume) / Math.max(1, volumeOf(hull))));
  }
}

function layDown(cores: readonly Core[], space: Space): void {
  const layerOf = ({ loft }: Core) => loft.muscle.layer ?? 0;
  space.clearClaims();
  for (const layer of [...new Set(cores.map(layerOf))].sort()) {
    const members = [...cores.entries()].filter(([, core]) => layerOf(core) === layer);
    for (const [, core] of members) {
      if (layer > 0) drape(core, space);
      pushOffBones(core, space);
    }
    for (const [i, core] of members) space.claim(core, i);
  }
}
