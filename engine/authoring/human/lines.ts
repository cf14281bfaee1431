import { vec3n } from 'wgpu-matrix';
import type { MuscleEntry } from '../../../assets/human/tables.ts';
import { type Layout, RADIANS, type Segment, type Site } from './layout.ts';

/** Peak force over physiological cross-section, Pa: within the range that brings such models to measured strengths. */
export const SPECIFIC_TENSION = 500e3;

/** A line muscle of the standing left side. Its path is in the tables' units, the rest in SI. */
export interface StandingLine {
  readonly name: string;
  readonly peakForce: number;
  readonly optimalLength: number;
  readonly tendonLength: number;
  readonly path: readonly Site[];
}

/** The segment that stands for this one in the figure. */
export const bodyOf = (segment: Segment): Segment =>
  segment.entry.body || !segment.parent ? segment : bodyOf(segment.parent);

/** One line for each strand that crosses a joint, with an equal share of the muscle's volume. */
export function linesOf(muscle: MuscleEntry, layout: Layout): StandingLine[] {
  const { name, fibre, strands, pennation = 0, stretch = 1 } = muscle;
  if (fibre === undefined) return [];
  const paths = strands
    .map((strand) => strand.filter((point, i) => i === 0 || i === strand.length - 1 || point[4]))
    .map((points) => points.map((point) => layout.site(point, name)))
    .filter((path) => path.some(({ segment }) => bodyOf(segment) !== bodyOf(path[0].segment)));
  const volume = (muscle.volume * layout.bulk * 1000 * layout.scale ** 3) / strands.length;
  const crossSection = volume / (fibre * layout.scale);
  return paths.map((path, index) => {
    const length = path.slice(1).reduce((sum, site, i) => sum + vec3n.distance(site.position, path[i].position), 0);
    // The short edge of a fan has no room for the fibres of its middle.
    const optimal = Math.min(fibre, length / stretch);
    return {
      name: paths.length > 1 ? `${name}_${index + 1}` : name,
      peakForce: SPECIFIC_TENSION * crossSection * Math.cos(pennation * RADIANS),
      optimalLength: optimal * layout.scale,
      tendonLength: Math.max(0, length - optimal * stretch) * layout.scale,
      path,
    };
  });
}
