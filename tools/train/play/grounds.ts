import { quatd } from 'wgpu-matrix';
import { type ColliderParts, DEFAULT_FLOOR } from '../../../engine/simulation/level/colliders.ts';

/** One stretch of a path along +Z: it steps up by `rise` (m), then runs for `length` (m) at `slope` (rad). */
export interface Terrace {
  readonly length: number;
  readonly rise: number;
  readonly slope: number;
}

/** Metres. */
const SLAB = { width: 80, thickness: 1 };

/** An endless slope through the origin. @param angle Radians, rising towards +Z. */
export function slopingGround(angle: number): ColliderParts[] {
  return [{ ...DEFAULT_FLOOR, name: 'slope', pose: [0, 0, 0, ...quatd.fromAxisAngle([1, 0, 0], -angle)] }];
}

/** Wide slabs, one after another. The first is level with the origin, and ends `start` metres ahead of it. */
export function terracedGround(start: number, terraces: readonly Terrace[]): ColliderParts[] {
  const { width, thickness } = SLAB;
  const level = { length: width, rise: 0, slope: 0 };
  let [y, z] = [0, start - width];
  return [level, ...terraces, level].map(({ length, rise, slope }, serial) => {
    const [sine, cosine] = [Math.sin(slope), Math.cos(slope)];
    const centre = [
      0,
      y + rise + (length * sine - thickness * cosine) / 2,
      z + (length * cosine + thickness * sine) / 2,
    ];
    y += rise + length * sine;
    z += length * cosine;
    const pose = [...centre, ...quatd.fromAxisAngle([1, 0, 0], -slope)];
    return {
      ...DEFAULT_FLOOR,
      serial,
      name: 'terrace',
      shape: { type: 'box', size: [width, thickness, length] },
      pose,
    };
  });
}
