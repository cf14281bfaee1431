import { smoothstep } from '../../core/math.ts';
import { findBone } from '../skeleton/edits.ts';
import type { Figure } from '../skeleton/figure.ts';
import { spinAt } from '../skeleton/kinematics.ts';
import { leadOf, type Stride } from './stride.ts';

/**
 * For one unit of the policy's output, how far a joint is aimed about x, y and z, radians. They are small where its muscles
 * are weak, since asking those for more than they have only sets them against each other.
 */
const MIDLINE = { spine: [0.04, 0.06, 0.04], chest: [0, 0.05, 0] };
const PAIRED = { UpperLeg: [0.08, 0.06, 0.05], LowerLeg: [0.08, 0, 0], Foot: [0.05, 0, 0.02], UpperArm: [0, 0.08, 0] };
/** The same for a force (N/kg) and a moment (N m/kg) to be got from the ground. */
const PRESS = [0.5, 0.9, 0.5, 0.2, 0.1, 0.2];
/** And for the next step: metres to the left and forward, then haste. */
const NUDGE = [0.04, 0.05, 0.1];
/** They fade out between these seconds of standing, which needs none: a steady one would make the feet creep apart. */
const SETTLED = { from: 0.3, to: 1 };

/** Where one of the policy's outputs goes, as the body is and with left and right changed over. */
interface Channel {
  readonly at: readonly [number, number];
  readonly scale: readonly [number, number];
}

/** Turns a policy's outputs into corrections. It takes the foot that struck last for the left. */
export class GaitActions {
  readonly count: number;
  private readonly channels: readonly Channel[];

  constructor(figure: Figure) {
    const turns = (role: string, twin: string, scales: number[]) =>
      scales.map((scale, k): Channel => {
        const [own, other] = [role, twin].map((name) => spinAt(findBone(figure, name, 'play')) + k);
        return { at: [own, other], scale: [scale, k === 0 ? scale : -scale] };
      });
    this.channels = [
      ...PRESS.map((scale, k): Channel => ({ at: [k, k], scale: [scale, k === 0 || k > 3 ? -scale : scale] })),
      ...Object.entries(MIDLINE).flatMap(([role, scales]) => turns(role, role, scales)),
      ...Object.entries(PAIRED).flatMap(([role, scales]) => [
        ...turns(`left${role}`, `right${role}`, scales),
        ...turns(`right${role}`, `left${role}`, scales),
      ]),
    ].filter(({ scale }) => scale[0] !== 0);
    this.count = this.channels.length + NUDGE.length;
  }

  /** Writes `offsets`, and the stride's nudge. */
  apply(action: Float32Array, stride: Stride, offsets: Float64Array): void {
    const { channels } = this;
    const { nudge, standing, stood } = stride;
    const lead = leadOf(stride);
    const share = standing ? smoothstep(SETTLED.to, SETTLED.from, stood) : 1;
    for (let i = 0; i < channels.length; i++) {
      offsets[channels[i].at[lead]] = share * channels[i].scale[lead] * action[i];
    }
    for (let k = 0; k < NUDGE.length; k++) nudge[k] = share * NUDGE[k] * action[channels.length + k];
    if (lead === 1) nudge[0] = -nudge[0];
  }
}
