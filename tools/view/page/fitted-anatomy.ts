import { vec3d } from 'wgpu-matrix';
import type { CharacterMesh } from '../../../api/character-mesh.ts';
import type { Character, Skin, World } from '../../../api/index.ts';
import { VERTEX } from '../../../api/three/muscle-mesh.ts';
import { placeAnatomy } from '../../../engine/authoring/skin/place-anatomy.ts';
import { PointTree } from '../../../engine/core/geometry/point-tree.ts';
import { POSE_STRIDE, type Poses, posePoint, restPoses, unposePoint } from '../../../engine/core/geometry/poses.ts';
import { placePoints } from '../../../engine/core/geometry/tets.ts';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import type { Body } from '../../../engine/simulation/anatomy/body.ts';
import { createRetargeter } from '../../../engine/simulation/anatomy/retarget.ts';
import type { Figure } from '../../../engine/simulation/skeleton/figure.ts';
import { readSurfaces } from './read-back.ts';
import { addSkinned, type Influences, surfaceInfluences } from './surface-skinning.ts';

/**
 * A character's anatomy, moved into a user's model of other proportions. Each vertex is skinned to the model's joints
 * from where the fit put it, and keeps what the solver added to plain skinning.
 */
export class FittedAnatomy {
  /** These three stand for the character's own, and are live. */
  readonly mesh: CharacterMesh & { readonly vertices: { readonly floats: Float32Array } };
  readonly figure: Figure;
  readonly poses: Poses;
  private readonly body: Body;
  private readonly stance: Skin['boundModel'];
  private readonly poseModel: ReturnType<typeof createRetargeter>;
  private readonly modelPoses: Poses;
  /** The model's joint that carries each bone of the body, and each of the figure. */
  private readonly bodyJoints: readonly number[];
  private readonly figureJoints: readonly number[];
  /** Of the muscles' vertices: in the body's rest pose, in the model's bind pose, and how they are skinned. */
  private readonly rest: Float32Array;
  private readonly fitted: Float32Array;
  private readonly influences: Influences;
  /** How far the last update moved each of them. */
  private readonly shifts: Float32Array;
  private readonly origin = new Float64Array(3);
  /** For each muscle, the vertex that each corner of its tets goes with. */
  private latticeAnchors: number[][] | undefined;

  constructor(
    world: World,
    private readonly character: Character,
    { boundModel: stance, fit }: Skin,
  ) {
    const { figure, entity } = character;
    const own = character.mesh as CharacterMesh;
    const body = world.components.Anatomy.body[entity];
    this.body = body;
    this.stance = stance;
    this.poseModel = createRetargeter(stance, figure);
    this.modelPoses = restPoses(stance.rig.bones.length);
    const jointOf = (bones: readonly { name: string; role?: string; parent: number }[], bone: number): number => {
      const joint = stance.rig.bones.findIndex(({ name }) => name === (bones[bone].role ?? bones[bone].name));
      return joint >= 0 || bone === 0 ? Math.max(joint, 0) : jointOf(bones, bones[bone].parent);
    };
    this.bodyJoints = body.rig.bones.map((_, bone, bones) => jointOf(bones, bone));
    this.figureJoints = figure.bones.map((_, bone, bones) => jointOf(bones, bone));

    const placed = placeAnatomy(fit, body);
    // What has no place in the model, such as a foot that it lacks, is left out.
    const isPlaced = (first: number) => (_: number, corner: number, triangles: Uint32Array) =>
      [0, 1, 2].every((k) => !Number.isNaN(placed[3 * (first + triangles[corner - (corner % 3) + k])]));
    const finite = placed.map((value) => value || 0);
    let end = own.vertexCount;
    const bones = own.bones.map(({ name, positions, triangles }) => {
      const first = end;
      end += positions.length / 3;
      return { name, positions: finite.slice(3 * first, 3 * end), triangles: triangles.filter(isPlaced(first)) };
    });
    this.mesh = {
      vertexCount: own.vertexCount,
      vertices: { floats: new Float32Array(VERTEX.stride * own.vertexCount) },
      origin: this.origin,
      muscles: own.muscles.map((muscle) => ({ ...muscle, triangles: muscle.triangles.filter(isPlaced(muscle.first)) })),
      bones,
      bonePoses: restPoses(bones.length),
    };
    this.fitted = finite.subarray(0, 3 * own.vertexCount);
    this.rest = new Float32Array(this.fitted.length);
    for (const [muscle, { surface, lattice }] of body.muscles.entries()) {
      this.rest.set(placePoints(surface, lattice.tets, lattice.positions), 3 * own.muscles[muscle].first);
    }
    this.influences = surfaceInfluences(body, own.vertexCount);
    this.shifts = new Float32Array(this.fitted.length);
    this.poses = restPoses(figure.bones.length);
    this.figure = this.fitLines(figure);
  }

