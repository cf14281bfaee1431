import { hasComponent } from 'bitecs';
import { findSaturation } from '../../engine/simulation/follow/saturation.ts';
import type { Recorder, Run } from './recorder.ts';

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
