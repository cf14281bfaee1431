import { PROBE_HOME, PROBE_STRIDE } from '../../../shaders/skin-layout.ts';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { openWorkspace, quads, toQuads } from './kernels.ts';
import { fansOf, neighboursOf } from './neighbours.ts';
import type { Envelope } from './shell.ts';

/** Points of muscles and bones. The carriers are the tissue's vertices, and after them the bones' own points. */
export interface ClearanceProbes {
  readonly probes: Uint32Array;
  readonly latticeCount: number;
  /** In the body's rest pose, three numbers each, and the bone of each. */
  readonly bonePoints: Float32Array;
  readonly bones: Uint8Array;
}

/** Passes that draw the skin smooth over bent joints, where it would crumple or keep the hollows of its bind pose. */
const TENSION_PASSES = 8;
const ROUNDS = 6;
/** Metres of clearance that later rounds let go, so that they work on few vertices. */
const LEFT_OVER = 0.0006;

/** Keeps the built-in skin outside the muscles and bones that are drawn under it, wherever those have slid. */
export class Clearance {
  private readonly space;
  /** Each probe, and the vertex that lies over it in the bind pose. */
  private readonly homes: Uint32Array;
  private readonly point = new Float64Array(3);

  constructor(
    { positions, triangles }: Envelope,
    private readonly flesh: ClearanceProbes,
  ) {
    const count = positions.length / 3;
    const pairOf = (_: number, i: number) =>
      i % 2 ? flesh.probes[4 * (PROBE_STRIDE * (i >> 1) + PROBE_HOME)] : i >> 1;
    this.homes = new Uint32Array(flesh.probes.length / 2 / PROBE_STRIDE).map(pairOf);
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
      watched: this.homes,
      spare: quads(count),
      lanes: Float32Array.of(1, 0, 0, 0),
    });
    const { kernels, arrays, at } = this.space;
    kernels.vertexNormals(count, at.starts, at.fans, at.positions, at.normals);
    arrays.restAreas.set(arrays.normals.filter((_, i) => i % 4 === 3));
  }

  /**
   * @param skin A quad a vertex, in the world less `origin`.
   * @param lattice The tissue's vertices in the world.
   * @param poses Of the body's bones.
   */
  lift(skin: Float32Array, origin: ArrayLike<number>, lattice: Float32Array, poses: Poses): void {
    const { kernels, arrays, at } = this.space;
    const count = skin.length / 4;
    const findNormals = () => kernels.vertexNormals(count, at.starts, at.fans, at.positions, at.normals);
    this.placeCarriers(origin, lattice, poses);
    arrays.positions.set(skin);
    findNormals();
    kernels.findTension(count, at.starts, at.list, at.normals, at.restAreas, at.spare);
    kernels.blur(count, at.starts, at.list, at.spare, at.tension, at.lanes);
    for (let pass = 0; pass < TENSION_PASSES; pass += 2) {
      kernels.relax(count, at.starts, at.list, at.positions, at.spare, at.tension);
      kernels.relax(count, at.starts, at.list, at.spare, at.positions, at.tension);
    }
    arrays.watched.set(this.homes);
    for (let round = 0, watching = this.homes.length / 2; round < ROUNDS; round++) {
      if (round === 0 || round === 2) findNormals();
      arrays.needs.fill(0);
      arrays.spare.fill(0);
      // biome-ignore format: the probes, the skin, and what is found
      watching = kernels.findNeeds(
        watching, at.watched, at.probes, at.carriers,
        at.starts, at.list, at.positions, at.normals,
        at.needs, round === 0 ? 0 : LEFT_OVER,
      );
      kernels.lift(count, at.starts, at.list, at.needs, at.normals, at.spare, at.positions);
    }
    skin.set(arrays.positions);
  }

  private placeCarriers(origin: ArrayLike<number>, lattice: Float32Array, poses: Poses): void {
    const { point } = this;
    const { carriers } = this.space.arrays;
    const { latticeCount, bonePoints, bones } = this.flesh;
    for (let axis = 0; axis < 3; axis++) {
      const shift = origin[axis];
      for (let i = 0; i < latticeCount; i++) carriers[4 * i + axis] = lattice[3 * i + axis] - shift;
    }
    for (let i = 0; i < bones.length; i++) {
      for (let axis = 0; axis < 3; axis++) point[axis] = bonePoints[3 * i + axis];
      posePoint(poses, bones[i], point, point);
      for (let axis = 0; axis < 3; axis++) carriers[4 * (latticeCount + i) + axis] = point[axis] - origin[axis];
    }
  }
}
