import { escapeXml, linePlot, type Plot } from '../picture/plot.ts';
import type { Grade, History } from './agent.ts';
import type { Review } from './review.ts';
import { describeShortfall } from './shortfalls.ts';

const STYLE = `body { font: 15px/1.5 system-ui, sans-serif; max-width: 1320px; margin: 2em auto; padding: 0 1em }
td { padding-right: 2em } svg { width: min(100%, 430px); height: auto }`;

/** One page that needs nothing else: how training went, and what the best controller does. */
export function htmlReport(name: string, history: History, review: Review): string {
  const { tracking, emg, shortfalls, jointPlots, emgPlots } = review;
  const figures = [
    ['Samples', `${history.samples}, from seed ${history.seed}`],
    ['Trials survived', `${Math.round(100 * (history.best?.survived ?? 0))} %`],
    ['Joint error', `${tracking.jointDeg.toFixed(1)}°`],
    ['End effector error', `${tracking.endEffectorMm.toFixed(0)} mm`],
    ['Torque residual', tracking.torqueResidual.toFixed(3)],
    ['Mean activation', tracking.meanActivation.toFixed(3)],
    ['EMG correlation', emg?.correlation?.toFixed(3)],
    ['EMG in band', emg?.inBand?.toFixed(3)],
    ...shortfalls.map((shortfall) => ['Too weak', escapeXml(describeShortfall(shortfall))]),
  ].filter(([, value]) => value);
  return [
    '<!doctype html>',
    `<html lang="en"><meta charset="utf-8"><title>${escapeXml(name)}</title><style>${STYLE}</style>`,
    `<h1>${escapeXml(name)}</h1>`,
    `<table>${figures.map(([label, value]) => `<tr><td>${label}<td>${value}`).join('')}</table>`,
    section('Learning', learningPlots(history.grades)),
    section('Joint tracking', jointPlots),
    section('EMG', emgPlots),
    '</html>\n',
  ].join('\n');
}

function section(title: string, plots: readonly Plot[]): string {
  return plots.length > 0 ? `<h2>${title}</h2>\n${plots.map(linePlot).join('')}` : '';
}

function learningPlots(grades: readonly Grade[]): Plot[] {
  const plot = (title: string, label: string, key: 'seconds' | 'reward'): Plot => ({
    title,
    x: { label: 'thousands of samples' },
    y: { label },
    series: [{ name: 'mean of the trials', points: grades.map((grade) => [grade.samples / 1000, grade[key]]) }],
  });
  return [plot('Time before failing', 'seconds', 'seconds'), plot('Reward', 'an action', 'reward')];
}