  get muscles(): Character['muscles'] {
    return this.character.muscles;
  }

  /** Catches up with the character, which must be `drawn`. On a GPU this is a read-back. */
  async update(): Promise<void> {
    const { mesh, origin, shifts, character } = this;
    const own = character.mesh as CharacterMesh;
    const ownPoses = own.bonePoses.slice();
    origin.set(own.origin);
    this.poseBones(character.poses);
    const { floats } = mesh.vertices;
    floats.set(await readSurfaces(own));
    shifts.fill(0);
    addSkinned(this.fitted, this.influences, mesh.bonePoses, 1, shifts);
    addSkinned(this.rest, this.influences, ownPoses, -1, shifts);
    for (let i = 0, at = VERTEX.position; i < shifts.length; i += 3, at += VERTEX.stride) {
      for (let axis = 0; axis < 3; axis++) floats[at + axis] += shifts[i + axis];
    }
  }

  /** Moves each muscle's lattice vertices, in place, as far as the nearest of its surface. */
  shiftLattices(lattices: readonly Float32Array[]): void {
    this.latticeAnchors ??= this.mesh.muscles.map(({ first, count }, muscle) => {
      const tree = new PointTree(this.rest.subarray(3 * first, 3 * (first + count)));
      const { positions } = this.body.muscles[muscle].lattice;
      return Array.from({ length: positions.length / 3 }, (_, corner) => first + tree.nearest(positions, corner));
    });
    for (const [muscle, anchors] of this.latticeAnchors.entries()) {
      for (const [corner, anchor] of anchors.entries()) {
        for (let axis = 0; axis < 3; axis++) lattices[muscle][3 * corner + axis] += this.shifts[3 * anchor + axis];
      }
    }
  }

  /** A bone of the figure keeps its turn, and has its joint put on the model's. */
  private poseBones(figurePoses: Poses): void {
    const { modelPoses, poses, stance } = this;
    this.poseModel(figurePoses, modelPoses);
    for (const [bone, joint] of this.bodyJoints.entries()) {
      this.mesh.bonePoses.set(modelPoses.subarray(POSE_STRIDE * joint, POSE_STRIDE * (joint + 1)), POSE_STRIDE * bone);
    }
    const { bones } = this.character.figure;
    const [theirs, ours] = [vec3d.create(), vec3d.create()];
    poses.set(figurePoses);
    for (const [bone, joint] of this.figureJoints.entries()) {
      const matched = this.figureJoints.indexOf(joint);
      posePoint(modelPoses, joint, stance.rig.bones[joint].centre, theirs);
      posePoint(figurePoses, matched, bones[matched].joint.centre, ours);
      for (let axis = 0; axis < 3; axis++) poses[POSE_STRIDE * bone + axis] += theirs[axis] - ours[axis];
    }
  }

  /** Each waypoint goes where the fit takes the flesh nearest to it, in the model's bind pose. */
  private fitLines(figure: Figure): Figure {
    const { figurePoses } = this.stance;
    const bodyPoses = restPoses(this.body.rig.bones.length);
    createRetargeter(this.body, figure)(figurePoses, bodyPoses);
    this.poseBones(figurePoses);
    const tree = new PointTree(addSkinned(this.rest, this.influences, bodyPoses));
    const fitted = addSkinned(this.fitted, this.influences, this.mesh.bonePoses);
    const fitPoint = (bone: number, waypoint: Vec3): Vec3 => {
      const nearest = tree.nearest(posePoint(figurePoses, bone, waypoint, vec3d.create()), 0);
      return unposePoint<[number, number, number]>(this.poses, bone, fitted.subarray(3 * nearest), [0, 0, 0]);
    };
    const lines = figure.lines.map((line) => ({
      ...line,
      path: line.path.map((waypoint) => ({ ...waypoint, point: fitPoint(waypoint.bone, waypoint.point) })),
    }));
    return { ...figure, lines };
  }
}
