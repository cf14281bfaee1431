import { PointTree } from '../../core/geometry/point-tree.ts';
import { INFLUENCES, unitNormals } from '../../simulation/skin/skinning.ts';
import type { Envelope } from './envelope.ts';
import { addBoneWeights, type Flesh, gather, type Points, pickPoints, thinOut } from './flesh.ts';
import { distanceSquared } from './neighbours.ts';
import { Patch } from './patch.ts';
import type { Riding } from './riding.ts';

/** Metres: flesh down to each depth has probes this far apart. What lies deeper never comes near the skin. */
const layersUnder = (fat: number) => [
  { depth: 0.0035, spacing: 0.003 },
  { depth: fat + 0.018, spacing: 0.01 },
  { depth: fat + 0.05, spacing: 0.02 },
];
/** Metres that the skin keeps from a probe, besides a share of its fat, unless it lay nearer at rest. */
const CLEARANCE = 0.005;
const LEAST_CLEARANCE = 0.0018;
const FAT_KEPT = 0.15;
/** Metres. A probe further out than this has been matched with the far side of a fold. */
const MOST_LIFT = 0.05;
const ROUNDS = 5;
/** Metres of clearance that later rounds let go, so that they work on few vertices. */
const LEFT_OVER = 0.0008;
/** Metres: a probe that is clear by less than this in one round is looked at again in the next. */
const NEAR = 0.0005;

/** Lifts the skin wherever flesh has slid or swollen too near it. */
export class Contact {
  readonly probes: Points;
  /** For each probe, the nearest vertex in the bind pose, and how far under the skin it is kept. */
  private readonly homes: Uint32Array;
  private readonly clearances: Float32Array;
  private readonly places: Float32Array;
  private readonly nearest: Uint32Array;
  private readonly watched: Uint32Array;
  private readonly triangles: Uint32Array;
  private readonly normals: Float32Array;
  private readonly needs: Float32Array;
  private readonly heights: Float32Array;
  private readonly lifts: Float32Array;
  private readonly patch: Patch;

  constructor(
    { positions, triangles, joints, weights, rig, fat }: Envelope,
    flesh: Flesh,
    private readonly riding: Riding,
  ) {
    const tree = new PointTree(positions);
    const p = flesh.positions;
    const layers = layersUnder(fat);
    const nearest = new Int32Array(p.length / 3).map((_, i) => tree.nearest(p, i, layers[2].depth));
    const depths = Float32Array.from(nearest, (vertex, i) =>
      vertex < 0 ? Infinity : -heightOver(positions, riding.normals, vertex, p[3 * i], p[3 * i + 1], p[3 * i + 2]),
    );
    const ridesAlone = (i: number) =>
      depths[i] > LEAST_CLEARANCE &&
      flesh.corners[4 * i] >= flesh.latticeCount &&
      weights[INFLUENCES * nearest[i]] > 0.999 &&
      joints[INFLUENCES * nearest[i]] === flesh.carriers.joints[INFLUENCES * flesh.corners[4 * i]];
    const candidates = [...nearest.keys()].filter((i) => nearest[i] >= 0 && !ridesAlone(i));
    candidates.sort((a, b) => depths[a] - depths[b]);
    const boneWeights = new Float32Array(rig.bones.length);
    const gliders = [...rig.bones.keys()].filter((bone) => rig.bones[bone].rhythm && !rig.bones[bone].follows);
    const layerOf = (i: number) => {
      const layer = layers.findIndex(({ depth }) => depths[i] < depth);
      if (layer < 2) return layer;
      // What a shoulder blade carries comes up from the depths under a raised arm.
      addBoneWeights(flesh, i, boneWeights.fill(0));
      return gliders.some((bone) => boneWeights[bone] > 0.3) ? 1 : layer;
    };
    const chosen = layers
      .flatMap(({ spacing }, layer) =>
        thinOut(
          p,
          candidates.filter((i) => layerOf(i) === layer),
          spacing,
        ),
      )
      .sort((a, b) => nearest[a] - nearest[b]);
    this.probes = pickPoints(flesh, chosen);
    this.homes = Uint32Array.from(chosen, (i) => nearest[i]);
    this.clearances = Float32Array.from(chosen, (i) =>
      Math.max(LEAST_CLEARANCE, Math.min(0.7 * depths[i], CLEARANCE + FAT_KEPT * fat)),
    );
    this.places = new Float32Array(3 * chosen.length);
    this.nearest = this.homes.slice();
    this.watched = this.homes.slice();
    this.needs = new Float32Array(positions.length / 3);
    this.heights = this.needs.slice();
    this.lifts = new Float32Array(positions.length);
    this.patch = new Patch(riding.neighbours);
    this.normals = positions.slice();
    this.triangles = triangles;
  }

