import { activeCurve, passiveCurve } from '../../engine/simulation/hill/curves.ts';
import type { Plot } from '../picture/plot.ts';
import { percent, type SolverSetup, tissueBench } from './bench.ts';
import { bicepsSection } from './biceps.ts';
import { loadSubject } from './recordings.ts';
import { type Bar, shortening, tensileTest } from './tensile-test.ts';

export const BARS: readonly Bar[] = [
  { size: [0.08, 0.04, 0.04], cells: [8, 4, 4], coarsening: 2 },
  { size: [0.08, 0.04, 0.04], cells: [16, 8, 8], coarsening: 4 },
];
const LENGTHS = [0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.5];
const ACTIVATIONS = [0, 0.25, 0.5, 1];
/** Of the peak force. */
const LOAD = 0.15;
const EFFORTS = [0.25, 0.5, 0.75, 0.9, 1];
const CURL_EFFORT = 0.8;

/** Forces are shares of the peak force. */
export interface Pull {
  readonly length: number;
  readonly activation: number;
  /** The reaction at the pins, less `matrix`: that of the same bar with the fibre constraint off. */
  readonly fibre: number;
  readonly matrix: number;
  /** a fL + fP. */
  readonly law: number;
}

export async function pullBar(
  setup: SolverSetup,
  bar: Bar,
  lengths = LENGTHS,
  activations = ACTIVATIONS,
): Promise<Pull[]> {
  const pull = tensileTest(setup, bar);
  const pullWithoutFibres = tensileTest({ ...setup, settings: { ...setup.settings, fibres: false } }, bar);
  const pulls: Pull[] = [];
  for (const length of lengths) {
    const matrix = await pullWithoutFibres(length, 0);
    for (const activation of activations) {
      const law = activation * activeCurve.value(length) + passiveCurve.value(length);
      pulls.push({ length, activation, fibre: (await pull(length, activation)) - matrix, matrix, law });
    }
  }
  return pulls;
}

export const forceErrorOf = (pulls: readonly Pull[]): number =>
  Math.max(...pulls.map(({ fibre, law }) => Math.abs(fibre - law)));

export const benchHill = tissueBench(async (setup, options, progress) => {
  const bars = [];
  for (const bar of BARS) {
    progress(bars.length / 4, 'pulling bars');
    const pulls = await pullBar(setup, bar);
    bars.push({ tets: 6 * bar.cells[0] * bar.cells[1] * bar.cells[2], forceError: forceErrorOf(pulls), pulls });
  }
  const forceError = Math.max(...bars.map((bar) => bar.forceError));
  const matrixShare = Math.max(...bars.flatMap(({ pulls }) => pulls.map(({ matrix }) => Math.abs(matrix))));
  const lifts = [];
  for (const activation of EFFORTS)
    lifts.push({ activation, shortening: await shortening(setup, BARS[0], LOAD, activation) });

  progress(0.75, 'curling');
  const subject = await loadSubject(options);
  const biceps = {
    relaxed: await bicepsSection(setup, subject, 0),
    tense: await bicepsSection(setup, subject, CURL_EFFORT),
    withoutFibres: await bicepsSection(
      { ...setup, settings: { ...setup.settings, fibres: false } },
      subject,
      CURL_EFFORT,
    ),
  };
  const bicepsGain = biceps.tense / biceps.relaxed - 1;
  const area = (squareMetres: number): string => `${(1e4 * squareMetres).toFixed(1)} cm²`;
  return {
    figures: { forceError, matrixShare, bicepsGain, bars, load: LOAD, lifts, biceps, scene: subject.scene.file },
    lines: [
      ...bars.flatMap(({ tets, pulls }) => forceTable(tets, pulls)),
      `forceError ${percent(forceError)} of peak force; without fibres the bar bears up to ${percent(matrixShare)}`,
      `shortening against ${percent(LOAD, 0)} of peak force: ${lifts.map((lift) => `${percent(lift.shortening)} at ${lift.activation}`).join(', ')}`,
      `biceps in a curl: ${area(biceps.relaxed)} relaxed, ${area(biceps.tense)} at ${CURL_EFFORT} (+${percent(bicepsGain)}), ${area(biceps.withoutFibres)} with the fibres off`,
    ],
    plots: { hill: forcePlot(bars[0].pulls) },
  };
});

function forceTable(tets: number, pulls: readonly Pull[]): string[] {
  const row = (cells: readonly string[]): string => cells.map((cell) => cell.padStart(16)).join('');
  const rows = LENGTHS.map((length) => {
    const own = pulls.filter((pull) => pull.length === length);
    return row([
      `${length}`,
      own[0].matrix.toFixed(3),
      ...own.map(({ fibre, law }) => `${fibre.toFixed(3)} (${law.toFixed(3)})`),
    ]);
  });
  return [
    `${tets} tets: measured (law), in peak forces`,
    row(['length', 'fibres off', ...ACTIVATIONS.map((a) => `a = ${a}`)]),
    ...rows,
  ];
}

function forcePlot(pulls: readonly Pull[]): Plot {
  const curve = (activation: number, key: 'fibre' | 'law' | 'matrix') =>
    pulls.filter((pull) => pull.activation === activation).map((pull) => [pull.length, pull[key]] as const);
  return {
    title: 'A tet bar against the Hill law',
    x: { label: 'fibre length / optimal length' },
    y: { label: 'force / peak force' },
    series: [
      ...[1, 0.5, 0].flatMap((a) => [
        { name: `tets, a = ${a}`, points: curve(a, 'fibre') },
        { name: `law, a = ${a}`, points: curve(a, 'law'), dashed: true },
      ]),
      { name: 'fibre constraint off', points: curve(0, 'matrix') },
    ],
  };
}
