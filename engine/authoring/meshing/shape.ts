import { InputError } from '../../core/errors.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { surfaceArea } from '../../core/geometry/triangles.ts';
import { type OrientedBox, principalBox } from './frame.ts';
import { scatterPoints } from './samples.ts';
import { enclosedVolume } from './voxels.ts';

export interface Shape {
  readonly surface: Surface;
  readonly box: OrientedBox;
  /** Cubic metres. */
  readonly volume: number;
  /** 2 × volume / area, metres. */
  readonly thickness: number;
}

const POINT_COUNT = 4096;
/** The mean normal's length is 0 for a closed surface, 0.5 for a bowl and 1 for a flat sheet. */
const MOST_ONE_SIDED = 0.7;

/** Refuses a surface with no inside. `place` is how the message names it. */
export function measureShape(surface: Surface, place = surface.name): Shape {
  const area = surfaceArea(surface);
  const { positions, normals } = scatterPoints(surface, POINT_COUNT);
  const meanNormal = [0, 0, 0];
  for (let i = 0; i < normals.length; i++) meanNormal[i % 3] += normals[i] / POINT_COUNT;
  if (area > 0 && Math.hypot(...meanNormal) < MOST_ONE_SIDED) {
    const box = principalBox(surface, positions);
    const volume = enclosedVolume(surface, box);
    if (volume > 0) return { surface, box, volume, thickness: (2 * volume) / area };
  }
  throw new InputError(
    place,
    'the surface has no inside: it is flat, a single sheet, or mostly open',
    'Give it thickness, or close its large holes.',
  );
}
