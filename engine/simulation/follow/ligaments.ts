import { clamp } from '../../core/math.ts';
import { type Dof, jointAngle } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Posture } from '../skeleton/kinematics.ts';

// What holds a joint besides its muscles. A simulated skeleton has joint limits for this; a posed one has only these.

/** Over the last of a hinge's range, radians, ligaments take over from muscles. It is about 3°. */
const END_STOP = 0.05;

export function isLocked({ bones }: Figure, { bone, axis }: Dof): boolean {
  const locked = bones[bone].control?.lockedAxis;
  return locked !== undefined && axis['xyz'.indexOf(locked)] === 1;
}

/** Takes out of `torques` what locked dofs, and hinges at the end of their range, bear with no muscle. */
export function relieveMuscles(figure: Figure, dofs: readonly Dof[], posture: Posture, torques: Float64Array): void {
  for (let dof = 0; dof < dofs.length; dof++) {
    const { joint } = figure.bones[dofs[dof].bone];
    if (isLocked(figure, dofs[dof])) torques[dof] = 0;
    if (joint.type !== 'hinge') continue;
    const angle = jointAngle(dofs[dof], posture);
    const room = torques[dof] > 0 ? angle - joint.range[0] : joint.range[1] - angle;
    torques[dof] *= clamp(room / END_STOP, 0, 1);
  }
}
