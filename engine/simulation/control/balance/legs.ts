import { lineage, listDofs } from '../../skeleton/dofs.ts';
import type { Figure, JointControl } from '../../skeleton/figure.ts';
import { AXIS_STRIDE, type Placement } from '../../skeleton/placement.ts';
import { along } from '../../skeleton/rotations.ts';
import { dofGains } from '../gains.ts';
import type { BalanceError } from './error.ts';

/**
 * A swinging leg's radians for a radian of tilt, a metre of lean and a m/s of drift (after SIMBICON, Yin et al. 2007),
 * found by the same search as the balance controller's gains. The last joint undoes only a small share, because a foot
 * in the air is light, and the same torque turns it much further.
 */
const SWING = { tilt: 0.15, lean: 0.25, drift: 0.06, undone: 0.3 };

/** Turns what balance asks of the legs into joint torques. */
export class Legs {
  /** For each point of the soles, the dofs between it and the root, the root's end first. */
  private readonly chains: readonly Int32Array[];
  /** Each leg's points of the soles, the dofs that swing it, and those that turn its foot. */
  private readonly legs: readonly Record<'points' | 'hip' | 'ankle', readonly number[]>[];
  private readonly gains: readonly JointControl[];

  constructor(
    figure: Figure,
    private readonly placement: Placement,
    private readonly error: BalanceError,
  ) {
    const dofs = listDofs(figure);
    const dofsOf = (bone: number) => [...dofs.keys()].filter((dof) => dofs[dof].bone === bone);
    const { bones } = error.soles;
    const lineages = Array.from(bones, (bone) => lineage(figure, bone));
    this.chains = lineages.map((line) => Int32Array.from(line.flatMap(dofsOf)));
    this.legs = [...new Set(lineages.flat())]
      .filter((bone) => figure.bones[bone].control?.swingsLeg)
      .map((top) => {
        const points = [...lineages.keys()].filter((point) => lineages[point].includes(top));
        return { points, hip: dofsOf(top), ankle: dofsOf(bones[points[0]]) };
      });
    this.gains = dofGains(figure);
  }

  /** Has each point of the soles press so that the floor gives it `forces` back: takes away Jᵀ f. */
  press(forces: Float64Array, torques: Float64Array): void {
    const { places: p, lifts } = this.error.soles;
    const { axes } = this.placement;
    for (let point = 0, o = 0; point < this.chains.length; point++, o += 3) {
      const fx = forces[o];
      const fy = forces[o + 1] - lifts[point];
      const fz = forces[o + 2];
      if (fy === 0) continue;
      const mx = p[o + 1] * fz - p[o + 2] * fy;
      const my = p[o + 2] * fx - p[o] * fz;
      const mz = p[o] * fy - p[o + 1] * fx;
      for (const dof of this.chains[point]) {
        const w = AXIS_STRIDE * dof;
        const turn = axes[w] * mx + axes[w + 1] * my + axes[w + 2] * mz;
        torques[dof] -= turn + axes[w + 3] * fx + axes[w + 4] * fy + axes[w + 5] * fz;
      }
    }
  }

  /** Aims each leg that bears no weight the way that the body is falling, by the torque that its springs would add. */
  swing(torques: Float64Array): void {
    const { lean, drift, tilt, soles } = this.error;
    const { axes } = this.placement;
    const aboutX = SWING.drift * drift[2] + SWING.lean * lean[2];
    const aboutZ = -SWING.drift * drift[0] - SWING.lean * lean[0];
    for (const { points, hip, ankle } of this.legs) {
      let free = 1;
      for (const point of points) free = Math.min(free, 1 - soles.bearings[point]);
      for (const dof of hip) {
        const w = AXIS_STRIDE * dof;
        const angle = SWING.tilt * along(tilt, axes, w) + axes[w] * aboutX + axes[w + 2] * aboutZ;
        torques[dof] += free * this.gains[dof].stiffness * angle;
      }
      for (const dof of ankle) {
        const w = AXIS_STRIDE * dof;
        torques[dof] -= free * this.gains[dof].stiffness * SWING.undone * (axes[w] * aboutX + axes[w + 2] * aboutZ);
      }
    }
  }
}
