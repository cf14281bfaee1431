import { sum } from '../../core/math.ts';
import { blendPostures, type Clip } from '../../simulation/motion/clip.ts';
import { LEG_LENGTH } from '../../simulation/play/gaits.ts';
import { findWalkingLegs } from '../../simulation/play/legs.ts';
import type { Cycle, Pattern, Walker } from '../../simulation/play/stride.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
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
  const [spine, chest, neck] = ['spine', 'chest', 'neck'].map((role) => findBone(figure, role, place));
  const hands = ['leftHand', 'rightHand'].map((role) => findBone(figure, role, place));
  const carriage = { walk: cycleOf(walk), run: cycleOf(run), trunk: [spine, chest], neck, hands };
  const patterns = findSites(figure, walk, walkingEmg(), place)
    .filter(({ kind }) => kind === 'guide')
    .map(({ channel, side, lines, shares, envelope }) => ({
      channel: channel as Pattern['channel'],
      foot: side === 'left' ? 0 : 1,
      lines,
      shares,
      curve: envelope.mean,
    }));
  return { figure, legs, size, mass, stiffening, carriage, patterns };
}

function cycleOf(clip: Clip): Cycle {
  const frames = clip.frames.slice(1);
  return { clip, middle: blendPostures(frames, Array(frames.length).fill(1 / frames.length)) };
}
