import type { MuscleEntry } from '../../../assets/human/tables.ts';
import type { Quat, Vec3 } from '../../core/geometry/vectors.ts';
import type { Layout, Segment } from './layout.ts';

export interface Side {
  /** Starts a bone's name. */
  readonly word: 'left' | 'right';
  /** Ends a muscle's or a surface's name. */
  readonly suffix: '_l' | '_r';
  /** Multiplies x. */
  readonly sign: 1 | -1;
}

export const LEFT: Side = { word: 'left', suffix: '_l', sign: 1 };
const RIGHT: Side = { word: 'right', suffix: '_r', sign: -1 };

export const mirrorPoint = ({ sign }: Side, p: readonly number[], scale: number): Vec3 => [
  sign * p[0] * scale,
  p[1] * scale,
  p[2] * scale,
];

/** An axis mirrors so that the same angle about it is the same movement on both sides. */
export const mirrorAxis = ({ sign }: Side, [x, y, z]: readonly number[]): Vec3 => [x, sign * y + 0, sign * z + 0];

export const mirrorRotation = (side: Side, q: readonly number[]): Quat => [...mirrorAxis(side, q), q[3]];

export const boneName = ({ entry: { name, paired } }: Segment, side: Side): string =>
  paired ? side.word + name[0].toUpperCase() + name.slice(1) : name;

/** The part of the body that a build asks for. */
export interface Selection {
  readonly sides: readonly Side[];
  /** The first is the root. */
  readonly segments: readonly Segment[];
  /** Each segment on each side that it has, parents first. */
  readonly bones: readonly { readonly segment: Segment; readonly side: Side }[];
  readonly muscles: readonly MuscleEntry[];
}

export function selectRegion(layout: Layout): Selection {
  const whole = layout.build.region === 'whole';
  const sides = whole ? [RIGHT, LEFT] : [RIGHT];
  const root = whole ? layout.segments[0] : layout.segment('shoulder', 'the arm');
  const isKept = (segment: Segment | undefined): boolean => !!segment && (segment === root || isKept(segment.parent));
  const segments = layout.segments.filter(isKept);
  const bones = segments.flatMap((segment) =>
    (segment.entry.paired ? sides : [LEFT]).map((side) => ({ segment, side })),
  );
  const muscles = layout.tables.regions
    .flatMap((region) => region.muscles)
    .filter(({ name, strands }) => strands.flat().every((point) => isKept(layout.site(point, name).segment)));
  return { sides, segments, bones, muscles };
}
