import { vec3d } from 'wgpu-matrix';
import * as L from '../../../../shaders/layout.ts';
import { placePoints } from '../../../core/geometry/tets.ts';
import { mean, sum } from '../../../core/math.ts';
import { SKIN_INFLUENCES } from '../model.ts';
import { along } from './material.ts';
import type { Patch, PatchedMuscle } from './patches.ts';
import type { WordBuffer } from './words.ts';

type SkinnedPoint = Pick<Patch, 'centre' | 'bones'>;

/** A muscle's centre line, in `PATH_SEGMENTS` pieces. Its length in a pose says how short the belly must be. */
export interface Path {
  /** One more than there are segments. */
  readonly points: readonly SkinnedPoint[];
  /** Each segment's, m. */
  readonly lengths: readonly number[];
  /** The share of each segment that is tendon. */
  readonly tendon: readonly number[];
  /** Where each lattice vertex lies along it, from 0 to `PATH_SEGMENTS`. */
  readonly stations: Float64Array;
}

/** A tendon's share counts this many times over, up to 1: where it meets the belly, the belly is the softer by far. */
const TENDON_WEIGHT = 2;
/** With less than this share of its length in flesh, a part is all tendon, and keeps the shape that skinning gives it. */
const LEAST_BELLY = 0.1;

/** Cuts the muscle into slabs across its mean fibre, and joins their centres. An end that is pinned lies on its bone. */
export function pathOf({ muscle: { lattice, pins }, patches }: PatchedMuscle): Path | undefined {
  const axis = vec3d.create();
  for (const { fibre, area } of patches) vec3d.addScaled(axis, fibre, area, axis);
  const heights = patches.map(({ centre }) => vec3d.dot(centre, axis));
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const stationAt = (height: number): number => (L.PATH_SEGMENTS * (height - low)) / (high - low || 1);
  const slab = (station: number): number[] => {
    const distances = heights.map((height) => (stationAt(height) - station) ** 2);
    const nearest = Math.min(...distances);
    return sharesOf(patches.map(({ area }, i) => area * Math.exp(4 * (nearest - distances[i]))));
  };
  const points = Array.from({ length: L.PATH_SEGMENTS + 1 }, (_, station) => meanOf(patches, slab(station)));

  const places = placePoints(pins, lattice.tets, lattice.positions);
  const pinned = Array.from(pins.bones, (bone, pin) => ({
    centre: Float64Array.from(places.subarray(3 * pin, 3 * pin + 3)),
    bones: patches[0].bones.map((_, other) => Number(other === bone)),
  }));
  for (const end of [0, L.PATH_SEGMENTS]) {
    const near = pinned.map((_, pin) =>
      Math.abs(stationAt(along(places, pin, axis)) - end) < 0.75 ? pins.stiffness[pin] : 0,
    );
    if (near.some(Boolean)) points[end] = meanOf(pinned, sharesOf(near));
  }
  const lengths = points.slice(1).map(({ centre }, i) => vec3d.distance(points[i].centre, centre));
  const tendon = lengths.map((_, segment) => sum(slab(segment + 0.5).map((share, i) => share * patches[i].tendon)));
  if (lengths.includes(0) || 1 - mean(tendon) < LEAST_BELLY) return undefined;
  return {
    points,
    lengths,
    tendon,
    stations: new Float64Array(lattice.positions.length / 3).map((_, i) =>
      stationAt(along(lattice.positions, i, axis)),
    ),
  };
}

/** Writes a path, and returns its address. */
export function packPath(out: WordBuffer, { points, lengths, tendon }: Path): number {
  const bellies = lengths.map((length, i) => length * (1 - tendon[i]));
  const belly = sum(bellies);
  const at = out.allocate(L.PATH_QUADS);
  for (const [i, { centre, bones }] of points.entries()) {
    const heaviest = [...bones.keys()].sort((a, b) => bones[b] - bones[a]).slice(0, SKIN_INFLUENCES);
    out.setFloats(at + L.PATH_POINTS + i, centre);
    out.setPacked(at + L.PATH_POINTS + i, 3, Uint8Array.from(heaviest));
    out.setFloats(at + L.PATH_WEIGHTS + i, sharesOf(heaviest.map((bone) => Math.max(bones[bone], 0))));
  }
  for (const [i, length] of lengths.entries()) {
    out.setFloats(at + L.PATH_SEGMENT + i, [
      length,
      Math.min(TENDON_WEIGHT * tendon[i], 1),
      bellies[i] / belly,
      1 / belly,
    ]);
  }
  return at;
}

function sharesOf(weights: readonly number[]): number[] {
  const whole = sum(weights);
  return weights.map((weight) => weight / whole);
}

function meanOf(points: readonly SkinnedPoint[], shares: readonly number[]): SkinnedPoint {
  const blend = { centre: vec3d.create(), bones: points[0].bones.map(() => 0) };
  for (const [i, { centre, bones }] of points.entries()) {
    if (shares[i] < 1e-6) continue;
    vec3d.addScaled(blend.centre, centre, shares[i], blend.centre);
    for (let bone = 0; bone < bones.length; bone++) blend.bones[bone] += shares[i] * bones[bone];
  }
  return blend;
}
