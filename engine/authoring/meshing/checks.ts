import type { Surface } from '../../core/geometry/surface.ts';
import { boundsOf, type Triangles } from '../../core/geometry/triangles.ts';
import { measureShape } from './shape.ts';

/** Metres in each unit. */
export const UNITS = { m: 1, cm: 0.01, mm: 0.001 } as const;

export type Unit = keyof typeof UNITS;

export function toMetres<Shape extends { readonly positions: Float32Array }>(shape: Shape, unit: Unit): Shape {
  return unit === 'm' ? shape : { ...shape, positions: shape.positions.map((value) => value * UNITS[unit]) };
}

/** Throws an `InputError` at `place` if the surface encloses nothing. */
export function checkInside(surface: Surface, place: string): void {
  measureShape(surface, place);
}

/** Metres, from a small muscle of the hand to a tall body. */
const LIKELY_LENGTHS = [0.005, 3];

/** A message if the surfaces, taken together and in metres, are of a size that suggests the wrong unit. */
export function unitWarning(surfaces: readonly Triangles[], place: string): string | undefined {
  const { min, max } = boundsOf(surfaces);
  const length = Math.max(...max.map((value, axis) => value - min[axis]));
  const [least, most] = LIKELY_LENGTHS;
  if (length >= least && length <= most) return undefined;
  const advice =
    length > most ? 'If it is in cm or mm, set the units to that.' : 'If it is in metres, set the units to m.';
  return `${place}: the mesh is ${Number(length.toPrecision(3))} m long, which suggests the wrong unit. ${advice}`;
}
