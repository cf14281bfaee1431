import { mat4d } from 'wgpu-matrix';
import { PointTree } from '../../core/geometry/point-tree.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import { surfaceArea } from '../../core/geometry/triangles.ts';
import {
  AFFINE,
  affineMaps,
  applyEach,
  blendJoints,
  INFLUENCES,
  invertEach,
  matrixOfPose,
  unitNormals,
} from '../../simulation/skin/skinning.ts';
import type { Envelope } from './envelope.ts';
import { type Flesh, gather, type Points, pickPoints } from './flesh.ts';
import { Neighbours, passesFor } from './neighbours.ts';
import { Patch } from './patch.ts';

/** The share of the flesh's motion along the skin that drags the skin with it. The rest slides by. */
const DRAG = 0.25;
/** Metres over which bare skin blurs the motion under it. Fat adds its own thickness. */
const BARE_BLUR = 0.008;

/** How an envelope rides on the flesh: each vertex goes by the point under it. */
export class Riding {
  readonly neighbours: Neighbours;
  /** Unit vectors, in the bind pose. */
  readonly normals: Float32Array;
  readonly under: Points;
  /** Each vertex's skinning, and its inverse for directions, as `pose` left them. */
  readonly skinning: Float64Array<ArrayBuffer>;
  readonly unskinning: Float64Array<ArrayBuffer>;
  /** The vertices near any muscle. The others, such as the head's, need no blurring. */
  private readonly fleshy: Patch;
  private readonly passes: number;
  private readonly fromBind: readonly Float64Array[];
  private readonly carried: Float32Array;

  constructor(
    private readonly envelope: Envelope,
    flesh: Flesh,
  ) {
    const { positions, triangles, weights, rig, bindPoses, fat } = envelope;
    const count = positions.length / 3;
    const tree = new PointTree(flesh.positions);
    const edge = Math.sqrt(surfaceArea(envelope) / count);
    this.neighbours = new Neighbours(triangles, count);
    this.normals = unitNormals(positions, triangles);
    this.under = pickPoints(
      flesh,
      new Uint32Array(count).map((_, vertex) => tree.nearest(positions, vertex)),
    );
    this.skinning = new Float64Array(AFFINE * count);
    this.unskinning = new Float64Array(AFFINE * count);
    this.passes = passesFor((BARE_BLUR + fat) / edge);
    this.fleshy = new Patch(this.neighbours);
    for (let vertex = 0; vertex < count; vertex++) {
      if (this.under.corners[4 * vertex] < flesh.latticeCount || weights[INFLUENCES * vertex] < 1)
        this.fleshy.add(vertex);
    }
    for (let pass = 0; pass < this.passes; pass++) this.fleshy.grow();
    this.fromBind = rig.bones.map((_, bone) => mat4d.inverse(matrixOfPose(bindPoses, bone)));
    this.carried = new Float32Array(flesh.carriers.positions.length);
  }

  /** @param poses Of the body's bones. */
  pose(poses: Poses): void {
    const matrices = this.fromBind.map((matrix, bone) => mat4d.multiply(matrixOfPose(poses, bone), matrix));
    blendJoints(this.envelope, affineMaps(matrices), this.skinning);
    invertEach(this.skinning, this.unskinning);
  }

  /** Writes how far the muscles under each vertex are from their own skinned places, in the world. */
  offsets(latticeOffsets: Float32Array, out: Float32Array): Float32Array {
    this.carried.set(latticeOffsets);
    return gather(this.under, this.carried, out);
  }

  /** Turns the motion under each vertex, in the world, into the vertex's own, before skinning. */
  follow(motion: Float32Array): void {
    const { normals: n } = this;
    applyEach(this.unskinning, motion, 0, motion);
    for (let i = 0; i < motion.length; i += 3) {
      const rise = (1 - DRAG) * (motion[i] * n[i] + motion[i + 1] * n[i + 1] + motion[i + 2] * n[i + 2]);
      motion[i] = DRAG * motion[i] + rise * n[i];
      motion[i + 1] = DRAG * motion[i + 1] + rise * n[i + 1];
      motion[i + 2] = DRAG * motion[i + 2] + rise * n[i + 2];
    }
    this.fleshy.relax(motion, this.passes);
  }
}

/** Metres. More motion than this is a muscle that has left its place, and no bulge. */
const MOST_MOTION = 0.025;

/** Eases each vertex's motion towards the most that it can be, and scales it. */
export function amplify(motion: Float32Array, gain: number): void {
  for (let i = 0; i < motion.length; i += 3) {
    const scale = gain / Math.sqrt(1 + (motion[i] ** 2 + motion[i + 1] ** 2 + motion[i + 2] ** 2) / MOST_MOTION ** 2);
    for (let axis = i; axis < i + 3; axis++) motion[axis] *= scale;
  }
}
