import { vec3d } from 'wgpu-matrix';
import type { Lattice } from '../../core/geometry/lattice.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { placePoints, shapeGradients } from '../../core/geometry/tets.ts';
import { sum } from '../../core/math.ts';
import type { Cover } from '../meshing/cover.ts';
import type { Attachment } from './attachments.ts';
import { ENDS } from './description.ts';
import { type Diffusion, scatter } from './diffusion.ts';
import type { Part } from './parts.ts';
import { pointAt } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** Conductance per area, 1/m, that fixes a diffused value at an attachment. */
export const ATTACHMENT_SINK = 1e4;

/** A unit vector a tet: the painted direction, else the flow from origin to insertion, else the long axis. */
export function layFibres(
  part: Part,
  cover: Cover,
  attachments: readonly Attachment[],
  diffusion: Diffusion,
): Float32Array {
  const { fibres: painted, positions } = part.surface;
  const fibres = painted
    ? paintedFibres(cover.lattice, positions, painted)
    : flowingFibres(cover, attachments, diffusion);
  for (let tet = 0; tet < cover.lattice.fill.length; tet++) {
    const fibre = pointAt(fibres, tet);
    if (vec3d.length(fibre) > 1e-3) vec3d.normalize(fibre, fibre);
    else fibre.set(part.longAxis);
  }
  return fibres;
}

export function tetCentres({ tets, positions, fill }: Lattice): Float32Array {
  const centres = { tets: Uint32Array.from(fill.keys()), weights: new Float32Array(tets.length).fill(0.25) };
  return placePoints(centres, tets, positions);
}

function paintedFibres(lattice: Lattice, vertices: Float32Array, painted: Float32Array): Float32Array {
  const tree = new PointTree(vertices);
  const centres = tetCentres(lattice);
  const fibres = new Float32Array(centres.length);
  for (const tet of lattice.fill.keys()) fibres.set(pointAt(painted, tree.nearest(centres, tet)), 3 * tet);
  return fibres;
}

/** The gradient of a harmonic function that is 0 at the origin and 1 at the insertion (Choi and Blemker 2013). */
function flowingFibres(
  { lattice, embed }: Cover,
  attachments: readonly Attachment[],
  diffusion: Diffusion,
): Float32Array {
  const [origin, insertion] = ENDS.map((end) => {
    const sink = new Float64Array(diffusion.volumes.length);
    for (const patch of attachments) {
      if (patch.end === end) scatter(lattice, embed(patch.positions), patch.areas, ATTACHMENT_SINK, sink);
    }
    return sink;
  });
  if (!origin.some(Boolean) || !insertion.some(Boolean)) return new Float32Array(3 * lattice.fill.length);
  const u = diffusion.solve(
    origin.map((sink, vertex) => sink + insertion[vertex]),
    insertion,
  );
  return smoothGradients(lattice, u);
}

/** Averaged through the vertices by filled volume: in a nearly empty tet, the gradient itself follows the lattice's steps. */
function smoothGradients({ positions, tets, fill }: Lattice, u: Float64Array): Float32Array {
  const sums = new Float32Array(positions.length);
  const volumes = new Float32Array(u.length);
  const [g, gradient, total] = [new Float64Array(12), vec3d.create(), vec3d.create()];
  for (let tet = 0; tet < fill.length; tet++) {
    const corners = tets.subarray(4 * tet, 4 * tet + 4);
    const volume = shapeGradients(positions, tets, tet, g) * Math.max(fill[tet], 1e-6);
    gradient.fill(0);
    for (let i = 0; i < 12; i++) gradient[i % 3] += volume * u[corners[Math.floor(i / 3)]] * g[i];
    for (const vertex of corners) {
      for (let axis = 0; axis < 3; axis++) sums[3 * vertex + axis] += gradient[axis];
      volumes[vertex] += volume;
    }
    vec3d.addScaled(total, gradient, 4, total);
  }
  const bias = vec3d.scale(total, TUNING.fibreMeanShare / sum(volumes));
  return new Float32Array(3 * fill.length).map((_, i) => {
    const [first, axis] = [4 * Math.floor(i / 3), i % 3];
    let [flow, volume] = [0, 0];
    for (let corner = first; corner < first + 4; corner++) {
      flow += sums[3 * tets[corner] + axis];
      volume += volumes[tets[corner]];
    }
    return flow / volume + bias[axis];
  });
}
