import type { Lines } from './lines.ts';

// An option of the Hill law. Fibres must stretch their tendon before it pulls, so force follows activation with a lag.

/** Seconds: the electromechanical delay, which is measured at 30 to 100 ms (Cavanagh and Komi 1979). */
export const FORCE_LAG = 0.03;

/** The activation that would hold a line's tendon at this force, newtons, in the lines' present pose. */
export function heldActivation({ activeForces, passiveForces }: Lines, line: number, force: number): number {
  const share = (force - passiveForces[line]) / activeForces[line];
  return share > 0 ? Math.min(share, 1) : 0;
}
