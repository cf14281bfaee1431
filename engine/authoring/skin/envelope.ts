import { MeshoptSimplifier } from 'meshoptimizer';
import { FEATURES, FILLERS } from '../../../assets/skin/shapes.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { restPoses } from '../../core/geometry/poses.ts';
import { dropUnusedVertices } from '../../core/geometry/surface-edits.ts';
import { sum } from '../../core/math.ts';
import { pause } from '../../core/pause.ts';
import type { Body, Rig } from '../../simulation/anatomy/body.ts';
import { createRetargeter } from '../../simulation/anatomy/retarget.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { poseFigure, restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { fromRotationVector } from '../../simulation/skeleton/rotations.ts';
import { blurred, neighboursOf, passesFor } from '../../simulation/skin/neighbours.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { INFLUENCES, unitNormals } from '../../simulation/skin/skinning.ts';
import { smoothMin } from '../human/bones.ts';
import { curlFeature } from '../human/curl-fingers.ts';
import { forEachSample, type Grid, gridOver, sampleCount } from '../human/grid.ts';
import type { Layout } from '../human/layout.ts';
import { type Mesh, surfaceNet } from '../human/surface-nets.ts';
import { addBall, close, refine, soften } from './closing.ts';
import { addBoneWeights, type Flesh, fleshOf, thinOut } from './flesh.ts';
import { addMirrorImage, leftNet, leftOf } from './halves.ts';
import { fatShareOf } from './physique.ts';
import { placeSculptures, type Sculpture } from './sculpture.ts';

export interface Human {
  readonly layout: Layout;
  readonly figure: Figure;
  readonly body: Body;
}

/** `fine` is for looking at. `coarse`, without face or fingers, only passes the muscles' motion on to a character. */
const DETAIL = {
  fine: { spacing: 0.006, edge: 0.0125, features: FEATURES },
  coarse: { spacing: 0.009, edge: 0.02, features: [] },
};

/** Metres. The skin spans any groove that a ball of this radius does not fit. */
const BALL_RADIUS = 0.026;
/** Metres of skin that lie over everything, fat or no fat. */
const DERMIS = 0.005;
/** Metres of fillet between a feature and the rest. */
const FEATURE_BLEND = 0.008;
/** Metres over which one bone's weight gives way to the next's. */
const WEIGHT_BLUR = 0.024;

/** How much a turn of the surface counts in keeping a vertex, which gives more of them to face and fingers. */
const BEND = 2;

/** Rotation vectors in degrees from the T-pose, for the left side. Arms and legs stand clear, so that nothing fuses. */
const BIND_POSE = { UpperArm: [0, -10, -35], LowerArm: [0, -20, 0], UpperLeg: [0, 0, 15], Foot: [0, 0, -15] };

/** @param fat Metres on the trunk. */
export async function buildEnvelope(
  { layout, figure, body }: Human,
  fat: number,
  detail: keyof typeof DETAIL,
): Promise<Envelope> {
  const { rig } = body;
  const figurePoses = poseFigure(figure, bindPosture(figure));
  const bindPoses = restPoses(rig.bones.length);
  createRetargeter(body, figure)(figurePoses, bindPoses);
  const flesh = fleshOf(body, bindPoses);
  const size = 1000 * layout.scale;
  const [spacing, edge, radius] = [DETAIL[detail].spacing, DETAIL[detail].edge, BALL_RADIUS].map((x) => x * size);
  const features = placeSculptures(DETAIL[detail].features.map(curlFeature), layout, rig, bindPoses);
  const isWhole = layout.build.region === 'whole';
  const around = gridAround(flesh.positions, fat + DERMIS + radius + 4 * spacing, spacing);
  let grid = isWhole ? leftOf(around, radius + 3 * spacing, detail === 'fine' ? spacing / 2 : spacing) : around;
  await pause();

  let field: Float32Array = new Float32Array(sampleCount(grid)).fill(Infinity);
  addFlesh(grid, field, flesh, thicknessOf(flesh, rig, fat), features, radius + spacing);
  for (const filler of placeSculptures(FILLERS, layout, rig, bindPoses))
    addFiller(grid, field, filler, radius + spacing);
  await pause();
  field = close(grid, field, radius);
  for (let pass = 0; pass < (detail === 'fine' ? 2 : 1); pass++) soften(grid, field);
  await pause();
  if (detail === 'fine') ({ grid, field } = refine(grid, field));
  for (const { bounds, distance } of features) {
    forEachSample(grid, bounds, (i, x, y, z) => {
      field[i] = smoothMin(field[i], distance(x, y, z), FEATURE_BLEND * size);
    });
  }
  const net = isWhole ? leftNet(grid, field) : surfaceNet(grid, field);
  await Promise.all([pause(), MeshoptSimplifier.ready]);
  const simple = simplify(net, grid.spacing, edge);
  const mesh = isWhole ? addMirrorImage(simple) : simple;
  await pause();
  return { ...mesh, ...skinWeights(mesh, flesh, rig, (WEIGHT_BLUR * size) / edge), rig, bindPoses, figurePoses };
}

