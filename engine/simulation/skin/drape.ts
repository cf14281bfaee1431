import { TARGETS } from '../../../shaders/layout.ts';
import { BONE_STRIDE, CARRIER_STRIDE, PROBE_STRIDE } from '../../../shaders/skin-layout.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import type { Tissue } from '../tissue/tissue.ts';
import { openWorkspace, quads, toQuads, writeBones } from './kernels.ts';
import { neighboursOf } from './neighbours.ts';
import { AT_ONCE, type Passes } from './passes.ts';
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
  /** For a caller of `heights` to fill: the tissue's vertices in the world, three numbers each. */
  readonly lattice: Float32Array;
  /** After `layOver`, a quad for each of the tissue's vertices: where it is, less `origin`. */
  readonly placed: Float32Array;
  readonly origin = new Float64Array(3);
  private readonly space;

  /** @param floor For each vertex that can move, the height below which bone or filling bears it. */
  constructor(
    private readonly envelope: Envelope,
    { probes, carriers, latticeCount }: Probes,
    floor: Float32Array,
  ) {
    const { positions, triangles, rig } = envelope;
    const all = positions.length / 3;
    this.space = openWorkspace({
      ...neighboursOf(triangles, all),
      probes,
      carriers,
      state: quads(4 * latticeCount),
      lattice: quads(latticeCount),
      bones: quads(BONE_STRIDE * rig.bones.length),
      unposed: quads(carriers.length / 4 / CARRIER_STRIDE),
      positions: toQuads(positions),
      normals: toQuads(unitNormals(positions, triangles)),
      heights: quads(all),
      floor: quads(all).map((_, i) => (i % 4 ? 0 : (floor[i / 4] ?? 0))),
      bound: quads(all),
      eased: quads(all),
      blurred: quads(all),
      lanes: Float32Array.of(1, 0, 0, 0),
      out: new Float32Array(floor.length),
    });
    const { arrays } = this.space;
    this.lattice = new Float32Array(3 * latticeCount);
    this.placed = arrays.lattice;
    const places = new Float32Array(carriers.buffer, carriers.byteOffset, carriers.length);
    for (let i = 0; i < arrays.unposed.length; i++)
      arrays.unposed[i] = i % 4 < 3 ? places[4 * CARRIER_STRIDE * (i >> 2) + (i & 3)] : 0;
    this.lay(AT_ONCE);
    arrays.bound.set(arrays.heights);
  }

  /**
   * How far the flesh in `lattice` has raised each vertex beyond what skinning accounts for, in metres.
   * @param poses Of the body's bones.
   */
  heights(poses: Poses): Float32Array {
    toQuads(this.lattice, this.placed);
    return this.measure(AT_ONCE, poses, ORIGIN);
  }

  /** The same for a tissue, at a moment between its last two ticks. */
  layOver(passes: Passes, tissue: Tissue, blend: number, poses: Poses): Float32Array {
    const { arrays, at } = this.space;
    passes.copyState(tissue.solver, tissue.packed.header(TARGETS), arrays.state);
    passes.kernelsOf(this.space).placeLattice(this.placed.length / 4, at.state, blend, tissue.presence, at.lattice);
    return this.measure(passes, poses, tissue.centreAt(blend, this.origin));
  }

  private measure(passes: Passes, poses: Poses, origin: ArrayLike<number>): Float32Array {
    const { arrays, at } = this.space;
    const kernels = passes.kernelsOf(this.space);
    const count = arrays.out.length;
    writeBones(poses, this.envelope.bindPoses, origin, arrays.bones);
    passes.send(arrays.bones);
    kernels.unposeCarriers(arrays.unposed.length / 4, at.carriers, at.bones, at.lattice, at.unposed);
    this.lay(passes);
    kernels.easeHeights(count, at.heights, at.bound, MOST_RISE, MOST_SINK, at.eased);
    // The lattice is coarser than the shell, and what is finer than it is noise.
    kernels.blur(count, at.starts, at.list, at.eased, at.blurred, at.lanes);
    kernels.blur(count, at.starts, at.list, at.blurred, at.eased, at.lanes);
    kernels.smoothHeights(count, at.starts, at.list, at.eased, at.out);
    return arrays.out;
  }

  private lay(passes: Passes): void {
    const { arrays, at } = this.space;
    const kernels = passes.kernelsOf(this.space);
    kernels.copyWords(arrays.floor.length, at.floor, at.heights);
    const probes = arrays.probes.length / 4 / PROBE_STRIDE;
    kernels.drape(probes, at.probes, at.unposed, at.starts, at.list, at.positions, at.normals, at.heights, SKIN_RADIUS);
  }
}
