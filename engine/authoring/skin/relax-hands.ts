import { mat4d, vec3n } from 'wgpu-matrix';
import { mean } from '../../core/math.ts';
import type { SkinModel } from '../../simulation/skin/model.ts';
import { angleAbout, angleBetween, DEGREE, inFrame } from '../rig/directions.ts';
import type { Stance } from './stance.ts';

// The figure has no fingers, and a model's are bound flat and spread. A hand at rest is curled by the tone of its flexors.

/** The bend of a relaxed finger's knuckle and middle joint, for the index finger and the little one. */
const RELAXED = { knuckle: [24 * DEGREE, 32 * DEGREE], middle: [30 * DEGREE, 42 * DEGREE] };
/** The last joint follows the middle one by this share. */
const LAST_JOINT = 0.5;
/** A relaxed thumb's first two bones lie no further than this from the line of the hand. */
const THUMB = [45 * DEGREE, 28 * DEGREE];

type Vector = number[];

/** The stance's matrices with relaxed fingers. Those that are bound more curled, as round a grip, stay so. */
export function relaxFingers({ nodes }: SkinModel, { rig, joints, matrices, surface }: Stance): Float64Array[] {
  const relaxed = matrices.map((matrix) => matrix.slice());
  const weighted = new Set(surface.joints.filter((_, slot) => surface.weights[slot] > 0));
  const at = (node: number): Vector => [...relaxed[node].subarray(12, 15)];
  const towards = (from: number, to: number) => vec3n.normalize(vec3n.subtract(at(to), at(from)));
  const childrenOf = (node: number) => [...nodes.keys()].filter((child) => nodes[child].parent === node);
  const below = (node: number): number[] => [node, ...childrenOf(node).flatMap(below)];
  const turn = (node: number, axis: Vector, angle: number) => {
    const about = mat4d.translate(mat4d.axisRotate(mat4d.translation(at(node)), axis, angle), vec3n.negate(at(node)));
    for (const moved of below(node)) mat4d.multiply(about, relaxed[moved], relaxed[moved]);
  };

  for (const [bone, { name, tPose }] of rig.bones.entries()) {
    if (!name.endsWith('Hand')) continue;
    const hand = joints[bone];
    const [down, front] = [
      [0, -1, 0],
      [0, 0, 1],
    ].map((axis) => inFrame(axis, [...tPose]));
    // A digit is the last three weighted joints of a chain. The thumb's start nearest to the wrist.
    const digits = below(hand)
      .filter((node) => below(node).findLast((last) => weighted.has(last)) === node)
      .map((last) => [nodes[nodes[last].parent].parent, nodes[last].parent, last])
      .filter(([knuckle]) => knuckle !== hand && below(hand).includes(knuckle))
      .sort(([a], [b]) => vec3n.distance(at(a), at(hand)) - vec3n.distance(at(b), at(hand)));
    const fingers = digits.slice(1).sort(([a], [b]) => vec3n.dot(vec3n.subtract(at(b), at(a)), front));
    if (fingers.length < 2) continue;

    const knuckles = fingers.map(([knuckle]) => towards(hand, knuckle));
    const along = vec3n.normalize([0, 1, 2].map((k) => mean(knuckles.map((direction) => direction[k]))));
    const normal = vec3n.normalize(vec3n.cross(knuckles[0], knuckles[knuckles.length - 1]));
    const palm = vec3n.scale(normal, Math.sign(vec3n.dot(normal, down)));
    for (const [i, [knuckle, middle, last]] of fingers.entries()) {
      const wanted = ([index, little]: number[]) => index + ((little - index) * i) / (fingers.length - 1);
      const axis = vec3n.cross(along, palm);
      if (vec3n.dot(towards(knuckle, middle), along) < Math.SQRT1_2) continue;
      turn(knuckle, palm, angleAbout(palm, towards(knuckle, middle), along));
      turn(knuckle, axis, Math.max(wanted(RELAXED.knuckle) - angleAbout(axis, along, towards(knuckle, middle)), 0));
      const more = Math.max(
        wanted(RELAXED.middle) - angleAbout(axis, towards(knuckle, middle), towards(middle, last)),
        0,
      );
      turn(middle, axis, more);
      turn(last, axis, LAST_JOINT * more);
    }
    for (const [i, most] of THUMB.entries()) {
      const direction = towards(digits[0][i], digits[0][i + 1]);
      const out = angleBetween(direction, along) - most;
      if (out > 0) turn(digits[0][i], vec3n.cross(direction, along), out);
    }
  }
  return relaxed;
}
