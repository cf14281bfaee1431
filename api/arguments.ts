import { InputError } from '../engine/core/errors.ts';

/** Refuses what would otherwise spoil a simulation some time later, where its cause could not be told. */
export function checkNumber(place: string, value: number, least = -Number.MAX_VALUE, most = Number.MAX_VALUE): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  const wanted = most < Number.MAX_VALUE ? `a number from ${least} to ${most}` : 'a finite number';
  const given = typeof value === 'string' ? `the text ${JSON.stringify(value)}` : value;
  throw new InputError(place, `${given} is not allowed`, `Give ${wanted}.`);
}
