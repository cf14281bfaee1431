import { vec3n } from 'wgpu-matrix';
import { DIGITS, type Digit } from '../../../assets/human/digits.ts';
import type { BoneEntry, Node } from '../../../assets/human/tables.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { placePoints, shapeGradients } from '../../core/geometry/tets.ts';
import { clamp, smoothstep, sum } from '../../core/math.ts';
import type { Body, BodyMuscle } from '../../simulation/anatomy/body.ts';
import { type Layout, RADIANS, type Vector } from './layout.ts';
import { boneName, selectRegion } from './sides.ts';

// Stored snapshots depend on the lattices, and controllers on the lines. So only what is drawn of a hand is curled.

/** Millimetres: half the length over which a joint bends, and the gap at which a neighbour's say falls to 1/e. */
const BLEND = { joint: 4, neighbour: 1.5 };
const ORIGIN = [0, 0, 0];

/** Where a point of the left hand lies once its fingers hang at rest, in the tables' units and from the wrist. */
function curlPoint(point: readonly number[]): Vector {
  const gaps = DIGITS.map(({ joints }) => Math.min(...joints.slice(1).map((end, i) => gapTo(point, joints[i], end))));
  const says = gaps.map((gap) => Math.exp((Math.min(...gaps) - gap) / BLEND.neighbour));
  return DIGITS.reduce((mean, digit, i) => vec3n.addScaled(mean, bend(digit, point), says[i] / sum(says)), ORIGIN);
}

/** The rods of a shape on the hand, through the places that `curlPoint` gives. */
export function curlFeature(entry: BoneEntry): BoneEntry {
  if (entry.segment !== 'hand') return entry;
  const curl = (node: Node): Node => {
    const [x, y, z] = curlPoint(node.slice(0, 3));
    return [x, y, z, node[3]];
  };
  return {
    ...entry,
    shapes: entry.shapes.map((shape) => ('rod' in shape ? { ...shape, rod: shape.rod.map(curl) } : shape)),
  };
}

/** With its finger bones, and the tendons on them, as `curlPoint` has them. */
export function curlFingers(body: Body, layout: Layout): Body {
  const { scale } = layout;
  const [boneSurfaces, muscles] = [[...body.boneSurfaces], [...body.muscles]];
  const hand = layout.segment('hand', 'the fingers');
  for (const side of selectRegion(layout).sides) {
    const bone = body.rig.bones.findIndex(({ name }) => name === boneName(hand, side));
    const metres = [side.sign * scale, scale, scale];
    const curl = (positions: Float32Array) => {
      const curled = positions.slice();
      for (let i = 0; i < curled.length; i += 3) {
        const local = vec3n.subtract(vec3n.divide(positions.subarray(i, i + 3), metres), hand.joint);
        if (local[1] < 0) curled.set(vec3n.multiply(vec3n.add(curlPoint(local), hand.joint), metres), i);
      }
      return curled;
    };
    boneSurfaces[bone] = { ...boneSurfaces[bone], positions: curl(boneSurfaces[bone].positions) };
    for (const [i, muscle] of muscles.entries())
      if (muscle.pins.bones.includes(bone)) muscles[i] = redraw(muscle, curl);
  }
  return { ...body, boneSurfaces, muscles };
}

/** Each point of its surface rides the tet of the point that was nearest to where it is moved. */
function redraw(muscle: BodyMuscle, move: (positions: Float32Array) => Float32Array): BodyMuscle {
  const { lattice, surface } = muscle;
  const before = placePoints(surface, lattice.tets, lattice.positions);
  const [after, tree] = [move(before), new PointTree(before)];
  const [tets, weights, gradients] = [surface.tets.slice(), surface.weights.slice(), new Float64Array(12)];
  for (const point of tets.keys()) {
    const nearest = tree.nearest(after, point);
    const offset = vec3n.subtract(after.subarray(3 * point), before.subarray(3 * nearest));
    tets[point] = surface.tets[nearest];
    shapeGradients(lattice.positions, lattice.tets, tets[point], gradients);
    for (let corner = 0; corner < 4; corner++) {
      weights[4 * point + corner] =
        surface.weights[4 * nearest + corner] + vec3n.dot(gradients.subarray(3 * corner), offset);
    }
  }
  return { ...muscle, surface: { ...surface, tets, weights } };
}

/** The outermost joint turns first, so that each is still where the table has it. */
function bend({ joints, abducts, flexes }: Digit, point: readonly number[]): Vector {
  let moved = [...point];
  for (let joint = flexes.length; joint > 0; joint--) {
    const [before, centre, after] = joints.slice(joint - 1).map((place) => [...place]);
    const beyond = vec3n.dot(vec3n.subtract([...point], centre), vec3n.normalize(vec3n.subtract(after, before)));
    const share = RADIANS * smoothstep(-BLEND.joint, BLEND.joint, beyond);
    if (joint === 1) moved = vec3n.rotateZ(moved, centre, share * abducts);
    moved = vec3n.rotateX(moved, centre, -share * flexes[joint - 1]);
  }
  return moved;
}

function gapTo(point: readonly number[], start: readonly number[], end: readonly number[]): number {
  const [offset, along] = [point, end].map((place) => vec3n.subtract([...place], [...start]));
  const share = clamp(vec3n.dot(offset, along) / vec3n.lengthSq(along), 0, 1);
  return vec3n.distance(offset, vec3n.scale(along, share));
}
