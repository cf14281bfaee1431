import { BONE_STRIDE, CARRIER_STRIDE, PROBE_STRIDE } from '../../../shaders/skin-layout.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import { openWorkspace, quads, toQuads, writeBones } from './kernels.ts';
import { neighboursOf } from './neighbours.ts';
import type { Envelope } from './shell.ts';
import { unitNormals } from './skinning.ts';

/** Points of a body's muscles that hold a surface up, and what carries them, as shaders/skin-layout.ts has them. */
export interface Probes {
  readonly probes: Uint32Array;
  readonly carriers: Uint32Array;
  /** Vertices of the tissue. */
  readonly latticeCount: number;
}

/** Metres: the tightest curve that skin takes over a muscle. */
export const SKIN_RADIUS = 0.04;
/** Metres that a height eases towards, as it rises and as it sinks. More is a muscle that has left its place. */
const [MOST_RISE, MOST_SINK] = [0.03, 0.008];
const ORIGIN = [0, 0, 0];

/** Lays a shell over the solver's tissue. It keeps nothing between calls, so characters share it. */
export class Drape {
  /** For the caller to fill: the tissue's vertices in the world, three numbers each. */
  readonly lattice: Float32Array;
  private readonly space;
  private readonly count: number;
  private readonly bound: Float32Array;
  private readonly out: Float32Array;

  /** @param floor For each vertex that can move, the height below which bone or filling bears it. */
  constructor(
    private readonly envelope: Envelope,
    { probes, carriers, latticeCount }: Probes,
    private readonly floor: Float32Array,
  ) {
    const { positions, triangles, rig } = envelope;
    const all = positions.length / 3;
    this.count = floor.length;
    this.space = openWorkspace({
      ...neighboursOf(triangles, all),
      probes,
      carriers,
      lattice: new Float32Array(3 * latticeCount),
      bones: quads(BONE_STRIDE * rig.bones.length),
      unposed: quads(carriers.length / 4 / CARRIER_STRIDE),
      positions: toQuads(positions),
      normals: toQuads(unitNormals(positions, triangles)),
      heights: quads(all),
      smoothed: quads(this.count),
      lanes: Float32Array.of(1, 0, 0, 0),
    });
    const { arrays } = this.space;
    this.lattice = arrays.lattice;
    this.out = new Float32Array(this.count);
    const places = new Float32Array(carriers.buffer, carriers.byteOffset, carriers.length);
    for (let i = 0; i < arrays.unposed.length; i++)
      arrays.unposed[i] = i % 4 < 3 ? places[4 * CARRIER_STRIDE * (i >> 2) + (i & 3)] : 0;
    this.lay();
    this.bound = this.out.map((_, vertex) => arrays.heights[4 * vertex]);
  }

  /**
   * How far the flesh in `lattice` has raised each vertex beyond what skinning accounts for, in metres.
   * @param poses Of the body's bones.
   */
  heights(poses: Poses): Float32Array {
    const { count, bound, out } = this;
    const { kernels, arrays, at } = this.space;
    const { heights, smoothed } = arrays;
    writeBones(poses, this.envelope.bindPoses, ORIGIN, arrays.bones);
    kernels.unposeCarriers(arrays.unposed.length / 4, at.carriers, at.bones, at.lattice, at.unposed);
    this.lay();
    for (let vertex = 0; vertex < count; vertex++) {
      const rise = heights[4 * vertex] - bound[vertex];
      heights[4 * vertex] = rise / Math.sqrt(1 + (rise / (rise > 0 ? MOST_RISE : MOST_SINK)) ** 2);
    }
    heights.fill(0, 4 * count);
    kernels.blur(count, at.starts, at.list, at.heights, at.smoothed, at.lanes);
    for (let vertex = 0; vertex < count; vertex++) out[vertex] = smoothed[4 * vertex];
    return out;
  }

  private lay(): void {
    const { kernels, arrays, at } = this.space;
    for (let vertex = 0; vertex < this.count; vertex++) arrays.heights[4 * vertex] = this.floor[vertex];
    const probes = arrays.probes.length / 4 / PROBE_STRIDE;
    kernels.drape(probes, at.probes, at.unposed, at.starts, at.list, at.positions, at.normals, at.heights, SKIN_RADIUS);
  }
}
