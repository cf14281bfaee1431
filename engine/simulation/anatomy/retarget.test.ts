import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quatd, vec3d } from 'wgpu-matrix';
import { figureBone, toyArm } from '../../../tools/testing/toy-arm.ts';
import { type AnatomyDescription, anatomyDescriptionSchema } from '../../authoring/anatomy/description.ts';
import { withBothSides } from '../../authoring/anatomy/names.ts';
import { buildRig } from '../../authoring/anatomy/rig.ts';
import { fromEuler } from '../../authoring/motion/euler.ts';
import { type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import type { Figure } from '../skeleton/figure.ts';
import { poseFigure, restPosture, rotationAt } from '../skeleton/kinematics.ts';
import { createRetargeter, mapLines } from './retarget.ts';

type Bones = AnatomyDescription['bones'];

const rigOf = (bones: Bones, figure: Figure, feet: string[] = []) =>
  buildRig(withBothSides(anatomyDescriptionSchema.parse({ version: 1, bones, feet, muscles: ['*'] })), figure, 'test');

/** Poses the figure by XYZ Euler degrees a bone, and the rig after it. */
function follow(bones: Bones, figure: Figure, degrees: number[][], feet: string[] = []) {
  const posture = restPosture(figure);
  for (const [bone, angles] of degrees.entries()) posture.set(fromEuler('XYZ', angles), rotationAt(bone));
  const rig = rigOf(bones, figure, feet);
  const [figurePoses, poses] = [poseFigure(figure, posture), restPoses(rig.bones.length)];
  createRetargeter({ rig }, figure)(figurePoses, poses);
  return { figurePoses, poses };
}

const at = (poses: Poses, bone: number, point: Vec3) => posePoint(poses, bone, point, [0, 0, 0]);
const near = (point: readonly number[], digits = 6) => point.map((value) => expect.closeTo(value, digits));
const degreesTurned = (poses: Poses, bone: number) =>
  (360 / Math.PI) * Math.acos(Math.min(1, Math.abs(poses[7 * bone + 6])));
const STILL = [0, 0, 0];

test('a hanging arm goes wherever the figure puts its outstretched one', () => {
  const angle = fc.integer({ min: -170, max: 170 });
  const turn = fc.tuple(angle, angle, angle);
  const property = fc.property(turn, turn, fc.integer({ min: -150, max: 0 }), (chest, shoulder, elbow) => {
    const { figurePoses, poses } = follow(toyArm.description.bones, toyArm.figure, [chest, shoulder, [0, elbow, 0]]);
    expect(at(poses, 2, [0, 0.45, 0.02])).toEqual(near(at(figurePoses, 2, [0.55, 1, 0.02])));
  });
  fc.assert(property, { seed: 1 });
});

test('a hinge takes its share of the angle, and a fixed bone keeps its twist', () => {
  const bones: Bones = [
    ...toyArm.description.bones,
    {
      name: 'cap',
      surfaces: [],
      parent: 'humerus',
      centre: [0, 0.7, 0],
      follows: 'lower',
      hinge: { axis: [1, 0, 0], share: 0.25 },
    },
    { name: 'radius', surfaces: [], parent: 'ulna', centre: [0, 0.7, 0], tPose: { axis: [0, 1, 0], degrees: 90 } },
  ];
  const { poses } = follow(bones, toyArm.figure, [STILL, [0, 0, -90], [0, -90, 0]]);
  expect([1, 2, 3].map((bone) => degreesTurned(poses, bone))).toEqual(near([0, 90, 22.5], 4));
  // Twisting takes +Z to +X, which the bent elbow leaves alone.
  expect(at(poses, 4, [0, 0.5, 0.01])).toEqual(near([0.01, 0.7, 0.2]));
});

test('a scapula turns with the raised arm and carries it, without changing its direction', () => {
  const [thorax, humerus, ulna] = toyArm.description.bones;
  const rhythm = { with: 'humerus', axis: [0, 0, 1] as const, share: 0.5, fromDegrees: 30 };
  const scapula = { name: 'scapula', surfaces: [], parent: 'thorax', centre: [-0.1, 1, 0] as const, rhythm };
  const raise = (degrees: number) =>
    follow([thorax, scapula, { ...humerus, parent: 'scapula' }, ulna], toyArm.figure, [STILL, [0, 0, degrees - 90]])
      .poses;
  expect([20, 90, 150].map((degrees) => degreesTurned(raise(degrees), 1))).toEqual(near([0, 30, 60], 4));
  expect(at(raise(90), 3, [0, 0.7, 0])).toEqual(near([-0.1 + 0.1 * Math.cos(Math.PI / 6) + 0.3, 1.05, 0]));
});

const ball = (centre: Vec3) => ({ type: 'ball', centre, maxAngle: 3 }) as const;
const biped: Figure = {
  bones: [
    figureBone('hips', -1, { type: 'free', centre: [0, 1, 0] }),
    figureBone('legR', 0, ball([-0.1, 1, 0])),
    figureBone('footR', 1, ball([-0.1, 0.05, 0])),
    figureBone('legL', 0, ball([0.1, 1, 0])),
    figureBone('footL', 3, ball([0.1, 0.05, 0])),
  ],
  lines: [],
};
const shortLegs: Bones = [
  { name: 'pelvis', surfaces: [], centre: [0, 0.8, 0], follows: 'hips' },
  { name: 'leg_{r|l}', surfaces: [], parent: 'pelvis', centre: [-0.1, 0.8, 0], follows: 'leg{R|L}' },
  { name: 'foot_{r|l}', surfaces: [], parent: 'leg_{r|l}', centre: [-0.1, 0.05, 0], follows: 'foot{R|L}' },
];

test("shorter legs stand where the figure's do", () => {
  const [back, forward] = [
    [30, 0, 0],
    [-30, 0, 0],
  ];
  const both = follow(shortLegs, biped, [STILL, back, forward, back, forward], ['foot_{r|l}']);
  expect(at(both.poses, 3, [-0.1, 0, 0])).toEqual(near(at(both.figurePoses, 2, [-0.1, 0, 0])));
  const kick = follow(shortLegs, biped, [STILL, STILL, STILL, [-70, 0, 0]], ['foot_{r|l}']);
  expect(at(kick.poses, 3, [-0.1, 0, 0])[1]).toBeCloseTo(0, 4);
});

test('the second side is the mirror image of the first', () => {
  const [x, y, z, w] = quatd.fromAxisAngle(vec3d.normalize([1, 2, 3]), 0.7);
  const bones = shortLegs
    .with(1, { ...shortLegs[1], tPose: { rotation: [x, y, z, w] } })
    .with(2, { ...shortLegs[2], tPose: { axis: [3, 1, 2], degrees: 40 } });
  const { poses } = follow(bones, biped, []);
  const [rightX, ...rightYz] = at(poses, 3, [-0.13, 0, 0.2]);
  expect(at(poses, 4, [0.13, 0, 0.2])).toEqual(near([-rightX, ...rightYz]));
});

test('another figure is refused', () => {
  expect(() => createRetargeter({ rig: rigOf(shortLegs, biped) }, toyArm.figure)).toThrow(
    /pelvis: the figure has no bone "hips"/,
  );
  const muscles = [{ name: 'triceps', lines: ['L_Extensor'] }];
  expect(mapLines({ muscles }, toyArm.figure)).toEqual([[1]]);
  expect(() => mapLines({ muscles }, biped)).toThrow(/triceps: the figure has no line muscle "L_Extensor"/);
});
