import { fleshOf } from '../../engine/authoring/skin/flesh.ts';
import { PointTree } from '../../engine/core/geometry/point-tree.ts';
import { sum } from '../../engine/core/math.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { mapLines } from '../../engine/simulation/anatomy/retarget.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { BONE_FEATURES, GRAVITY_AT, MUSCLE_FEATURES, muscleFeaturesAt } from '../../engine/simulation/skin/features.ts';
import type { FleshInputs } from '../../engine/simulation/skin/learned-model.ts';
import { blurred, neighboursOf } from '../../engine/simulation/skin/neighbours.ts';
import { movingCount, type Shell } from '../../engine/simulation/skin/shell.ts';
import { INFLUENCES, unitNormals } from '../../engine/simulation/skin/skinning.ts';

/** What each bone's skin is called. The trunk's is also parted into front and back. */
const NAMES: readonly (readonly [RegExp, string])[] = [
  [/hips|spine/, 'waist'],
  [/chest|Shoulder|Scapula/, 'chest'],
  [/neck|head/, 'neck'],
  [/UpperArm/, 'upper arm'],
  [/LowerArm|Radius|Hand/, 'forearm'],
  [/UpperLeg|Patella/, 'thigh'],
  [/./, 'calf'],
];
/** A region leaves out the vertices that it has less of than this. */
const LEAST_SHARE = 0.08;
/** A region reads a muscle if it has this share of the surface that lies within `DEPTH` metres of the skin. */
const [LEAST_COVER, DEPTH] = [0.04, 0.04];

/** A patch of the shell, and what it is to be predicted from. */
export interface Region {
  readonly name: string;
  readonly vertices: readonly number[];
  /** For each of those, how much of it is this region's. Over all regions they sum to 1. */
  readonly shares: readonly number[];
  readonly features: readonly number[];
}

export function findRegions(shell: Shell, body: Body, figure: Figure): { inputs: FleshInputs; regions: Region[] } {
  const patches = partition(shell);
  const tree = new PointTree(shell.positions);
  const flesh = fleshOf(body, shell.bindPoses);
  let first = 0;
  const beneath = body.muscles.map(({ surface: { tets } }) => {
    first += tets.length;
    return Array.from(tets, (_, i) => tree.nearest(flesh.positions, first - tets.length + i, DEPTH));
  });
  const lines = mapLines(body, figure);
  const reads = patches.map(({ shares }) =>
    [...lines.keys()].filter((muscle) => {
      const cover = sum(beneath[muscle].map((vertex) => shares[vertex] ?? 0)) / beneath[muscle].length;
      return lines[muscle].length > 0 && cover > LEAST_COVER;
    }),
  );
  const read = [...new Set(reads.flat())].sort((a, b) => a - b);
  const inputs = describeInputs(
    figure,
    read.map((muscle) => ({ muscle, line: lines[muscle][lines[muscle].length >> 1] })),
  );
  const regions = patches.map(({ name, shares }, index): Region => {
    const vertices = [...shares.keys()].filter((vertex) => shares[vertex] > 0);
    const muscles = reads[index].map((muscle) => read.indexOf(muscle));
    const carriers = new Set(muscles.flatMap((muscle) => inputs.muscles[muscle].bones));
    // Every joint that those muscles cross, and gravity in the bone that carries most of them.
    const isCrossed = (bone: number) =>
      [...carriers].some((carrier) => isAbove(figure, bone, carrier)) &&
      ![...carriers].every((carrier) => isAbove(figure, bone, carrier));
    const uses = (bone: number) => muscles.filter((muscle) => inputs.muscles[muscle].bones.includes(bone)).length;
    const main = [...carriers].reduce((most, bone) => (uses(bone) > uses(most) ? bone : most), 0);
    const features = [
      ...[...figure.bones.keys()].filter(isCrossed).flatMap((bone) => range(BONE_FEATURES * bone, GRAVITY_AT)),
      ...range(BONE_FEATURES * main + GRAVITY_AT, BONE_FEATURES - GRAVITY_AT),
      ...muscles.flatMap((muscle) => range(muscleFeaturesAt(inputs, muscle), MUSCLE_FEATURES)),
    ];
    return { name, vertices, shares: vertices.map((vertex) => shares[vertex]), features };
  });
  return { inputs, regions };
}

const range = (first: number, count: number): number[] => Array.from({ length: count }, (_, i) => first + i);

/** Whether a bone is another, or one of its ancestors. */
const isAbove = (figure: Figure, bone: number, other: number): boolean =>
  other >= 0 && (bone === other || isAbove(figure, bone, figure.bones[other].parent));

function partition(shell: Shell): { name: string; shares: Float32Array }[] {
  const { positions, triangles, joints, rig } = shell;
  const normals = unitNormals(positions, triangles);
  const names = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const part = NAMES.find(([bones]) => bones.test(rig.bones[joints[INFLUENCES * vertex]].name))?.[1];
    const facing = /waist|chest/.test(`${part}`) ? (normals[3 * vertex + 2] > 0 ? ', front' : ', back') : '';
    return `${positions[3 * vertex] > 0 ? 'left' : 'right'} ${part}${facing}`;
  });
  const neighbours = neighboursOf(triangles, names.length);
  const patches = [...new Set(names.slice(0, movingCount(shell)))].sort().map((name) => {
    const shares = blurred(
      neighbours,
      Float32Array.from(names, (own) => Number(own === name)),
      2,
    );
    return { name, shares: shares.slice(0, movingCount(shell)).map((share) => Math.max(0, share - LEAST_SHARE)) };
  });
  const totals = patches[0].shares.map((_, vertex) => sum(patches.map(({ shares }) => shares[vertex])));
  return patches.map(({ name, shares }) => ({
    name,
    shares: shares.map((share, vertex) => share / (totals[vertex] || 1)),
  }));
}

function describeInputs({ bones, lines }: Figure, muscles: readonly { muscle: number; line: number }[]): FleshInputs {
  const from = (point: readonly number[], bone: number) =>
    point.map((x, axis) => Number((x - (bones[bone]?.joint.centre[axis] ?? 0)).toFixed(4)));
  return {
    bones: bones.map(({ name, parent, joint }) => ({ name, parent, offset: from(joint.centre, parent) })),
    muscles: muscles.map(({ muscle, line }) => {
      const { path, optimalLength } = lines[line];
      const steps = path.slice(1).map(({ point }, i) => Math.hypot(...point.map((x, axis) => x - path[i].point[axis])));
      return {
        muscle,
        bones: path.map(({ bone }) => bone),
        offsets: path.flatMap(({ bone, point }) => from(point, bone)),
        restLength: Number(sum(steps).toFixed(4)),
        fibreLength: Number(optimalLength.toFixed(4)),
      };
    }),
  };
}
