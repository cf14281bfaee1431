import { quatn } from 'wgpu-matrix';
import { clamp } from '../../engine/core/math.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { type Posture, restPosture, rotationAt } from '../../engine/simulation/skeleton/kinematics.ts';
import { activationFor } from '../../engine/simulation/skin/shell.ts';
import type { Random } from '../train/random.ts';

/** Degrees about an axis of the left side, in the T-pose: the least, the usual and the most. */
type Turn = readonly [axis: 'x' | 'y' | 'z', least: number, usual: number, most: number];

const trunk = (bend: number, twist: number): Turn[] => [
  ['x', -0.6 * bend, 0, bend],
  ['z', -0.65 * bend, 0, 0.65 * bend],
  ['y', -twist, 0, twist],
];

/** A little more than people can do, outermost turn first. A figure's own limits are cones, most of which no arm can reach. */
// biome-ignore format: a row a joint
const RANGES: Record<string, readonly Turn[]> = {
  spine: trunk(42, 28),
  chest: trunk(38, 35),
  neck: trunk(40, 40),
  head: trunk(40, 45),
  Shoulder: [['y', -28, 0, 22], ['z', -15, 0, 35]],
  UpperArm: [['y', -130, -25, 50], ['z', -92, -60, 80], ['x', -95, 0, 80]],
  Hand: [['x', -85, 0, 85], ['z', -65, 0, 60], ['y', -25, 0, 25]],
  UpperLeg: [['x', -130, -10, 35], ['z', -22, 3, 50], ['y', -35, 0, 45]],
  Foot: [['x', -38, 0, 52], ['z', -22, 0, 22], ['y', -20, 0, 20]],
};
const AXES = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] };
/** The share of poses in which the body lies any way up, so that gravity's part can be told from the joints'. */
const TUMBLED = 0.3;

/** Each joint is drawn on its own, so that no two are learned as going together. Usual angles come up most. */
export function drawPosture(figure: Figure, random: Random): Posture {
  const posture = restPosture(figure);
  const within = (least: number, usual: number, most: number) => {
    const far = least + (most - least) * random.uniform();
    return usual + (far - usual) * Math.min(1, 0.15 + 1.5 * random.uniform());
  };
  for (const [bone, { role = '', joint }] of figure.bones.entries()) {
    const rotation = quatn.identity();
    const turn = (axis: readonly number[], radians: number) =>
      quatn.multiply(rotation, quatn.fromAxisAngle([...axis], radians), rotation);
    if (joint.type === 'hinge') turn(joint.axis, within(joint.range[0], clamp(0.3, ...joint.range), joint.range[1]));
    if (joint.type === 'free' && random.uniform() < TUMBLED)
      quatn.normalize(
        rotation.map(() => random.normal()),
        rotation,
      );
    for (const [axis, ...degrees] of joint.type === 'ball' ? (RANGES[role.replace(/^(left|right)/, '')] ?? []) : []) {
      const mirrored = role.startsWith('right') && axis !== 'x';
      turn(AXES[axis], ((mirrored ? -1 : 1) * within(...degrees) * Math.PI) / 180);
    }
    posture.set(rotation, rotationAt(bone));
  }
  return posture;
}

/** Efforts scatter about a level that the whole body shares, from limp to braced. Many muscles rest. */
export function drawActivations(count: number, random: Random): Float32Array {
  const level = 1.2 * random.uniform() ** 1.5 - 0.1;
  const scatter = 0.1 + 0.45 * random.uniform();
  return new Float32Array(count).map(() => activationFor(clamp(level + scatter * random.normal(), 0, 1)));
}
