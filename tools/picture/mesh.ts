import type { Triangles } from '../../engine/core/geometry/triangles.ts';

export interface PictureMesh extends Triangles {
  /** Red, green and blue from 0 to 1: one colour, or one a vertex. */
  readonly colours: ArrayLike<number>;
  /** Whether it only tints what is behind it, as water does. */
  readonly clear?: boolean;
}
