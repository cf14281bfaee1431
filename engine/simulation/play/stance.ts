import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import { type Posture, poseFigure, rotationAt } from '../skeleton/kinematics.ts';
import { fromRotationVector, multiply, rotate } from '../skeleton/rotations.ts';
import { standFoot } from './feet.ts';
import { hipHeight } from './height.ts';
import { alongSole, createFootPose, reachFoot } from './legs.ts';
import { STANDING_PRESSURE } from './standing.ts';
import { move, type Stepping } from './stride.ts';

/** A standing foot points this far out, radians. */
const TOE_OUT = 0.1;
/** The root is this far behind the centre of mass, metres. */
const ROOT_BEHIND = 0.01;

/** Puts a posture on its feet, at rest, on whatever ground is under its root. Where there is none, that is at 0. */
export function takeStance(stepping: Stepping, heading: number, posture: Posture): void {
  const { walker, stride, gait, ground } = stepping;
  const [x, top, z] = posture;
  for (const [foot, leg] of walker.legs.entries()) {
    const { print } = stride.feet[foot];
    const behind = alongSole(leg, STANDING_PRESSURE) - ROOT_BEHIND;
    move(vec3d.set(x, 0, z, print.place), heading, (leg.side * walker.size * gait.width) / 2, -behind);
    const height = ground.heightAt(print.place[0], top, print.place[2]);
    print.place[1] = Number.isFinite(height) ? height : 0;
    print.normal.set(ground.normal);
    print.yaw = heading + leg.side * TOE_OUT;
  }
  stride.level = Math.min(...stride.feet.map(({ print }) => print.place[1]));
  posture.set(walker.carriage.walk.middle);
  posture.set([x, stride.level + hipHeight(stepping, 0) - walker.legs[0].hip[1], z]);
  const pelvis = new Float64Array(4);
  fromRotationVector([0, 1, 0], heading, pelvis, 0);
  multiply(pelvis, 0, posture, rotationAt(0), pelvis, 0);
  posture.set(pelvis, rotationAt(0));
  const [hip, pose] = [new Float64Array(3), createFootPose()];
  for (const [foot, leg] of walker.legs.entries()) {
    standFoot(leg, stride.feet[foot].print, 0, pose);
    reachFoot(leg, vec3d.add(rotate(pelvis, 0, leg.hip, 0, hip), posture, hip), pelvis, pose, posture);
  }
  // Knees never quite straighten, which leaves the soles a little short of the ground.
  const { foot, ankle } = walker.legs[1];
  posture[1] += pose.ankle[1] - posePoint(poseFigure(walker.figure, posture), foot, ankle, hip)[1];
}
