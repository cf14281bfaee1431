import { mat4d, vec3n } from 'wgpu-matrix';
import { posePoint, unposePoint } from '../../core/geometry/poses.ts';
import { mean, smoothstep } from '../../core/math.ts';
import type { SkinModel } from '../../simulation/skin/model.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';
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

/**
 * The built-in left hand as assets/skin has it, in millimetres from the wrist: its length; the middle of its row of
 * knuckles; how fast that row falls back towards the little finger, and the fingers shorten; and their slope forwards.
 */
const HAND = { length: 174, knuckles: [11, -79, 20], fall: 0.3, shortening: 0.005, slope: 31 * DEGREE };
/** Its joints, the last first: how far along the middle finger each is, and the bend that it lacks. */
const HINGES = [
  [66, 6 * DEGREE],
  [41, 27 * DEGREE],
  [0, 14 * DEGREE],
];
/** Millimetres each way over which a joint's bend is spread, and the share by which the fingertips draw together. */
const [SOFTNESS, NARROWING] = [11, 0.17];

/** The built-in skin has no finger joints, so its vertices are bent instead. */
export function curlFingers(envelope: Envelope): Envelope {
  const { rig, bindPoses, joints, weights } = envelope;
  const positions = envelope.positions.slice();
  for (const [bone, { name, centre }] of rig.bones.entries()) {
    if (!name.endsWith('Hand')) continue;
    const vertices = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex).filter((vertex) =>
      joints
        .subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1))
        .some((joint, i) => joint === bone && weights[INFLUENCES * vertex + i] > 0.5),
    );
    const places = vertices.map((vertex) => positions.subarray(3 * vertex, 3 * vertex + 3));
    const offsets = places.map((place) => vec3n.subtract(unposePoint(bindPoses, bone, place, [0, 0, 0]), [...centre]));
    const unit = Math.max(...offsets.map((offset) => vec3n.length(offset))) / HAND.length;
    const toMetres = [name.startsWith('left') ? unit : -unit, unit, unit];
    for (const [i, offset] of offsets.entries()) {
      const curled = vec3n.multiply(curl(vec3n.divide(offset, toMetres)), toMetres);
      posePoint(bindPoses, bone, vec3n.add(curled, [...centre]), places[i]);
    }
  }
  return { ...envelope, positions };
}

function curl(point: Vector): Vector {
  const [cos, sin] = [Math.cos(HAND.slope), Math.sin(HAND.slope)];
  const [across, y, z] = vec3n.subtract(point, HAND.knuckles);
  let [along, inwards] = [z * sin - y * cos, z * cos + y * sin];
  const thumb = smoothstep(12, 19, inwards) * smoothstep(25, 35, across) * smoothstep(42, 30, along);
  const start = HAND.fall * Math.min(across, 0);
  const reach = along - start;
  for (const [distance, bend] of HINGES) {
    const joint = distance * (1 - HAND.shortening * Math.abs(across));
    const angle = (1 - thumb) * bend * smoothstep(-SOFTNESS, SOFTNESS, reach - joint);
    const arm = along - start - joint;
    along = start + joint + arm * Math.cos(angle) - inwards * Math.sin(angle);
    inwards = arm * Math.sin(angle) + inwards * Math.cos(angle);
  }
  const narrowed = across * (1 - (1 - thumb) * NARROWING * smoothstep(0, 80, reach));
  return vec3n.add([narrowed, inwards * sin - along * cos, along * sin + inwards * cos], HAND.knuckles);
}
