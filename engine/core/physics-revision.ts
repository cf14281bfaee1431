import { InputError } from './errors.ts';

/**
 * Counts the changes to how bodies move. A controller, checkpoint or snapshot records its own, and goes on under it.
 * 1: version 0.1.0, whose files record none. 2: water is stepped by `implicitfast`, as MuJoCo advises for fluid forces.
 * 3: the built-in human's lines are calibrated, and a posed skeleton braces and keeps the contrast of too great an effort.
 * 4: toes meet the ground firmly, and a posed skeleton treads and shares its load more as people do.
 */
export const PHYSICS_REVISION = 4;
/** The first revision with calibrated lines, and with the effort that goes with them. */
export const CALIBRATED = 3;
/** The first revision with firm toes. */
export const FIRM_TOES = 4;
/** The first revision in which a posed skeleton heeds its lines' `recruitment`, and has the tread that goes with that. */
export const SYNERGIES = 4;

/** @param stored As a file has it. @param file Names it in a message. */
export function readRevision(stored: string | number | undefined, file: string): number {
  const revision = Number(stored ?? 1);
  if (Number.isInteger(revision) && revision >= 1 && revision <= PHYSICS_REVISION) return revision;
  const problem = `its physics is of revision ${stored}, and this Fascicle has 1 to ${PHYSICS_REVISION}`;
  throw new InputError(file, problem, 'Use the Fascicle that wrote it, or a later one.');
}
