import type { EmbeddedPoints, Lattice } from '../../core/geometry/lattice.ts';
import { tetVolume } from '../../core/geometry/tets.ts';
import { type BellySprings, SKIN_INFLUENCES, type Skin } from '../../simulation/tissue/model.ts';
import { Diffusion, scatter } from './diffusion.ts';
import type { Part } from './parts.ts';
import { TUNING } from './tuning.ts';

interface Fleshed {
  readonly lattice: Lattice;
  readonly skin: Skin;
  readonly tendon: Float32Array;
  /** The part's samples, in the lattice. */
  readonly embedded: EmbeddedPoints;
}

/**
 * Springs that hold thin parts hard and leave bellies free.
 * @param sheathed For each bone, whether tendons run to it in sheaths, as at wrist and ankle, and so cannot lift off.
 */
export function bellySprings(
  part: Part,
  { lattice, skin, tendon, embedded }: Fleshed,
  sheathed: readonly boolean[],
): BellySprings {
  const { modulus, leastThickness, leastTendonThickness, alongShare, jointRelief } = TUNING.belly;
  const volumes = lumpAtVertices(lattice, () => 1);
  const tendonVolumes = lumpAtVertices(lattice, (tet) => tendon[tet]);
  const areas = scatter(lattice, embedded, part.samples.areas, 1, new Float64Array(volumes.length));
  const thickness = localThickness(lattice, volumes, areas);
  const springs = { across: new Float32Array(volumes.length), along: new Float32Array(volumes.length) };
  volumes.forEach((volume, vertex) => {
    if (volume === 0) return;
    const first = vertex * SKIN_INFLUENCES;
    const inSheath = sheathed[skin.bones[first]] || sheathed[skin.bones[first + 1]];
    const relief = inSheath ? 0 : jointRelief * 4 * skin.weights[first] * (1 - skin.weights[first]);
    const size = Math.max(thickness[vertex], part.isTendon ? leastTendonThickness : leastThickness);
    const across = ((part.rule.hold ?? 1) * (1 - relief) * modulus * volume) / size ** 2;
    const anchored = inSheath ? tendonVolumes[vertex] / volume : 0;
    springs.across[vertex] = across;
    springs.along[vertex] = across * (alongShare + (1 - alongShare) * anchored);
  });
  return springs;
}

/** A quarter of each tet's filled volume times `share`, at each of its corners. */
function lumpAtVertices({ positions, tets, fill }: Lattice, share: (tet: number) => number): Float64Array {
  const lumped = new Float64Array(positions.length / 3);
  fill.forEach((filled, tet) => {
    const quarter = (filled * share(tet) * tetVolume(positions, tets, tet)) / 4;
    for (let corner = 0; corner < 4; corner++) lumped[tets[4 * tet + corner]] += quarter;
  });
  return lumped;
}

/** 2 × volume / area around each vertex: a sheet's thickness, or a cord's radius. Smoothing frees it of the tets' size. */
function localThickness(lattice: Lattice, volumes: Float64Array, areas: Float64Array): Float64Array {
  const diffusion = new Diffusion(lattice, () => 1);
  const sink = diffusion.volumes.map((volume) => volume / TUNING.belly.smoothing ** 2);
  const smoothAreas = diffusion.solve(sink, areas);
  return diffusion.solve(sink, volumes).map((volume, vertex) => (2 * volume) / Math.max(smoothAreas[vertex], 1e-12));
}
