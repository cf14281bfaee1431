import { InputError } from '../../core/errors.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { boundsOf } from '../../core/geometry/triangles.ts';
import type { Anatomy } from './description.ts';

/** Metres. Sampling is at fixed spacings, so a smaller body would be a blur and a larger one would not fit in memory. */
const [SHORTEST, LONGEST] = [0.05, 3];

/** Refuses meshes and joints that cannot be in metres. */
export function checkScale({ bones }: Anatomy, surfaces: readonly Surface[], file: string): void {
  const { min, max } = boundsOf(surfaces);
  const length = Math.max(...max.map((value, axis) => value - min[axis]));
  if (!(length >= SHORTEST && length <= LONGEST)) {
    const problem = `together they are ${Number(length.toPrecision(3))} m long, which suggests the wrong unit`;
    throw new InputError(`${file} meshes`, problem, `Set each one's "units", to get ${SHORTEST} to ${LONGEST} m.`);
  }
  for (const { name, centre } of bones) {
    const gap = Math.hypot(...centre.map((value, axis) => Math.max(0, min[axis] - value, value - max[axis])));
    if (gap > 2 * length) {
      const problem = `its centre is ${Number(gap.toPrecision(2))} m from the meshes`;
      throw new InputError(`${file} bone ${name}`, problem, "Give it in metres, whatever the meshes' units.");
    }
  }
}
