import { CHANNELS } from '../../../engine/authoring/emg/channels.ts';
import type { Envelope } from '../../../engine/authoring/emg/envelope.ts';
import { cycleShare, type Site } from '../../../engine/authoring/emg/sites.ts';
import { element } from './notices.ts';
import type { MuscleHit } from './picking.ts';

/** The plot's top is the least of these that leaves room for all in it. */
const TOPS = [0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];

type Point = readonly [share: number, activation: number];

/** Shows a muscle's name, its readings, its bulge if a skin shows that, and its activation over the latest pass of the clip. */
export function showMuscleCard(picked: MuscleHit | undefined, hasSkin: boolean): void {
  element('card').hidden = !picked;
  if (!picked) return;
  const { actor, name, lines } = picked;
  const site = findSite(picked);
  const shareAt = (phase: number) => (site ? cycleShare(site, phase) : phase);
  const mean = (value: (line: number) => number) => lines.reduce((sum, line) => sum + value(line) / lines.length, 0);
  const curve = actor.history.moments
    .map(({ phase, activations }): Point => [shareAt(phase), mean((line) => activations[line])])
    .sort(([a], [b]) => a - b);
  // EMG has no scale of its own, so only its shape can be compared.
  const peak = Math.max(...curve.map(([, activation]) => activation), 0);
  const edge = (deviations: number) => (site ? envelopeEdge(site.envelope, deviations, peak) : []);
  const highest = Math.max(peak, ...edge(1).map(([, activation]) => activation));
  const top = TOPS.find((height) => height >= highest) ?? 1;
  trace('curve', curve, top);
  trace('band-mean', edge(0), top);
  trace('band', [...edge(1), ...edge(-1).reverse()], top);
  for (const end of ['x1', 'x2']) element('cursor').setAttribute(end, `${100 * shareAt(actor.history.phase)}`);

  const { muscles } = actor.character;
  const force = lines.length * mean((line) => muscles[line].force);
  const readings = `activation ${mean((line) => muscles[line].activation).toFixed(2)} · ${force.toFixed(0)} N`;
  const bulge = mean((line) => muscles[line].bulge).toFixed(1);
  element('bulge-setting').hidden = !hasSkin || lines.length === 0;
  element('bulge-value').textContent = element<HTMLInputElement>('bulge').value = bulge;
  element('muscle-name').textContent = name;
  element('muscle-figures').textContent = `${actor.character.name} · ${lines.length > 0 ? readings : 'passive'}`;
  element('muscle-caption').textContent = `Activation, 0 to ${top}, ${site ? bandCaption(site) : 'over the clip.'}`;
}

/** The electrode that was over this muscle, or else over one that works with it. */
function findSite({ actor, lines }: MuscleHit): Site | undefined {
  const sites = actor.emg.filter((site) => lines.some((line) => site.lines.includes(line)));
  const names = lines.map((line) => actor.character.figure.lines[line].name);
  return sites.find(({ channel }) => names.some((name) => CHANNELS[channel].lines.test(name))) ?? sites[0];
}

function envelopeEdge({ mean, spread }: Envelope, deviations: number, scale: number): Point[] {
  return mean.map((value, i) => [i / (mean.length - 1), scale * Math.max(value + deviations * (spread?.[i] ?? 0), 0)]);
}

function bandCaption({ channel, envelope }: Site): string {
  const muscle = channel.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const spread = envelope.spread ? ' ± 1 SD' : '';
  return `from heel strike to heel strike. Blue: EMG of ${muscle}${spread}, scaled to the same peak.`;
}

function trace(id: string, points: readonly Point[], top: number): void {
  element(id).setAttribute('points', points.map(([x, y]) => `${100 * x},${100 * (1 - y / top)}`).join(' '));
}
