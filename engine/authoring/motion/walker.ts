import { sum } from '../../core/math.ts';
import { blendPostures, type Clip } from '../../simulation/motion/clip.ts';
import { LEG_LENGTH } from '../../simulation/play/gaits.ts';
import { findWalkingLegs } from '../../simulation/play/legs.ts';
import type { Pattern, Walker } from '../../simulation/play/stride.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { findSites } from '../emg/sites.ts';
import { walkingEmg } from '../emg/walking.ts';
import { REFERENCE } from '../human/options.ts';

/** @param walk This and `run` are one cycle each, from the left heel's strike. Their legs are not used. */
export function prepareWalker(figure: Figure, walk: Clip, run: Clip, place: string): Walker {
  const legs = findWalkingLegs(figure, place);
  const size = (legs[0].thighLength + legs[0].shankLength) / LEG_LENGTH;
  const mass = sum(figure.bones.map((bone) => bone.mass));
  const stiffening = (size * mass) / REFERENCE.mass;
  const cycle = walk.frames.slice(1);
  const stand = blendPostures(cycle, Array(cycle.length).fill(1 / cycle.length));
  const patterns = findSites(figure, walk, walkingEmg(), place)
    .filter(({ kind }) => kind === 'guide')
    .map(({ channel, side, lines, shares, envelope }) => ({
      channel: channel as Pattern['channel'],
      foot: side === 'left' ? 0 : 1,
      lines,
      shares,
      curve: envelope.mean,
    }));
  return { figure, legs, size, mass, stiffening, carriage: { stand, walk, run }, patterns };
}
