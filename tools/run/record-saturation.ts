import { hasComponent } from 'bitecs';
import { findSaturation } from '../../engine/simulation/follow/saturation.ts';
import type { Recorder, Run } from './recorder.ts';

export interface Saturation {
  readonly character: string;
  /** The bone that the joint turns, by its role if it has one. */
  readonly joint: string;
  /** Of the ticks. */
  readonly share: number;
  /** The most torque that it lacked, N m. */
  readonly shortfall: number;
}

/** The joints of posed skeletons whose muscles could not give the torque that the motion needs, the most often first. */
export function recordSaturation({ runtime: { world }, characters }: Run): Recorder {
  const { Character, Following, Skeleton } = world.components;
  const posed = characters.filter((character) => hasComponent(world, character, Following));
  const tallies = posed.map((character) =>
    Skeleton.figure[character].bones.map(({ name, role }) => ({
      character: Character.name[character],
      joint: role ?? name,
      share: 0,
      shortfall: 0,
    })),
  );
  return {
    record() {
      for (const [index, character] of posed.entries()) {
        for (const [bone, shortfall] of findSaturation(world, character).entries()) {
          const tally = tallies[index][bone];
          tally.share += Number(shortfall > 0);
          tally.shortfall = Math.max(tally.shortfall, shortfall);
        }
      }
    },
    finish(report) {
      if (posed.length === 0) return;
      report.saturated = tallies
        .flat()
        .map((tally) => ({ ...tally, share: tally.share / world.tick }))
        .filter(({ share }) => share > 0)
        .sort((a, b) => b.share - a.share);
    },
  };
}

/** A line for people, which names the worst few. */
export function describeSaturation(saturated: readonly Saturation[], most = 6): string {
  const named = saturated.map(
    ({ joint, share, shortfall }) => `${joint} ${Math.ceil(100 * share)} % (${shortfall.toFixed(0)} N m short)`,
  );
  const others = named.length > most ? `, and ${named.length - most} more` : '';
  return named.length > 0 ? `saturated joints: ${named.slice(0, most).join(', ')}${others}` : 'no joint is saturated';
}
