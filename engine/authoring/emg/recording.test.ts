import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { santuzEmg } from '../../../tools/bench/gait/santuz.ts';
import { dataFile, dataFor } from '../../../tools/testing/needs.ts';
import { largestGap } from '../../../tools/testing/states.ts';
import { Random } from '../../../tools/train/random.ts';
import { mean } from '../../core/math.ts';
import { readColumns } from '../../formats/columns.ts';
import { compare } from './agreement.ts';
import { CHANNEL_NAMES } from './channels.ts';
import { overCycle } from './envelope.ts';
import { type RecordingOptions, referenceFrom, strikesFrom } from './recording.ts';
import { filter } from './signal.ts';

const read = (text: string, options: RecordingOptions = {}) => referenceFrom(readColumns(text, 'f'), options, 'f');
const burst = (share: number) => 0.55 + 0.45 * Math.cos(2 * Math.PI * (share - 0.4));
const table = (header: string, rows: number, row: (i: number) => number[]) =>
  [header, ...Array.from({ length: rows }, (_, i) => row(i).join(','))].join('\n');
const CYCLE = table('percent,soleus_mean,soleus_sd', 101, (i) => [i, 2 * burst(i / 100), 0.5]);

test.for([0.01, 0.05, 0.08])("the filters have Butterworth's gain and no delay, at %d cycles a sample", (frequency) => {
  const wave = Array.from({ length: 2000 }, (_, i) => Math.cos(2 * Math.PI * frequency * (i - 1000)));
  const gain = 1 / (1 + (Math.tan(Math.PI * frequency) / Math.tan(Math.PI * 0.05)) ** 8);
  expect(filter(wave, 'low', 0.05)[1000]).toBeCloseTo(gain, 6);
  expect(filter(wave, 'high', 0.05)[1000]).toBeCloseTo(1 - gain, 6);
});

test('an envelope and its deviation are scaled by its peak', () => {
  const { mean = [], spread = [] } = read(CYCLE).soleus ?? {};
  expect(largestGap([...mean, spread[7]], [...overCycle(burst), 0.25])).toBeLessThan(1e-6);
});

test.for(
  Object.entries({
    'semicolons and decimal commas': CYCLE.replaceAll(',', ';').replaceAll('.', ','),
    'tabs, CRLF and empty rows': `\n${CYCLE.replaceAll(',', '\t').replaceAll('\n', '\t\r\n')}\r\n\t\t\r\n`,
    'quoted names in another style': CYCLE.replace(/.*/, '"Gait cycle (%)", SOL ,"Sol SD"'),
    'a title and notes': `sep=,\nWalk,,\n# Rate: 1000, 2 legs, 3 trials, 4 days\nSubject,7\n${CYCLE}`,
    'percent signs': CYCLE.replace(/^\d+/gm, '$&%'),
    'a row of units': CYCLE.replace('\n', '\n%,mV,mV\n'),
    'columns in another order': CYCLE.replace(/^([^,]*),(.*)$/gm, '$2,$1'),
    'shares for percent': table('cycle,SO,SO_sd', 101, (i) => [i / 100, 2 * burst(i / 100), 0.5]),
    'an OpenSim header and spaces': `Walk, trial 1\nnRows=101\nendheader\n${CYCLE.replaceAll(',', '   ')}`,
  }),
)('%s make no difference', ([, text]) => {
  expect(read(text)).toEqual(read(CYCLE));
});

test.for([0, 5000])('raw EMG about an offset of %d gives back the envelope that shaped it', (offset) => {
  const random = new Random(1);
  const raw = table('Time (ms),TA', 21_000, (i) => [i, offset + 100 * burst(i / 1000 - 0.5) * random.normal()]);
  const strikes = Array.from({ length: 21 }, (_, i) => i + 0.5);
  const { mean = [] } = read(raw, { strikes }).tibialisAnterior ?? {};
  expect(compare(mean, { mean: overCycle(burst) }).correlation).toBeGreaterThan(0.99);
});

const TIMED = table('time,soleus', 301, (i) => [i / 100, burst(i / 100)]);

test.for<[string, string, RecordingOptions?]>([
  ['"deltoid_mean" is no known channel', CYCLE.replace('soleus_mean', 'deltoid_mean')],
  ['"soleus_mean" and "SO" are both soleus', CYCLE.replace('soleus_sd', 'SO')],
  ['0 columns named "EMG 3"', CYCLE, { channels: { soleus: 'EMG 3' } }],
  ['line 3: "percent" is "NaN"', CYCLE.replace('\n1,', '\nNaN,')],
  ['line 2: "percent" is "NaN"', CYCLE.replace('\n', '\nNaN,NaN,NaN\n')],
  ['line 2: it has 5 cells under 3 names', CYCLE.replaceAll('.', ',')],
  ['101 of its 200 rows', `nRows=200\nendheader\n${CYCLE}`],
  ['goes from 0 to 59', CYCLE.split('\n').slice(0, 61).join('\n')],
  ['goes from 100 to 0', `${CYCLE}\n0,1,1`],
  ['its first column is "subject"', CYCLE.replace('percent', 'subject')],
  ['never changes', table('percent,RF', 101, (i) => [i, 0])],
  ['no rows', 'time,soleus\n'],
  ['needs two heel strikes', TIMED],
  ['strides last from 1.00 to 2.00 s', TIMED, { strikes: [0, 1, 3] }],
  ['do not cover the heel strikes', TIMED, { strikes: [2, 3, 4] }],
  ['is raw, at 100 samples', table('time,RF', 301, (i) => [i / 100, Math.sin(i)]), { strikes: [0, 1] }],
])('it refuses: %s', ([message, text, options]) => {
  expect(() => read(text, options)).toThrow(message);
});

test("a raw trial gives the envelopes that its authors' own software made of it", (context) => {
  const text = (name: string) => readFileSync(dataFile(context, `emg/santuz/${name}.csv`), 'utf8');
  const ours = read(text('raw_ID0012'), { strikes: strikesFrom(readColumns(text('raw_ID0012_events'), 'e'), 'e') });
  const theirs = santuzEmg(dataFor(context), (subject) => subject.startsWith('ID0012'));
  const correlations = CHANNEL_NAMES.map((name) => compare(ours[name]?.mean ?? [], theirs[name]).correlation);
  expect(mean(correlations)).toBeGreaterThan(0.9);
});

test("in OpenSim's walk, the calf peaks late in stance and the thigh early", (context) => {
  const text = readFileSync(dataFile(context, 'emg/rajagopal/electromyography.sto'), 'utf8');
  const reference = read(text, { strikes: [0.267, 1.4115] });
  expect(Object.keys(reference)).toHaveLength(10);
  expect(Math.abs((reference.soleus?.mean.indexOf(1) ?? 0) - 45)).toBeLessThan(10);
  expect(Math.abs((reference.vastusLateralis?.mean.indexOf(1) ?? 99) - 8)).toBeLessThan(10);
});
