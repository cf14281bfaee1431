import { sum } from '../../../core/math.ts';
import type { PackedMuscle } from '../packing/pack.ts';

const MOST_MUSCLES = 8;
/** A team takes muscles until it has this many tets: enough for a batch of blocks in each colour. */
const ENOUGH_TETS = 400;
export const TEAM_WORDS = 1 + MOST_MUSCLES;

/**
 * Groups muscles that are neighbours in memory into what one thread takes at a time, biggest team first.
 * A team is a count, then that many muscles.
 */
export function listTeams(muscles: readonly PackedMuscle[]): Uint32Array<ArrayBuffer> {
  const tetsOf = (team: readonly number[]): number => sum(team.map((muscle) => muscles[muscle].tets.count));
  const teams: number[][] = [];
  for (const muscle of muscles.keys()) {
    const last = teams.at(-1);
    if (last && last.length < MOST_MUSCLES && tetsOf(last) < ENOUGH_TETS) last.push(muscle);
    else teams.push([muscle]);
  }
  teams.sort((a, b) => tetsOf(b) - tetsOf(a));
  const words = new Uint32Array(teams.length * TEAM_WORDS);
  for (const [i, team] of teams.entries()) words.set([team.length, ...team], i * TEAM_WORDS);
  return words;
}
