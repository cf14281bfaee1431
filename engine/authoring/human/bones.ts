import type { BoneEntry } from '../../../assets/human/tables.ts';
import { solidsOf } from './bone-shapes.ts';
import { type Bounds, boundsOf, forEachSample, type Grid, gridOver, sampleCount } from './grid.ts';
import { onSegment, type Segment } from './layout.ts';

/** How far from a bone its distance is known, mm. */
export const BONE_REACH = 8;

const DEFAULT_BLEND = 4;

/** A bone's signed distance in millimetres, up to `BONE_REACH`. A midline bone's covers x ≥ 0. */
export interface BoneField {
  readonly entry: BoneEntry;
  readonly segment: Segment;
  readonly grid: Grid;
  readonly distances: Float32Array;
}

const widen = ({ low, high }: Bounds, margin: number): Bounds => boundsOf([low, high], margin);

export function boneField(entry: BoneEntry, segment: Segment): BoneField {
  const shapes = entry.shapes.map((shape) => {
    const solids = solidsOf(shape, (local) => onSegment(segment, local));
    const corners = solids.flatMap(({ bounds }) => [bounds.low, bounds.high]);
    return { solids, corners, blend: shape.blend ?? DEFAULT_BLEND, cut: shape.cut };
  });
  const extent = boundsOf(
    shapes.flatMap(({ corners, cut }) => (cut ? [] : corners)),
    BONE_REACH,
  );
  if (entry.midline) extent.low[0] = 0;
  const grid = gridOver(extent, entry.detail);
  const distances = new Float32Array(sampleCount(grid)).fill(Infinity);
  const toShape = distances.slice();
  for (const { solids, corners, blend, cut } of shapes) {
    const reach = Math.max(BONE_REACH, blend + entry.detail);
    for (const solid of solids) {
      forEachSample(grid, widen(solid.bounds, reach), (i, x, y, z) => {
        toShape[i] = Math.min(toShape[i], solid.distance(x, y, z));
      });
    }
    forEachSample(grid, boundsOf(corners, reach), (i) => {
      if (toShape[i] === Infinity) return;
      distances[i] = cut ? -smoothMin(-distances[i], toShape[i], blend) : smoothMin(distances[i], toShape[i], blend);
      toShape[i] = Infinity;
    });
  }
  for (let i = 0; i < distances.length; i++) distances[i] = Math.min(distances[i], BONE_REACH);
  return { entry, segment, grid, distances };
}

export function smoothMin(a: number, b: number, width: number): number {
  const nearness = Math.max(0, width - Math.abs(a - b));
  return Math.min(a, b) - (nearness * nearness) / (4 * width);
}

/** The field of the whole bone, with a midline bone's other half added. */
export function wholeField({ entry, grid, distances }: BoneField): { grid: Grid; distances: Float32Array } {
  if (!entry.midline) return { grid, distances };
  const [half, height, depth] = grid.size;
  const width = 2 * half - 1;
  const whole = new Float32Array(width * height * depth);
  for (let row = 0; row < height * depth; row++) {
    for (let i = 0; i < width; i++) whole[row * width + i] = distances[row * half + Math.abs(i - half + 1)];
  }
  const origin = [(1 - half) * grid.spacing, grid.origin[1], grid.origin[2]];
  return { grid: { origin, spacing: grid.spacing, size: [width, height, depth] }, distances: whole };
}
