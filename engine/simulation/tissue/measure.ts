import { vec3d } from 'wgpu-matrix';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { placePoints, tetVolume } from '../../core/geometry/tets.ts';
import type { VolumeMuscle } from './model.ts';
import type { PackedTissue } from './packing/pack.ts';
import { penetrations } from './penetration.ts';
import type { TissueShape } from './tissue.ts';

/** How sound the tissue is at one moment. docs/reference/commands.md defines each figure. */
export interface TissueFigures {
  invertedShare: number;
  volumeError: number;
  penetrationMm: number;
  attachmentGapMm: number;
  driftMm: number;
}

/** One muscle's share of the figures, for finding the one at fault. Lengths are in metres. */
export interface MuscleFigures {
  readonly inverted: number;
  readonly volumeError: number;
  /** One for each surface point that is deeper in bone than it was at rest. */
  readonly depths: number[];
  readonly gaps: number[];
  readonly drift: number;
}

/** A muscle's part of a pooled vertex array. */
export function verticesOf(packed: PackedTissue, muscle: number, pooled: Float32Array): Float32Array {
  const { first, count } = packed.muscles[muscle].vertices;
  return pooled.subarray(3 * first, 3 * (first + count));
}

/** A muscle's render surface in world space. */
export function surfaceOf(packed: PackedTissue, muscle: number, shape: TissueShape): Float32Array {
  const { surface, lattice } = packed.source.muscles[muscle];
  return placePoints(surface, lattice.tets, verticesOf(packed, muscle, shape.positions));
}

export function measureTissue(packed: PackedTissue, shape: TissueShape, poses: Poses): TissueFigures {
  const { muscles } = packed.source;
  const each = muscles.map((_, muscle) => measureMuscle(packed, muscle, shape, poses));
  const count = (size: (muscle: VolumeMuscle) => number): number => muscles.reduce((sum, m) => sum + size(m), 0);
  return {
    invertedShare: each.reduce((sum, { inverted }) => sum + inverted, 0) / count((m) => m.lattice.fill.length),
    volumeError: percentile(
      each.map((m) => m.volumeError),
      0.95,
    ),
    penetrationMm:
      1000 *
      percentile(
        each.flatMap((m) => m.depths),
        0.999,
        count((m) => m.surface.tets.length),
      ),
    attachmentGapMm:
      1000 *
      percentile(
        each.flatMap((m) => m.gaps),
        0.99,
      ),
    driftMm: 1000 * Math.max(...each.map((m) => m.drift)),
  };
}

/** The worse of two frames, figure by figure. A NaN wins, so that a broken run cannot look sound. */
export function worseOf(a: TissueFigures, b: TissueFigures): TissueFigures {
  const worse = { ...a };
  for (const key of Object.keys(a) as (keyof TissueFigures)[]) worse[key] = Math.max(a[key], b[key]);
  return worse;
}

export function measureMuscle(packed: PackedTissue, index: number, shape: TissueShape, poses: Poses): MuscleFigures {
  const muscle = packed.source.muscles[index];
  const { tets, fill, positions: rest } = muscle.lattice;
  const positions = verticesOf(packed, index, shape.positions);
  let inverted = 0;
  let volume = 0;
  let restVolume = 0;
  for (let tet = 0; tet < fill.length; tet++) {
    const now = tetVolume(positions, tets, tet);
    if (!(now > 0)) inverted++;
    volume += fill[tet] * now;
    restVolume += fill[tet] * tetVolume(rest, tets, tet);
  }

  const pinned = placePoints(muscle.pins, tets, positions);
  const pinnedAtRest = placePoints(muscle.pins, tets, rest);
  const gaps = Array.from(muscle.pins.bones, (bone, pin) =>
    vec3d.distance(posePoint(poses, bone, pointOf(pinnedAtRest, pin, one), one), pointOf(pinned, pin, other)),
  );

  const drifts = placePoints(muscle.surface, tets, verticesOf(packed, index, shape.offsets));
  let driftSquared = 0;
  for (let i = 0; i < drifts.length; i += 3) {
    driftSquared = Math.max(driftSquared, drifts[i] ** 2 + drifts[i + 1] ** 2 + drifts[i + 2] ** 2);
  }
  return {
    inverted,
    volumeError: Math.abs(volume / restVolume - 1),
    depths: penetrations(muscle, positions, packed.source.fields, poses),
    gaps,
    drift: Math.sqrt(driftSquared),
  };
}

/** By nearest rank, among `count` values of which those not listed are 0. */
export function percentile(values: readonly number[], share: number, count = values.length): number {
  const fromTop = count - Math.ceil(share * count);
  return (
    Float64Array.from(values)
      .sort()
      .at(-1 - fromTop) ?? 0
  );
}

const one = new Float64Array(3);
const other = new Float64Array(3);

function pointOf(points: Float32Array, index: number, out: Float64Array): Float64Array {
  for (let axis = 0; axis < 3; axis++) out[axis] = points[3 * index + axis];
  return out;
}
