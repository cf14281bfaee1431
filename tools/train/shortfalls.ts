import { dofGains } from '../../engine/simulation/control/gains.ts';
import type { Lines } from '../../engine/simulation/lines/lines.ts';

/** Demands are averaged over this many parts of the clip, so that one jolt does not count. */
const PARTS = 20;
/** The least that is worth a word, in each joint's usual torques and in N m. The second spares the toes. */
const NOTABLE = { share: 0.25, torque: 5 };

/** A stretch of the clip in which a joint is asked for more than all its muscles together can give. */
export interface Shortfall {
  readonly joint: string;
  /** Seconds into the clip. */
  readonly from: number;
  to: number;
  /** What is missing at worst, N m. */
  torque: number;
}

export class Shortfalls {
  private readonly parts: { steps: number; missing: Float64Array }[];
  private readonly scales: readonly number[];

  constructor(
    private readonly lines: Lines,
    private readonly desiredTorques: Float64Array,
  ) {
    this.scales = dofGains(lines.figure).map(({ torqueScale }) => torqueScale);
    this.parts = Array.from({ length: PARTS }, () => ({ steps: 0, missing: new Float64Array(this.scales.length) }));
  }

  sample(phase: number): void {
    const { lines, desiredTorques } = this;
    const wanted = desiredTorques.map((torque, dof) => torque - lines.passiveTorques[dof]);
    const missing = wanted.map(Math.abs);
    for (const [entry, dof] of lines.routes.entryDof.entries()) {
      missing[dof] -= Math.max(Math.sign(wanted[dof]) * lines.activeTorques[entry], 0);
    }
    const part = this.parts[Math.min(Math.floor(phase * PARTS), PARTS - 1)];
    part.steps++;
    for (const [dof, torque] of missing.entries()) part.missing[dof] += Math.max(torque, 0);
  }

  /** The worst first. */
  list(clipSeconds: number): Shortfall[] {
    const found: Shortfall[] = [];
    for (const [index, { steps, missing }] of this.parts.entries()) {
      const [from, to] = [index, index + 1].map((edge) => (edge * clipSeconds) / PARTS);
      for (const [dof, { bone }] of this.lines.routes.dofs.entries()) {
        const torque = missing[dof] / (steps || 1);
        if (torque < Math.max(NOTABLE.share * this.scales[dof], NOTABLE.torque)) continue;
        const joint = this.lines.figure.bones[bone].role ?? this.lines.figure.bones[bone].name;
        const open = found.find((shortfall) => shortfall.joint === joint && shortfall.to >= from);
        if (open) Object.assign(open, { to, torque: Math.max(open.torque, torque) });
        else found.push({ joint, from, to, torque });
      }
    }
    return found.sort((a, b) => b.torque - a.torque);
  }
}

export function describeShortfall({ joint, from, to, torque }: Shortfall): string {
  return `${joint} from ${from.toFixed(2)} to ${to.toFixed(2)} s, by ${torque.toFixed(0)} N m`;
}
