import { perAxis } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { boxFrame, frameVolume, intoFrame, type OrientedBox } from './frame.ts';
import { type KuhnGrid, slotAt, slotCount } from './kuhn.ts';

/** A cell's sides go as the square root of the box's, so slender muscles get cells across; but no flatter than this. */
const PREFERRED_FLATNESS = 0.4;
/** Where one cell is thicker than the shape, it overhangs rather than get flatter than this. */
const FLATTEST = 0.3;
/** Keeps the surface off the grid's outer faces. */
const MARGIN = 1.002;

/** `cells` fitted to the box. */
export function fitGrid(box: OrientedBox, cells: Vec3): KuhnGrid {
  const tight = perAxis((axis) => (MARGIN * box.extents[axis]) / cells[axis]);
  const sides = perAxis((axis) => Math.max(tight[axis], FLATTEST * Math.max(...tight)));
  return { ...boxFrame(box, sides, [cells[0] / 2, cells[1] / 2, cells[2] / 2]), cells };
}

/** A quick guess at the tets that a grid needs for a shape, from its volume and from points on its surface. */
export function tetEstimator(box: OrientedBox, points: Float32Array, volume: number): (cells: Vec3) => number {
  const local = intoFrame({ origin: box.centre, axes: box.axes }, points);
  return (cells) => {
    const grid = fitGrid(box, cells);
    const [sx, sy, sz] = grid.axes.map((edge) => 1 / Math.hypot(...edge));
    const [cx, cy, cz] = cells.map((count) => count / 2);
    const seen = new Uint8Array(slotCount(cells));
    let touched = 0;
    for (let i = 0; i < local.length; i += 3) {
      const slot = slotAt(cells, local[i] * sx + cx, local[i + 1] * sy + cy, local[i + 2] * sz + cz);
      touched += 1 - seen[slot];
      seen[slot] = 1;
    }
    // In a thick shape the tets at the surface are half full; in a thin one they are all there is.
    return Math.max(touched, (6 * volume) / Math.abs(frameVolume(grid)) + touched / 2);
  };
}

/** The cell counts that come nearest to `tets`, with cells of about the preferred shape. */
export function chooseCells(box: OrientedBox, tets: number, estimate: (cells: Vec3) => number): Vec3 {
  const { extents } = box;
  const aspect = perAxis((axis) => Math.max(PREFERRED_FLATNESS, Math.sqrt(extents[axis] / extents[2])));
  const idealCells = (along: number) =>
    perAxis((axis) => Math.max(1, (along * extents[axis]) / extents[2] / aspect[axis]));
  let along = Math.cbrt(tets);
  for (let step = 0; step < 5; step++) {
    const ideal = idealCells(along);
    along *= (tets / estimate(perAxis((axis) => Math.round(ideal[axis])))) ** 0.4;
  }
  const cost = (cells: Vec3) => {
    const stretch = fitGrid(box, cells).axes.map((edge, axis) => Math.hypot(...edge) / aspect[axis]);
    const distortion = Math.log(Math.max(...stretch) / Math.min(...stretch));
    return (Math.log(estimate(cells) / tets) / 0.05) ** 2 + (distortion / 0.4) ** 2;
  };
  // The few cells across are coarse steps, so try them both ways, and make up the count along the length.
  const [xs, ys] = idealCells(along).map((count) => [Math.floor(count), Math.floor(count) + 1]);
  const trials = xs.flatMap((x) =>
    ys.flatMap((y) => {
      let z = Math.max(1, Math.round(along));
      z = Math.max(1, Math.round((z * tets) / estimate([x, y, z])));
      z = Math.max(1, Math.floor((z * tets) / estimate([x, y, z])));
      return [z, z + 1].map((count): Vec3 => [x, y, count]);
    }),
  );
  const costs = trials.map(cost);
  return trials[costs.indexOf(Math.min(...costs))];
}
