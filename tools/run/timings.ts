import type { Timing } from '../../engine/core/profiler.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import type { Report } from './report.ts';

export function describeTimings({
  systems,
  stages,
  frame,
  adapter,
}: Pick<Report, 'systems' | 'stages' | 'frame' | 'adapter'>): string {
  const row = (name: string, cells: string[]) => name.padEnd(24) + cells.map((cell) => cell.padStart(10)).join('');
  const ofSolver = Object.entries(stages).map(([name, timing]): [string, Timing] => [`  of it ${name}`, timing]);
  const rows = [...Object.entries({ ...systems, 'whole tick': frame }), ...ofSolver].map(
    ([name, { meanMs, p95Ms, maxMs }]) =>
      row(
        name,
        [meanMs, p95Ms, maxMs].map((ms) => ms.toFixed(3)),
      ),
  );
  const speed = `${((1000 * TICK_SECONDS) / frame.meanMs).toFixed(2)} × real time on ${adapter}`;
  return [row('ms a tick', ['mean', 'p95', 'max']), ...rows, speed].join('\n');
}
