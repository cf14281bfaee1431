import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import type { TestContext } from 'vitest';
import { CHANNEL_NAMES, CHANNELS, type Channel } from '../../engine/authoring/emg/channels.ts';
import { curveAt, type Envelope, overCycle, scaleToPeak } from '../../engine/authoring/emg/envelope.ts';
import { pool } from '../../engine/authoring/emg/signal.ts';
import { dataFile } from './needs.ts';

/** The file gives stance and swing 100 points each. */
const STANCE = 0.64;

/** The pooled EMG of some of the fifteen walkers of Santuz et al. */
export function santuzEmg(
  context: TestContext,
  keep: (subject: string, index: number) => boolean,
): Record<Channel, Envelope> {
  const text = readFileSync(dataFile(context, 'emg/santuz/walk_15_subjects.csv'), 'utf8');
  const rows = Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
  const subjects = [...new Set(rows.map(({ subject }) => subject))].filter(keep);
  const curve = (name: string, column: string) => {
    const values = rows.filter(({ subject }) => subject === name).map((row) => Number(row[column]));
    const point = (share: number) => (share < STANCE ? share / STANCE : 1 + (share - STANCE) / (1 - STANCE)) / 2;
    return scaleToPeak({ mean: overCycle((share) => curveAt([...values, values[0]], point(share))) }).mean;
  };
  const envelope = (channel: Channel) =>
    pool(subjects.map((subject) => curve(subject, CHANNELS[channel].aliases[0].toUpperCase())));
  return Object.fromEntries(CHANNEL_NAMES.map((channel) => [channel, envelope(channel)])) as Record<Channel, Envelope>;
}
