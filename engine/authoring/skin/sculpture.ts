import type { BoneEntry } from '../../../assets/human/tables.ts';
import { type Poses, posePoint, unposePoint } from '../../core/geometry/poses.ts';
import type { Rig } from '../../simulation/anatomy/body.ts';
import { BONE_REACH, boneField, wholeField } from '../human/bones.ts';
import { type Bounds, boundsOf, Stencil } from '../human/grid.ts';
import type { Layout } from '../human/layout.ts';
import { boneName, mirrorPoint, selectRegion } from '../human/sides.ts';

/** A shape of assets/skin, on one side of the body, in the bind pose. */
export interface Sculpture {
  readonly bounds: Bounds;
  /** Metres, negative inside; infinite beyond a few millimetres outside. */
  distance(x: number, y: number, z: number): number;
}

/** Those of the entries that lie on the rig's bones. */
export function placeSculptures(entries: readonly BoneEntry[], layout: Layout, rig: Rig, poses: Poses): Sculpture[] {
  const { scale } = layout;
  return entries.flatMap((entry) => {
    const segment = layout.segment(entry.segment, entry.name);
    const sides = selectRegion(layout).bones.filter((bone) => bone.segment === segment);
    if (sides.length === 0) return [];
    const { grid, distances } = wholeField(boneField(entry, segment));
    const stencil = new Stencil(grid);
    const corners = Array.from({ length: 8 }, (_, corner) =>
      grid.origin.map((start, axis) => start + ((corner >> axis) & 1) * grid.size[axis] * grid.spacing),
    );
    const depths = distances.map((distance) => BONE_REACH - distance);
    return sides.map(({ side }): Sculpture => {
      const bone = rig.bones.findIndex(({ name }) => name === boneName(segment, side));
      const p = new Float64Array(3);
      return {
        bounds: boundsOf(
          corners.map((corner) => posePoint(poses, bone, mirrorPoint(side, corner, scale), [0, 0, 0])),
          0,
        ),
        distance(x, y, z) {
          [p[0], p[1], p[2]] = [x, y, z];
          unposePoint(poses, bone, p, p);
          const depth = stencil.moveTo((side.sign * p[0]) / scale, p[1] / scale, p[2] / scale).read(depths);
          return depth > 0 ? scale * (BONE_REACH - depth) : Infinity;
        },
      };
    });
  });
}
