import { mat4d, quatn, vec3n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { joinSurfaces } from '../../core/geometry/surface-edits.ts';
import type { Quat, Vec3 } from '../../core/geometry/vectors.ts';
import type { Rig, RigBone } from '../../simulation/anatomy/body.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { poseFigure, restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import type { SkinModel, SkinModelMesh } from '../../simulation/skin/model.ts';
import { applyEach, INFLUENCES, type SkinnedSurface, skinningOf } from '../../simulation/skin/skinning.ts';
import { isStanding } from '../rig/calibrate.ts';
import { Landmarks } from '../rig/directions.ts';
import { type Match, type MatchOptions, matchHumanoid } from '../rig/match-humanoid.ts';
import { Retarget } from '../rig/retarget.ts';
import type { Humanoid, JointMap, Role } from '../rig/roles.ts';
import { isMirrored, skinnedSkeleton } from '../rig/skinned-skeleton.ts';
import { placementOf } from '../rig/source.ts';

/** A model in its bind pose, stood as the figure stands: on y = 0, facing +Z, and with its hips as high. */
export interface Stance {
  /** Its humanoid joints. */
  readonly rig: Rig;
  /** For each of those, its node. */
  readonly joints: readonly number[];
  /** For each node, the bone of `rig` that carries it, and its matrix. */
  readonly carriers: readonly number[];
  readonly matrices: readonly Float64Array[];
  /** All its meshes as one, in order. Its `joints` are nodes. */
  readonly surface: SkinnedSurface;
  /** For each mesh, from its own space to this one. */
  readonly meshMatrices: readonly Float64Array[];
  readonly scale: number;
  /** The figure, in the same pose. */
  readonly figurePoses: Poses;
}

export function standModel(
  model: SkinModel,
  figure: Figure,
  map?: JointMap,
  onWarning?: MatchOptions['onWarning'],
): Stance {
  const bound = bindPose(model);
  const placements = bound.nodes.map(placementOf);
  const match = findHumanoid(model, bound.nodes, { map, onWarning });
  const { humanoid } = match;
  const marks = new Landmarks(humanoid, placements);
  if (!isStanding(marks)) {
    const problem = `its legs are bound at ${Math.round((marks.crouch * 180) / Math.PI)}° to its trunk, as no standing humanoid's are`;
    throw new InputError(model.name, problem, 'Bind it in a T-pose or an A-pose, or name its joints in a map.');
  }
  const posture = new Retarget(figure, humanoid, placements, model.name).posture(placements, 1);
  const turn = mat4d.fromQuat(quatn.conjugate([...posture.subarray(rotationAt(0), rotationAt(1))]));
  posture.set(restPosture(figure).subarray(0, rotationAt(1)));
  const figurePoses = poseFigure(figure, posture);

  const carrierRoles = rolesOfNodes(match, figure);
  const turned = joinMeshes(model, bound.nodes, turn);
  const [hips, feet] = [marks.between('UpperLeg'), marks.between('Foot')].map((p) => vec3n.transformMat4(p, turn));
  const floor = soleHeight(turned, carrierRoles, feet[1], marks.legLength);
  const hipJoint = figure.bones.find(({ role }) => role === 'leftUpperLeg')?.joint.centre as Vec3;
  const scale = hipJoint[1] / (marks.legLength + feet[1] - floor);
  const upright = mat4d.multiply(mat4d.translate(mat4d.uniformScaling(scale), [-hips[0], -floor, -hips[2]]), turn);
  const matrices = bound.nodes.map((matrix) => mat4d.multiply(upright, matrix));
  const rig = rigOf(figure, humanoid, matrices, figurePoses);
  return {
    rig,
    joints: rig.bones.map(({ name }) => humanoid[name as Role] as number),
    carriers: carrierRoles.map((role) => rig.bones.findIndex(({ name }) => name === role)),
    matrices,
    surface: joinMeshes(model, bound.nodes, upright),
    meshMatrices: bound.meshes.map((matrix) => mat4d.multiply(upright, matrix)),
    scale,
    figurePoses,
  };
}

/** The matrices of the nodes and of the meshes when nothing is deformed, whatever pose the model was left in. */
function bindPose({ name, nodes, meshes }: SkinModel): { nodes: Float64Array[]; meshes: Float64Array[] } {
  const known: (Float64Array | undefined)[] = [];
  let fromWorld: Float64Array | undefined;
  const current = nodes.map(({ matrix }) => Float64Array.from(matrix));
  const place = (mesh: SkinModelMesh): Float64Array => {
    // Exporters write anything for the joints that carry no weight.
    const used = [...new Set(mesh.joints.filter((_, slot) => mesh.weights[slot] > 0))];
    used.sort((a, b) => mesh.skeleton[a] - mesh.skeleton[b]);
    // A mesh on a copy of the armature is bound where the original is.
    if (!used.some((joint) => known[mesh.skeleton[joint]])) {
      const { name: copy } = nodes[mesh.skeleton[used[0]]];
      const names = [copy, copy.replace(/_\d+$/, '')];
      known[mesh.skeleton[used[0]]] = known.find((matrix, node) => matrix && copy && names.includes(nodes[node].name));
    }
    const anchor = used.find((joint) => known[mesh.skeleton[joint]]) ?? used[0];
    const inverseBind = Float64Array.from(mesh.inverseBinds[anchor]);
    const node = mesh.skeleton[anchor];
    // The first mesh keeps its own axes, since a posed root joint would tilt it.
    fromWorld ??= mat4d.fromQuat(quatn.conjugate(placementOf(mat4d.multiply(current[node], inverseBind)).rotation));
    const matrix = mat4d.multiply(restOf(node), inverseBind);
    for (const joint of used) {
      known[mesh.skeleton[joint]] ??= mat4d.multiply(matrix, mat4d.inverse(Array.from(mesh.inverseBinds[joint])));
    }
    return matrix;
  };
  const restOf = (node: number): Float64Array => {
    let above = node;
    while (above >= 0 && !known[above]) above = nodes[above].parent;
    if (above === node) return known[node] as Float64Array;
    const carry = above < 0 ? fromWorld : mat4d.multiply(known[above] as Float64Array, mat4d.inverse(current[above]));
    return mat4d.multiply(carry as Float64Array, current[node]);
  };
  const largestFirst = meshes.toSorted((a, b) => b.positions.length - a.positions.length);
  const placed = new Map(largestFirst.map((mesh) => [mesh, place(mesh)]));
  const bound = nodes.map((_, node) => restOf(node));
  const flat = nodes.find((_, node) => !bound[node].every(Number.isFinite));
  if (flat) {
    const problem = `the matrix or the bind matrix of ${JSON.stringify(flat.name)} cannot be inverted`;
    throw new InputError(name, problem, 'Give no joint a scale of 0.');
  }
  return { nodes: bound, meshes: meshes.map((mesh) => placed.get(mesh) as Float64Array) };
}

/** Props, cameras and the like are left out, since they would look like limbs. */
function findHumanoid({ name, nodes, meshes }: SkinModel, matrices: Float64Array[], options: MatchOptions): Match {
  const declared = [...nodes.keys()].filter((node) => nodes[node].role);
  const joints = [...new Set([...meshes.flatMap(({ skeleton }) => skeleton), ...declared])].sort((a, b) => a - b);
  const indices = new Map(joints.map((node, joint) => [node, joint]));
  const jointAt = (node: number): number => (node < 0 ? -1 : (indices.get(node) ?? jointAt(nodes[node].parent)));
  const bound = joints.map((node) => matrices[node]);
  const skeleton = skinnedSkeleton(
    joints.map((node) => ({ ...nodes[node], parent: jointAt(nodes[node].parent) })),
    bound,
    bound,
    meshes.map((mesh) => ({ ...mesh, skeleton: mesh.skeleton.map(jointAt) })),
  );
  const { humanoid, parents } = matchHumanoid(skeleton, name, options);
  return {
    humanoid: Object.fromEntries(Object.entries(humanoid).map(([role, joint]) => [role, joints[joint]])),
    parents: nodes.map(({ parent }, node) => joints[parents[indices.get(node) ?? -1]] ?? parent),
  };
}

/** Each node goes with the nearest joint at or above it that the figure has too. */
function rolesOfNodes({ humanoid, parents }: Match, { bones }: Figure): string[] {
  const own = new Map(bones.map(({ role }) => [humanoid[role as Role], role]));
  return parents.map((_, node) => {
    const line = new Set([node]);
    for (const above of line) if (above >= 0 && !own.get(above)) line.add(parents[above]);
    return own.get([...line].at(-1)) ?? 'hips';
  });
}

function joinMeshes({ meshes }: SkinModel, nodes: readonly Float64Array[], matrix: Float64Array): SkinnedSurface {
  const matrices = nodes.map((node) => mat4d.multiply(matrix, node));
  const parts = meshes.map((mesh) => {
    const joint = mesh.joints[mesh.weights.findIndex((weight) => weight > 0)];
    // A negative scale turns a mesh inside out.
    const isInsideOut = isMirrored(matrices[mesh.skeleton[joint]]) !== isMirrored(mesh.inverseBinds[joint]);
    const triangles = isInsideOut ? mesh.triangles.toReversed() : mesh.triangles;
    return { name: '', positions: applyEach(skinningOf(mesh, matrices), mesh.positions, 1), triangles };
  });
  const { positions, triangles } = joinSurfaces('', parts);
  const joints = new Uint16Array((INFLUENCES * positions.length) / 3);
  const weights = new Float32Array(joints.length);
  let slot = 0;
  for (const mesh of meshes) {
    weights.set(mesh.weights, slot);
    for (const joint of mesh.joints) joints[slot++] = mesh.skeleton[joint];
  }
  return { positions, triangles, joints, weights };
}

/** The lowest point of what the legs carry, unless that is far below the ankles. */
function soleHeight({ positions, joints, weights }: SkinnedSurface, roles: string[], ankle: number, leg: number) {
  const isLeg = roles.map((role) => /LowerLeg|Foot|Toes/.test(role));
  let lowest = ankle;
  for (let slot = 0; slot < weights.length; slot++) {
    if (weights[slot] > 0.5 && isLeg[joints[slot]]) lowest = Math.min(lowest, positions[3 * (slot >> 2) + 1]);
  }
  return Math.max(lowest, ankle - leg);
}

function rigOf({ bones }: Figure, humanoid: Humanoid, matrices: Float64Array[], figurePoses: Poses): Rig {
  const rig: RigBone[] = [];
  // For each of the figure's bones, the nearest at or above it that the model has.
  const own: number[] = [];
  for (const [bone, { role, parent }] of bones.entries()) {
    const node = humanoid[role as Role];
    own.push(node === undefined ? own[parent] : rig.length);
    if (node === undefined) continue;
    const [x, y, z, w] = figurePoses.subarray(bone * POSE_STRIDE + 3);
    const [cx, cy, cz] = matrices[node].subarray(12);
    const tPose: Quat = [-x, -y, -z, w];
    rig.push({ name: role as Role, follows: role, parent: own[parent] ?? -1, centre: [cx, cy, cz], tPose });
  }
  return { bones: rig, feet: [...rig.keys()].filter((bone) => rig[bone].name.endsWith('Foot')) };
}
