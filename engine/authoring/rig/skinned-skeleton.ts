import { mat4n, vec3n, vec4n } from 'wgpu-matrix';
import type { SkinModelMesh } from '../../simulation/skin/model.ts';
import { placementOf, type SourceAnimation, type SourceJoint, type SourceSkeleton } from './source.ts';

/** What a mesh tells of its skeleton. */
export type SkinWeights = Pick<SkinModelMesh, 'positions' | 'joints' | 'weights' | 'skeleton' | 'inverseBinds'>;

/** Column by column. */
type Matrix = ArrayLike<number>;

/** One animation of a glTF file, on the joints that it moves. */
export interface NodeAnimation extends Pick<SourceAnimation, 'joints' | 'frameTime' | 'frameCount'> {
  /** The time of its first key, seconds. */
  readonly start: number;
  readonly bound: readonly Matrix[];
  readonly meshes: readonly SkinWeights[];
  /** Each joint in the world. */
  matricesAt(seconds: number): number[][];
}

const MIRROR = mat4n.scaling([-1, 1, 1]);

export const isMirrored = (matrix: Matrix): boolean => mat4n.determinant(Array.from(matrix)) < 0;

/**
 * A skeleton as glTF and three.js hold one.
 * @param bound Each joint in the bind pose, which knows nothing of a negative scale above the skeleton.
 * @param posed Each joint in the world, in any pose.
 */
export function skinnedSkeleton(
  joints: readonly SourceJoint[],
  bound: readonly Matrix[],
  posed: readonly Matrix[],
  meshes: readonly SkinWeights[],
): SourceSkeleton {
  const mirrors = posed.map(isMirrored);
  const rest = bound.map((matrix, joint) =>
    isMirrored(matrix) === mirrors[joint] ? Array.from(matrix) : mat4n.multiply(MIRROR, Array.from(matrix)),
  );
  const centres = skinCentres(meshes);
  return {
    joints: joints.map((joint, index) => {
      const centre = centres.get(index);
      return { ...joint, skinCentre: centre && vec3n.transformMat4(centre, rest[index]) };
    }),
    rest: rest.map(placementOf),
    mirrored: 2 * mirrors.filter(Boolean).length > mirrors.length,
  };
}

export function animationFromNodes({
  joints,
  bound,
  meshes,
  start,
  matricesAt,
  ...frames
}: NodeAnimation): SourceAnimation {
  return {
    ...frames,
    ...skinnedSkeleton(joints, bound, matricesAt(start), meshes),
    up: 'y',
    pose: (frame) => matricesAt(start + frame * frames.frameTime).map(placementOf),
  };
}

/**
 * For each weighted joint, the mean of what it carries, in its own space. Clothes may come on a copy of the armature,
 * so only the armature with the most weighted joints counts.
 */
function skinCentres(meshes: readonly SkinWeights[]): Map<number, number[]> {
  const weighed = meshes.map((mesh) => ({ mesh, sums: weightedSums(mesh) }));
  weighed.sort((a, b) => b.sums.size - a.sums.size || b.mesh.positions.length - a.mesh.positions.length);
  const armature = new Set(weighed.at(0)?.mesh.skeleton);
  const totals = new Map<number, number[]>();
  for (const { mesh, sums } of weighed) {
    if (!mesh.skeleton.some((joint) => armature.has(joint))) continue;
    for (const [joint, sum] of sums) {
      const own = vec4n.transformMat4(sum, Array.from(mesh.inverseBinds[joint] ?? mat4n.identity()));
      totals.set(mesh.skeleton[joint], vec4n.add(own, totals.get(mesh.skeleton[joint]) ?? [0, 0, 0, 0]));
    }
  }
  return new Map([...totals].map(([joint, total]) => [joint, vec3n.divScalar(total, total[3])]));
}

/** For each weighted joint, Σ w (x, y, z, 1) over the vertices. */
function weightedSums({ positions, joints, weights }: SkinWeights): Map<number, number[]> {
  const sums = new Map<number, number[]>();
  for (let slot = 0; slot < weights.length; slot++) {
    if (!(weights[slot] > 0)) continue;
    const sum = sums.get(joints[slot]) ?? [0, 0, 0, 0];
    sums.set(joints[slot], sum);
    for (let axis = 0; axis < 3; axis++) sum[axis] += weights[slot] * positions[3 * (slot >> 2) + axis];
    sum[3] += weights[slot];
  }
  return sums;
}
