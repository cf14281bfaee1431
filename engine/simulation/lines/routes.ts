import { pathLength } from '../../core/geometry/polyline.ts';
import { type Dof, lineage, listDofs } from '../skeleton/dofs.ts';
import type { Figure, Waypoint } from '../skeleton/figure.ts';

/** A figure's lines, reduced to the segments that cross a joint: only those change in length. */
export interface Routes {
  /** The pattern of the matrix L, a column a line: line i has the entries from `firstEntry[i]` up to `firstEntry[i + 1]`. */
  readonly firstEntry: Int32Array;
  readonly entryDof: Int32Array;
  readonly dofs: readonly Dof[];
  /** For each line, the summed length of its other segments, metres. */
  readonly rigidLength: Float64Array;
  /**
   * A span is all the segments from one bone to one other, in pairs. Each is: the two bones; how many dofs carry the
   * first alone; how many lie between them; how many pairs; those dofs; and for each pair, its lines, then its entries.
   */
  readonly spans: Int32Array;
  /** For each pair: x, y and z of its starts, then of its ends, at rest. */
  readonly points: Float64Array;
  /** For each line: its peak force, optimal length, tendon length and slack length. */
  readonly architecture: Float64Array;
}

/** The index that the odd segment's partner has. It falls just before an array, where a spare number must lie. */
const SPARE = -1;

interface Segment {
  readonly from: Waypoint;
  readonly to: Waypoint;
  /** Its line, then its entry for each dof that it crosses. */
  readonly indices: readonly number[];
}

export function routeLines(figure: Figure): Routes {
  const dofs = listDofs(figure);
  const carriers = figure.bones.map((_, bone) =>
    lineage(figure, bone).flatMap((above) => [...dofs.keys()].filter((dof) => dofs[dof].bone === above)),
  );
  const carryingOnly = (bone: number, other: number) => carriers[bone].filter((dof) => !carriers[other].includes(dof));

  const rigidLength = new Float64Array(figure.lines.length);
  const firstEntry = [0];
  const entryDof: number[] = [];
  const bySpan = new Map<string, Segment[]>();
  const crossed = (from: number, to: number) => [...carryingOnly(from, to), ...carryingOnly(to, from)];
  for (const [line, { path }] of figure.lines.entries()) {
    const entryOf = (dof: number) => {
      const entry = entryDof.indexOf(dof, firstEntry[line]);
      return entry < 0 ? entryDof.push(dof) - 1 : entry;
    };
    for (const [i, to] of path.slice(1).entries()) {
      const from = path[i];
      if (from.bone === to.bone) {
        rigidLength[line] += pathLength([from, to]);
        continue;
      }
      const key = `${from.bone} ${to.bone}`;
      const indices = [line, ...crossed(from.bone, to.bone).map(entryOf)];
      bySpan.set(key, [...(bySpan.get(key) ?? []), { from, to, indices }]);
    }
    firstEntry.push(entryDof.length);
  }
  const spans: number[] = [];
  const points: number[] = [];
  for (const segments of bySpan.values()) {
    const [{ from, to }] = segments;
    const between = crossed(from.bone, to.bone);
    spans.push(from.bone, to.bone, carryingOnly(from.bone, to.bone).length, between.length);
    spans.push(Math.ceil(segments.length / 2), ...between);
    for (let i = 0; i < segments.length; i += 2) {
      const [first, second] = [segments[i], segments[i + 1]];
      spans.push(...first.indices.flatMap((own, k) => [own, second?.indices[k] ?? SPARE]));
      for (const end of ['from', 'to'] as const) {
        points.push(...first[end].point.flatMap((own, k) => [own, second?.[end].point[k] ?? 0]));
      }
    }
  }
  return {
    dofs,
    rigidLength,
    spans: Int32Array.from(spans),
    points: Float64Array.from(points),
    architecture: Float64Array.from(
      figure.lines.flatMap((line) => [line.peakForce, line.optimalLength, line.tendonLength, line.slackLength ?? 1]),
    ),
    firstEntry: Int32Array.from(firstEntry),
    entryDof: Int32Array.from(entryDof),
  };
}
