import { mat3n, quatn, vec3n } from 'wgpu-matrix';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { smoothstep } from '../rig/directions.ts';
import type { Envelope } from './envelope.ts';
import { addBoneWeights, type Flesh } from './flesh.ts';
import { distanceSquared, Neighbours } from './neighbours.ts';
import { addShares, measurePhysique, PARTS, type Physique, partOf, type Standing } from './physique.ts';
import { rigidPieces } from './pieces.ts';
import type { Stance } from './stance.ts';

/** Vertices of the envelope that each of a character's blends. */
export const TAPS = 6;
/** Between these multiples of the body's radius, what hangs off it, such as a cape, stops following the muscles. */
const LOOSE = [2, 4] as const;
/** The flesh reaches this share of the way to the character's surface at most. */
const FULLEST = 0.92;

/** How the vertices of a character take their motion from an envelope's. */
export interface Transfer {
  /** Those that move at all. */
  readonly vertices: Uint32Array;
  /** `TAPS` for each. */
  readonly sources: Uint32Array;
  readonly shares: Float32Array;
  /** For each, a 3 × 3 matrix by rows, that turns and scales the blend as the fit does the flesh there. */
  readonly maps: Float32Array;
}

/**
 * The built-in anatomy, fitted to a character. Each limb is stretched to the character's length, and in each direction
 * from its axis to the character's innermost surface.
 */
export class Fit {
  private readonly ours: Physique;
  private readonly theirs: Physique;
  private readonly character: Standing;
  private readonly isProp: (vertex: number) => boolean;

  constructor(
    private readonly envelope: Envelope,
    figure: Figure,
    { rig, carriers, surface, figurePoses }: Stance,
    private readonly welded: Uint32Array,
  ) {
    const { bones } = envelope.rig;
    this.ours = measurePhysique({
      surface: envelope,
      parts: bones.map(({ name }) => partOf(name)),
      centres: new Map(bones.map(({ name, centre }, i) => [name, posePoint(envelope.bindPoses, i, centre, [0, 0, 0])])),
      figure,
      figurePoses: envelope.figurePoses,
    }).physique;
    this.character = {
      surface,
      parts: carriers.map((bone) => partOf(rig.bones[bone].name)),
      centres: new Map(rig.bones.map(({ name, centre }) => [name, centre])),
      figure,
      figurePoses,
    };
    const pieces = rigidPieces(surface, welded);
    const { physique, body } = measurePhysique(this.character, pieces);
    this.theirs = physique;
    this.isProp = (vertex) => !body.has(pieces[vertex]);
  }

  /** Where the flesh lies in the character. A point of a part that the character lacks is NaN. */
  placeFlesh(flesh: Flesh): Float32Array {
    const parts = this.envelope.rig.bones.map(({ name }) => partOf(name));
    const [weights, shares] = [new Float32Array(parts.length), new Float32Array(PARTS.length)];
    const out = new Float32Array(flesh.positions.length);
    for (let point = 0; 3 * point < out.length; point++) {
      addBoneWeights(flesh, point, weights.fill(0));
      shares.fill(0);
      for (const [bone, part] of parts.entries()) if (this.theirs[part]) shares[part] += weights[bone];
      const place = [0, 0, 0];
      for (const [part, share] of shares.entries()) {
        const [ours, theirs] = [this.ours[part], this.theirs[part]];
        if (share <= 0 || !ours || !theirs) continue;
        const address = ours.address([...flesh.positions.subarray(3 * point, 3 * point + 3)]);
        const depth = FULLEST * Math.min(1, address.distance / ours.radius(address));
        vec3n.addScaled(place, theirs.point(address, depth * theirs.radius(address)), share, place);
      }
      const total = shares.reduce((sum, share) => sum + Math.max(0, share), 0);
      out.set(vec3n.divScalar(place, total), 3 * point);
    }
    return out;
  }

  /** The fit run backwards: each vertex is taken to its place on the envelope. */
  transfer(): Transfer {
    const { envelope, welded } = this;
    const tree = new PointTree(envelope.positions);
    const neighbours = new Neighbours(envelope.triangles, envelope.positions.length / 3);
    const lists = { vertices: [] as number[], sources: [] as number[], shares: [] as number[], maps: [] as number[] };
    for (let vertex = 0; vertex < welded.length; vertex++) {
      // Both sides of a seam go by one vertex, so that it cannot open.
      const found = this.isProp(vertex) ? undefined : this.trace(welded[vertex]);
      if (!found) continue;
      const taps = nearestTaps(envelope.positions, neighbours, tree.nearest(found.place, 0), found.place);
      lists.vertices.push(vertex);
      lists.sources.push(...taps.map(({ source }) => source));
      lists.shares.push(...taps.map(({ share }) => share));
      lists.maps.push(...found.map);
    }
    return {
      vertices: Uint32Array.from(lists.vertices),
      sources: Uint32Array.from(lists.sources),
      shares: Float32Array.from(lists.shares),
      maps: Float32Array.from(lists.maps),
    };
  }

  private trace(vertex: number): { place: number[]; map: number[] } | undefined {
    const shares = new Float32Array(PARTS.length);
    addShares(this.character, vertex, 1, shares);
    const point = [...this.character.surface.positions.subarray(3 * vertex, 3 * vertex + 3)];
    const [place, map] = [[0, 0, 0], new Array<number>(9).fill(0)];
    let total = 0;
    for (const [part, share] of shares.entries()) {
      const [ours, theirs] = [this.ours[part], this.theirs[part]];
      if (share === 0 || !ours || !theirs || !PARTS[part].isMuscled) continue;
      const address = theirs.address(point);
      const [ourRadius, theirRadius] = [ours.radius(address), theirs.radius(address)];
      const scale = (share * theirRadius * (1 - smoothstep(...LOOSE, address.distance / theirRadius))) / ourRadius;
      const turn = mat3n.fromQuat(quatn.multiply(theirs.rotation, quatn.conjugate(ours.rotation)));
      for (let i = 0; i < 9; i++) map[i] += scale * turn[4 * (i % 3) + Math.floor(i / 3)];
      vec3n.addScaled(place, ours.point(address, ourRadius), share, place);
      total += share;
    }
    return map.some((value) => Math.abs(value) > 0) ? { place: vec3n.divScalar(place, total), map } : undefined;
  }
}

/** The weights fall to nothing at the nearest vertex that is left out, so that they vary smoothly with the place. */
function nearestTaps(positions: Float32Array, { starts, list }: Neighbours, nearest: number, [x, y, z]: number[]) {
  const ring = (vertex: number) => [...list.subarray(starts[vertex], starts[vertex + 1])];
  const near = [...new Set(ring(nearest).flatMap(ring))]
    .map((source) => ({ source, squared: distanceSquared(positions, source, x, y, z) }))
    .sort((a, b) => a.squared - b.squared);
  const reach = near[Math.min(TAPS, near.length - 1)].squared + 1e-12;
  const weights = Array.from({ length: TAPS }, (_, i) => (near[i] ? (1 - near[i].squared / reach) ** 2 : 0));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight, i) => ({ source: near[i]?.source ?? nearest, share: weight / total }));
}
