import { vec3d } from 'wgpu-matrix';
import { TAPS } from '../../../shaders/skin-layout.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { smoothstep } from '../../core/math.ts';
import { pause } from '../../core/pause.ts';
import type { Rig } from '../../simulation/anatomy/body.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import { type Adjacency, blurred, neighboursOf } from '../../simulation/skin/neighbours.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { unitNormals } from '../../simulation/skin/skinning.ts';
import { addShares, measurePhysique, PARTS, type Physique, partOf, type Standing } from './physique.ts';
import { findPieces, type Pieces } from './pieces.ts';
import { Address, type Sleeve } from './sleeve.ts';

/** Between these multiples of the body's radius, what hangs off it, such as a cape, stops following the muscles. */
const LOOSE = [2, 4] as const;

/** The built-in anatomy beside a character's: each limb has the character's length, and its girth in each direction. */
export interface Fit {
  readonly envelope: Envelope;
  readonly ours: Physique;
  readonly theirs: Physique;
  readonly character: Standing;
  readonly pieces: Pieces;
  /** Whether a vertex is on a rigid piece that is not the body, such as a shield or a plate of armour. */
  isProp(vertex: number): boolean;
}

export async function fitCharacter(envelope: Envelope, boundModel: BoundModel, figure: Figure): Promise<Fit> {
  const { physique: ours } = await measurePhysique({
    surface: envelope,
    parts: envelope.rig.bones.map(({ name }) => partOf(name)),
    centres: centresOf(envelope),
    figure,
    figurePoses: envelope.figurePoses,
  });
  const { rig, carriers, surface, figurePoses } = boundModel;
  const parts = carriers.map((bone) => partOf(rig.bones[bone].name));
  const character = { surface, parts, centres: centresOf(boundModel), figure, figurePoses };
  const pieces = await findPieces(surface);
  await pause();
  const { physique: theirs, body } = await measurePhysique(character, pieces.rigid);
  return { envelope, ours, theirs, character, pieces, isProp: (vertex) => !body.has(pieces.rigid[vertex]) };
}

const centresOf = ({ rig, bindPoses }: { rig: Rig; bindPoses: Poses }) =>
  new Map(rig.bones.map(({ name, centre }, bone) => [name, posePoint(bindPoses, bone, centre, [0, 0, 0])]));

/** The fit run backwards: takes a character's vertex to its place on the envelope. */
export class Tracer {
  /** Of the last vertex: the envelope's vertices that it blends, and their shares, which sum to how far it follows them. */
  readonly sources = new Int32Array(TAPS + 1);
  readonly shares = new Float64Array(TAPS + 1);
  /** The envelope's normal there, turned and scaled as the fit does the flesh, and that scale. */
  readonly rise = vec3d.create();
  scale = 0;
  private readonly tree: PointTree;
  private readonly neighbours: Adjacency;
  private readonly normals: readonly Float32Array[];
  private readonly parts = new Float32Array(PARTS.length);
  private readonly address = new Address();
  private readonly place = vec3d.create();
  private readonly normal = vec3d.create();

  constructor(private readonly fit: Fit) {
    const { positions, triangles } = fit.envelope;
    this.tree = new PointTree(positions);
    this.neighbours = neighboursOf(triangles, positions.length / 3);
    const normals = unitNormals(positions, triangles);
    // Blurred, so that what rises from a hollow does not cross.
    this.normals = [0, 1, 2].map((axis) => {
      const values = new Float32Array(positions.length / 3).map((_, vertex) => normals[3 * vertex + axis]);
      return blurred(this.neighbours, values, 2);
    });
  }

  /** @returns False for a vertex that no muscle lies under. */
  trace(vertex: number): boolean {
    const { parts, address, place, normal, rise, shares, sources } = this;
    const { character, ours, theirs } = this.fit;
    addShares(character, vertex, 1, parts.fill(0));
    place.fill(0);
    let [total, follows] = [0, 0];
    this.scale = 0;
    for (let part = 0; part < parts.length; part++) {
      const [our, their] = [ours[part], theirs[part]];
      if (!our || !their || !PARTS[part].isMuscled) parts[part] = 0;
      if (!our || !their || parts[part] === 0) continue;
      their.locate(character.surface.positions, 3 * vertex, address);
      const [ourRadius, theirRadius] = [our.radius(address), their.radius(address)];
      our.addPoint(address, ourRadius, parts[part], place);
      total += parts[part];
      follows += parts[part] * (1 - smoothstep(LOOSE[0], LOOSE[1], address.distance / theirRadius));
      this.scale += (parts[part] * theirRadius) / ourRadius;
    }
    if (!(follows > 0)) return false;
    this.scale /= total;
    this.findTaps(vec3d.divScalar(place, total, place), follows);
    rise.fill(0);
    for (let part = 0; part < parts.length; part++) {
      if (parts[part] === 0) continue;
      normal.fill(0);
      for (let tap = 0; tap < TAPS; tap++) {
        for (let axis = 0; axis < 3; axis++) normal[axis] += shares[tap] * this.normals[axis][sources[tap]];
      }
      (theirs[part] as Sleeve).fromFrame((ours[part] as Sleeve).toFrame(normal));
      vec3d.addScaled(rise, normal, parts[part], rise);
    }
    vec3d.setLength(rise, this.scale, rise);
    return true;
  }

  /** The weights fall to nothing at the nearest vertex that is left out, so that they vary smoothly with the place. */
  private findTaps(place: Float64Array, sum: number): void {
    const { starts, list } = this.neighbours;
    const { sources, shares } = this;
    const nearest = this.tree.nearest(place, 0);
    sources.fill(-1);
    shares.fill(Infinity);
    for (let i = starts[nearest]; i < starts[nearest + 1]; i++) {
      for (let j = starts[list[i]]; j < starts[list[i] + 1]; j++) this.rank(list[j], place);
    }
    const reach = shares[TAPS] + 1e-12;
    let total = 0;
    for (let tap = 0; tap < TAPS; tap++) {
      shares[tap] = sources[tap] < 0 ? 0 : (1 - shares[tap] / reach) ** 2;
      sources[tap] = Math.max(0, sources[tap]);
      total += shares[tap];
    }
    for (let tap = 0; tap < TAPS; tap++) shares[tap] *= sum / total;
  }

  /** Sorts a vertex into `sources`, while `shares` hold squared distances. */
  private rank(source: number, place: Float64Array): void {
    const { sources, shares } = this;
    const { positions } = this.fit.envelope;
    let squared = 0;
    for (let k = 0; k < 3; k++) squared += (positions[3 * source + k] - place[k]) ** 2;
    if (squared >= shares[TAPS] || sources.includes(source)) return;
    let at = TAPS;
    for (; at > 0 && shares[at - 1] > squared; at--) {
      shares[at] = shares[at - 1];
      sources[at] = sources[at - 1];
    }
    shares[at] = squared;
    sources[at] = source;
  }
}
