import { posePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import type { Clip } from '../../simulation/motion/clip.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { poseFigure } from '../../simulation/skeleton/kinematics.ts';
import { CHANNELS, type Channel } from './channels.ts';
import type { EmgReference, Envelope } from './envelope.ts';

/** The channels that guide training, each standing for all the muscles that work with its own. */
const SYNERGISTS: Partial<Record<Channel, RegExp>> = {
  vastusLateralis: /vastus|rectus.femoris/i,
  bicepsFemoris: /biceps?.femoris|semitendinosus|semimembranosus/i,
  tibialisAnterior: /tibialis.anterior|extensor.(hallucis|digitorum).longus|(peroneus|fibularis).tertius/i,
  gastrocnemiusLateralis: /gastrocnemius|soleus/i,
};

/** A channel on one leg of a figure. Plain data. */
export interface Site {
  readonly channel: Channel;
  readonly side: 'right' | 'left';
  readonly envelope: Envelope;
  /** `guide` is a group of synergists; `member` one muscle within a group; `ungrouped` a muscle in none. */
  readonly kind: 'guide' | 'member' | 'ungrouped';
  readonly lines: readonly number[];
  /** Each line's part of their summed peak force. */
  readonly shares: readonly number[];
  /** The clip's phase at this leg's heel strike. */
  readonly heelStrike: number;
}

/** @param place What to blame if the figure has no feet. */
export function findSites(figure: Figure, clip: Clip, reference: EmgReference, place: string): Site[] {
  const groups = Object.values(SYNERGISTS);
  return (['right', 'left'] as const).flatMap((side) => {
    const heelStrike = furthestAhead(figure, clip, findBone(figure, `${side}Foot`, place));
    return (Object.entries(reference) as [Channel, Envelope][]).flatMap(([channel, envelope]): Site[] => {
      const lines = linesOn(figure, side, SYNERGISTS[channel] ?? CHANNELS[channel].lines);
      const total = lines.reduce((sum, line) => sum + figure.lines[line].peakForce, 0);
      if (total === 0) return [];
      const grouped = groups.some((group) => group.test(figure.lines[lines[0]].name));
      const kind = SYNERGISTS[channel] ? 'guide' : grouped ? 'member' : 'ungrouped';
      const shares = lines.map((line) => figure.lines[line].peakForce / total);
      return [{ channel, side, envelope, kind, lines, shares, heelStrike }];
    });
  });
}

/** The lines of one side whose names match. */
export function linesOn({ lines }: Figure, side: Site['side'], pattern: RegExp): number[] {
  return [...lines.keys()].filter(
    (i) => pattern.test(lines[i].name) && lines[i].path[0].point[0] > 0 === (side === 'left'),
  );
}

/** How far through its own gait cycle the site's leg is, from 0 to 1. */
export function cycleShare({ heelStrike }: Site, phase: number): number {
  return (phase - heelStrike + 1) % 1;
}

export function siteActivation(
  { lines, shares }: Pick<Site, 'lines' | 'shares'>,
  activations: ArrayLike<number>,
): number {
  let mean = 0;
  for (let i = 0; i < lines.length; i++) mean += shares[i] * clamp(activations[lines[i]], 0, 1);
  return mean;
}

/** The phase at which the ankle is furthest ahead of the hips. */
function furthestAhead(figure: Figure, { frames }: Clip, foot: number): number {
  const ankle = new Float64Array(3);
  const { centre } = figure.bones[foot].joint;
  const leads = frames.map((frame) => posePoint(poseFigure(figure, frame), foot, centre, ankle)[2] - frame[2]);
  return (leads.indexOf(Math.max(...leads)) / (frames.length - 1)) % 1;
}
