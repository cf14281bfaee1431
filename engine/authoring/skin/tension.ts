import { AFFINE } from '../../simulation/skin/skinning.ts';
import type { Neighbours } from './neighbours.ts';
import { Patch } from './patch.ts';

/** The skin is fully taut where skinning has lost this share of its area, or where it has moved this many metres. */
const [TAUT_LOSS, TAUT_MOTION] = [0.25, 0.03];
/** Below this share of that, it keeps its own shape. */
const SLACK = 0.15;
const PASSES = 8;

/** Draws the skin smooth over bent joints, where it would otherwise crumple or keep the hollows of its bind pose. */
export class Tension {
  private readonly shares: Float32Array;
  private readonly patch: Patch;

  constructor(private readonly neighbours: Neighbours) {
    this.shares = new Float32Array(neighbours.count);
    this.patch = new Patch(neighbours);
  }

  /** @param skin In the world. */
  pull(skin: Float32Array, skinning: Float64Array, motion: Float32Array): void {
    const { shares, patch } = this;
    const { count } = this.neighbours;
    for (let vertex = 0; vertex < count; vertex++) {
      // A blend of rotations that disagree has shorter rows than any one of them.
      let squares = 0;
      for (let m = AFFINE * vertex; m < AFFINE * (vertex + 1); m += 4) {
        squares += skinning[m] * skinning[m] + skinning[m + 1] * skinning[m + 1] + skinning[m + 2] * skinning[m + 2];
      }
      const i = 3 * vertex;
      const moved = Math.sqrt(motion[i] * motion[i] + motion[i + 1] * motion[i + 1] + motion[i + 2] * motion[i + 2]);
      shares[vertex] = Math.min(1, Math.max((3 - squares) / 2 / TAUT_LOSS, moved / TAUT_MOTION));
    }
    this.neighbours.smooth(shares, 1);
    patch.clear();
    for (let vertex = 0; vertex < count; vertex++) {
      shares[vertex] = (shares[vertex] - SLACK) / (1 - SLACK);
      if (shares[vertex] > 0) patch.add(vertex);
    }
    patch.relax(skin, PASSES, shares);
  }
}
