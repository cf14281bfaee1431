import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { humanFigure } from '../../authoring/human/generate.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import { poseFigure, restState, rotationAt } from '../skeleton/kinematics.ts';
import { fromRotationVector, rotate } from '../skeleton/rotations.ts';
import { createFootPose, findWalkingLegs, reachFoot, turnFoot } from './legs.ts';

test.for([
  [0.05, -0.7, 0.2],
  [-0.1, -0.6, -0.3],
  [0.2, -0.5, 0.1],
])('a leg under a turned pelvis brings its ankle to (%d, %d, %d) from its hip', (offset) => {
  const figure = humanFigure();
  const { posture } = restState(figure);
  fromRotationVector([0.1, 0.5, -0.05], 1, posture, rotationAt(0));
  const pelvis = posture.slice(rotationAt(0), rotationAt(1));
  for (const leg of findWalkingLegs(figure, 'test')) {
    const hip = vec3d.add(rotate(pelvis, 0, leg.hip, 0, new Float64Array(3)), posture);
    const foot = { ...createFootPose(), ankle: vec3d.add(hip, offset), yaw: 0.4 };
    turnFoot(Float64Array.of(0, 1, 0), foot.yaw, 0, foot.rotation);
    reachFoot(leg, hip, pelvis, foot, posture);
    const reached = posePoint(poseFigure(figure, posture), leg.foot, leg.ankle, new Float64Array(3));
    expect(vec3d.distance(reached, foot.ankle)).toBeLessThan(0.008);
  }
});