  /**
   * Moves the skin's vertices, in the world.
   * @param carried Where the flesh's carriers are.
   * @returns The skin's unit normals.
   */
  lift(skin: Float32Array, carried: Float32Array): Float32Array {
    const { triangles, normals, watched, nearest } = this;
    gather(this.probes, carried, this.places);
    nearest.set(this.homes);
    for (let probe = 0; probe < watched.length; probe++) watched[probe] = probe;
    unitNormals(skin, triangles, normals);
    for (let round = 0, count = watched.length; round < ROUNDS; round++) {
      count = this.measure(skin, count, round === 0 ? 0 : LEFT_OVER);
      this.raise(skin);
      if (round === 1) unitNormals(skin, triangles, normals);
    }
    return unitNormals(skin, triangles, normals);
  }

  /** Finds what each vertex needs of the first `count` watched probes, and keeps watching those that come near. */
  private measure(skin: Float32Array, count: number, least: number): number {
    const { normals, watched, nearest, clearances, places, needs } = this;
    const { neighbours } = this.riding;
    let kept = 0;
    needs.fill(0);
    for (let i = 0; i < count; i++) {
      const probe = watched[i];
      const x = places[3 * probe];
      const y = places[3 * probe + 1];
      const z = places[3 * probe + 2];
      const vertex = neighbours.walk(skin, nearest[probe], x, y, z);
      const need = heightOver(skin, normals, vertex, x, y, z) + clearances[probe];
      nearest[probe] = vertex;
      if (need > -NEAR) watched[kept++] = probe;
      if (need > Math.max(needs[vertex], least) && distanceSquared(skin, vertex, x, y, z) < MOST_LIFT ** 2)
        needs[vertex] = need;
    }
    return kept;
  }

  /** A vertex's whole ring is raised, so that smoothing leaves a mound of about the full height and not a spike. */
  private raise(skin: Float32Array): void {
    const { normals, needs, heights, lifts, patch } = this;
    const { starts, list } = this.riding.neighbours;
    patch.clear();
    for (let vertex = 0; vertex < needs.length; vertex++) {
      if (needs[vertex] === 0) continue;
      patch.add(vertex);
      heights[vertex] = Math.max(heights[vertex], needs[vertex]);
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++)
        heights[list[i]] = Math.max(heights[list[i]], needs[vertex]);
    }
    patch.grow();
    for (const vertex of patch.vertices) {
      for (let i = 3 * vertex; i < 3 * vertex + 3; i++) lifts[i] = heights[vertex] * normals[i];
    }
    patch.grow();
    patch.relax(lifts, 2);
    for (const vertex of patch.vertices) {
      heights[vertex] = 0;
      for (let i = 3 * vertex; i < 3 * vertex + 3; i++) {
        skin[i] += lifts[i];
        lifts[i] = 0;
      }
    }
  }
}

function heightOver(p: Float32Array, n: Float32Array, vertex: number, x: number, y: number, z: number): number {
  const i = 3 * vertex;
  return (x - p[i]) * n[i] + (y - p[i + 1]) * n[i + 1] + (z - p[i + 2]) * n[i + 2];
}