function bindPosture(figure: Figure): Float64Array {
  const posture = restPosture(figure);
  for (const [bone, { name }] of figure.bones.entries()) {
    const [x, y, z] = BIND_POSE[name.replace(/^(left|right)/, '') as keyof typeof BIND_POSE] ?? [0, 0, 0];
    const sign = name.startsWith('right') ? -1 : 1;
    fromRotationVector([x, sign * y, sign * z], Math.PI / 180, posture, rotationAt(bone));
  }
  return posture;
}

function gridAround(positions: Float32Array, margin: number, spacing: number): Grid {
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let i = 0; i < positions.length; i++) {
    low[i % 3] = Math.min(low[i % 3], positions[i] - margin);
    high[i % 3] = Math.max(high[i % 3], positions[i] + margin);
  }
  return gridOver({ low, high }, spacing);
}

function thicknessOf(flesh: Flesh, { bones }: Rig, fat: number): (point: number) => number {
  const shares = bones.map(({ name }) => fatShareOf(name));
  const weights = new Float32Array(bones.length);
  return (point) => {
    addBoneWeights(flesh, point, weights.fill(0));
    return DERMIS + fat * shares.reduce((total, share, bone) => total + share * weights[bone], 0);
  };
}

function addFlesh(
  grid: Grid,
  field: Float32Array,
  { positions }: Flesh,
  thickness: (point: number) => number,
  features: readonly Sculpture[],
  reach: number,
): void {
  for (const point of thinOut(positions, new Uint8Array(positions.length / 3).keys(), grid.spacing * 0.7)) {
    if (positions[3 * point] < grid.origin[0]) continue;
    const p = positions.subarray(3 * point, 3 * point + 3);
    const isHidden = ({ bounds: { low, high }, distance }: Sculpture) =>
      p.every((x, axis) => x > low[axis] && x < high[axis]) && distance(p[0], p[1], p[2]) < 0;
    if (!features.some(isHidden)) addBall(grid, field, p, thickness(point), reach);
  }
}

/** Its own field does not reach far enough, so the samples just inside it stand in as balls. */
function addFiller(grid: Grid, field: Float32Array, { bounds, distance }: Sculpture, reach: number): void {
  forEachSample(grid, bounds, (i, x, y, z) => {
    const depth = -distance(x, y, z);
    if (depth > 1.5 * grid.spacing) field[i] = -depth;
    else if (depth > 0) addBall(grid, field, [x, y, z], depth, reach);
  });
}

/** To triangles of about `edge` metres, and smaller where the surface is more curved. */
function simplify({ positions, triangles }: Mesh, spacing: number, edge: number): Mesh {
  const count = 3 * Math.round((triangles.length / 3) * (spacing / edge) ** 2);
  const [kept] = MeshoptSimplifier.simplifyWithAttributes(
    triangles,
    positions,
    3,
    unitNormals(positions, triangles),
    3,
    [BEND, BEND, BEND],
    null,
    count,
    1,
    ['Regularize'],
  );
  return dropUnusedVertices({ name: '', positions, triangles: kept });
}

/** Each vertex is carried as the flesh under it is, blurred over `blur` edges. */
function skinWeights({ positions, triangles }: Mesh, flesh: Flesh, { bones }: Rig, blur: number) {
  const count = positions.length / 3;
  const tree = new PointTree(flesh.positions);
  const table = new Float32Array(count * bones.length);
  for (let vertex = 0; vertex < count; vertex++) {
    addBoneWeights(flesh, tree.nearest(positions, vertex), table, vertex * bones.length);
  }
  const neighbours = neighboursOf(triangles, count);
  const columns = bones.map((_, bone) => {
    const column = new Float32Array(count).map((_, vertex) => table[vertex * bones.length + bone]);
    return blurred(neighbours, column, passesFor(blur));
  });
  const [joints, weights] = [new Uint16Array(INFLUENCES * count), new Float32Array(INFLUENCES * count)];
  for (let vertex = 0; vertex < count; vertex++) {
    const ranked = [...bones.keys()].sort((a, b) => columns[b][vertex] - columns[a][vertex]);
    // Counted from the heaviest that is left out, a bone's weight is 0 where it drops out, and leaves no step.
    const floor = Math.max(columns[ranked[INFLUENCES]]?.[vertex] ?? 0, 0.002);
    const kept = ranked.slice(0, INFLUENCES).map((bone) => Math.max(0, columns[bone][vertex] - floor));
    const total = sum(kept);
    for (const [slot, weight] of kept.entries()) {
      joints[INFLUENCES * vertex + slot] = weight > 0 ? ranked[slot] : 0;
      weights[INFLUENCES * vertex + slot] = weight / total;
    }
  }
  return { joints, weights };
}
