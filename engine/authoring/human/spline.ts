import type { Vector } from './layout.ts';

type Points = readonly (readonly number[])[];

/** `count` points from end to end of a smooth curve that passes each of `points` at its knot, a rising number. */
export function sampleSpline(points: Points, knots: readonly number[], count: number): Vector[] {
  const last = points.length - 1;
  const slopes = points.slice(1).map((p, i) => p.map((x, axis) => (x - points[i][axis]) / (knots[i + 1] - knots[i])));
  const tangents = points.map((_, i) => {
    if (i === 0 || i === last) return slopes[Math.min(i, last - 1)];
    // The shorter side counts for more, which keeps a long span from overshooting at a tight corner.
    const share = (knots[i] - knots[i - 1]) / (knots[i + 1] - knots[i - 1]);
    return slopes[i].map((after, axis) => share * after + (1 - share) * slopes[i - 1][axis]);
  });
  if (last > 1) {
    // The ends keep bending, so that three points give an arc.
    tangents[0] = slopes[0].map((slope, axis) => 2 * slope - tangents[1][axis]);
    tangents[last] = slopes[last - 1].map((slope, axis) => 2 * slope - tangents[last - 1][axis]);
  }
  let i = 0;
  return Array.from({ length: count }, (_, sample) => {
    const at = (knots[last] * sample) / (count - 1);
    while (i < last - 1 && at > knots[i + 1]) i++;
    const span = knots[i + 1] - knots[i];
    const t = (at - knots[i]) / span;
    const ease = t * t * (3 - 2 * t);
    return points[i].map((start, axis) => {
      const bow = span * t * (1 - t) * ((1 - t) * tangents[i][axis] - t * tangents[i + 1][axis]);
      return start + ease * (points[i + 1][axis] - start) + bow;
    });
  });
}

/** The distance along a polyline to each of its points. */
export function chordKnots(points: Points): number[] {
  let length = 0;
  return points.map((p, i) => {
    const before = points[Math.max(0, i - 1)];
    length += Math.hypot(p[0] - before[0], p[1] - before[1], p[2] - before[2]);
    return length;
  });
}
