import { PROBE_HOME, PROBE_STRIDE } from '../../../shaders/skin-layout.ts';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import type { Drape } from './drape.ts';
import { openWorkspace, quads, toQuads } from './kernels.ts';
import { fansOf, neighboursOf } from './neighbours.ts';
import type { Passes } from './passes.ts';
import type { Envelope } from './shell.ts';

/** Points of muscles and bones. The carriers are the tissue's vertices, and after them the bones' own points. */
export interface ClearanceProbes {
  readonly probes: Uint32Array;
  readonly latticeCount: number;
  /** In the body's rest pose, three numbers each, and the bone of each. */
  readonly bonePoints: Float32Array;
  readonly bones: Uint8Array;
}

/** Passes that draw the skin smooth over bent joints, where it would crumple. */
const TENSION_PASSES = 8;
const ROUNDS = 8;
/** Metres of clearance that later rounds let go, so that they work on few vertices. */
const LEFT_OVER = 0.0006;

/** Keeps the built-in skin outside the muscles and bones that are drawn under it, wherever those have slid. */
export class Clearance {
  private readonly space;
  private readonly point = new Float64Array(3);

  constructor(
    { positions, triangles }: Envelope,
    private readonly flesh: ClearanceProbes,
  ) {
    const count = positions.length / 3;
    const pairOf = (_: number, i: number) =>
      i % 2 ? flesh.probes[4 * (PROBE_STRIDE * (i >> 1) + PROBE_HOME)] : i >> 1;
    // Each probe, and the vertex that lies over it in the bind pose.
    const homes = new Uint32Array(flesh.probes.length / 2 / PROBE_STRIDE).map(pairOf);
    this.space = openWorkspace({
      ...neighboursOf(triangles, count),
      fans: fansOf(triangles, count).list,
      probes: flesh.probes,
      carriers: quads(flesh.latticeCount + flesh.bones.length),
      positions: toQuads(positions),
      normals: quads(count),
      restAreas: new Float32Array(count),
      tension: quads(count),
      needs: new Float32Array(count),
      homes,
      watched: homes,
      spare: quads(count),
      lanes: Float32Array.of(1, 0, 0, 0),
    });
    const { kernels, arrays, at } = this.space;
    kernels.vertexNormals(count, at.starts, at.fans, at.positions, at.normals);
    arrays.restAreas.set(arrays.normals.filter((_, i) => i % 4 === 3));
  }

  /**
   * @param skin A quad a vertex, in the world less `origin`.
   * @param drape As it has just been laid over the tissue.
   * @param poses Of the body's bones.
   */
  lift(passes: Passes, skin: Float32Array, origin: ArrayLike<number>, drape: Drape, poses: Poses): void {
    const { arrays, at } = this.space;
    const kernels = passes.kernelsOf(this.space);
    const count = skin.length / 4;
    const findNormals = () => kernels.vertexNormals(count, at.starts, at.fans, at.positions, at.normals);
    passes.copy(drape.placed, arrays.carriers);
    kernels.shiftPoints(this.flesh.latticeCount, at.carriers, ...drape.origin.map((x, axis) => x - origin[axis]));
    passes.send(this.placeBonePoints(origin, poses));
    passes.copy(skin, arrays.positions);
    findNormals();
    kernels.findTension(count, at.starts, at.list, at.normals, at.restAreas, at.spare);
    kernels.blur(count, at.starts, at.list, at.spare, at.tension, at.lanes);
    for (let pass = 0; pass < TENSION_PASSES; pass += 2) {
      kernels.relax(count, at.starts, at.list, at.positions, at.spare, at.tension);
      kernels.relax(count, at.starts, at.list, at.spare, at.positions, at.tension);
    }
    kernels.copyWords(arrays.homes.length, at.homes, at.watched);
    for (let round = 0; round < ROUNDS; round++) {
      if (round % 3 === 0) findNormals();
      passes.clear(arrays.needs);
      // biome-ignore format: the probes, the skin, and what is found
      kernels.findNeeds(
        arrays.homes.length / 2, at.watched, at.probes, at.carriers,
        at.starts, at.list, at.positions, at.normals,
        at.needs, round === 0 ? 0 : LEFT_OVER,
      );
      kernels.findLifts(count, at.starts, at.list, at.needs, at.normals, at.spare);
      kernels.lift(count, at.starts, at.list, at.spare, at.positions);
    }
    passes.copy(arrays.positions, skin);
  }

  private placeBonePoints(origin: ArrayLike<number>, poses: Poses): Float32Array {
    const { point } = this;
    const { latticeCount, bonePoints, bones } = this.flesh;
    const placed = this.space.arrays.carriers.subarray(4 * latticeCount);
    for (let i = 0; i < bones.length; i++) {
      for (let axis = 0; axis < 3; axis++) point[axis] = bonePoints[3 * i + axis];
      posePoint(poses, bones[i], point, point);
      for (let axis = 0; axis < 3; axis++) placed[4 * i + axis] = point[axis] - origin[axis];
    }
    return placed;
  }
}
