import { CHANNEL_NAMES, CHANNELS, type Channel } from '../../../engine/authoring/emg/channels.ts';
import { curveAt, type Envelope, overCycle, scaleToPeak } from '../../../engine/authoring/emg/envelope.ts';
import { pool } from '../../../engine/authoring/emg/signal.ts';
import { type Data, readTable } from './data.ts';

/** The file gives stance and swing 100 points each. */
const STANCE = 0.64;

/** The pooled EMG of some of the fifteen walkers of Santuz et al. */
export function santuzEmg(data: Data, keep: (subject: string, index: number) => boolean): Record<Channel, Envelope> {
  const rows = readTable<Record<string, string>>(data, 'emg/santuz/walk_15_subjects.csv');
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
