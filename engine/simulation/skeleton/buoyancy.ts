import type { MjData } from '@mujoco/mujoco';
import { vec3d } from 'wgpu-matrix';
import { GRAVITY } from '../../core/math.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { dragOn } from '../level/water.ts';
import type { Skeleton } from './skeleton.ts';

const [arm, spin, velocity, drag] = Array.from({ length: 4 }, () => new Float64Array(3));

/**
 * Adds the lift and drag of water volumes to MuJoCo's outside forces. Its own fluid fills all space or none.
 * @param order The bones in the order of MuJoCo's bodies, after the world. @param immersion The share of each in water.
 */
export function applyWater(
  data: MjData,
  { figure, poses, loads }: Pick<Skeleton, 'figure' | 'poses' | 'loads'>,
  order: readonly number[],
  immersion: Float64Array,
): void {
  const { cvel, xipos, subtree_com: centres, xfrc_applied: forces } = data;
  for (const [i, bone] of order.entries()) {
    if (immersion[bone] === 0) continue;
    const body = i + 1;
    const mass = figure.bones[bone].mass + loads[bone];
    // MuJoCo gives a body's spin, then its velocity as if it were at the whole figure's centre of mass.
    for (let k = 0; k < 3; k++) {
      arm[k] = xipos[3 * body + k] - centres[3 + k];
      spin[k] = cvel[6 * body + k];
    }
    vec3d.cross(spin, arm, velocity);
    for (let k = 0; k < 3; k++) velocity[k] += cvel[6 * body + 3 + k];
    dragOn(figure.bones[bone].box, poses, bone, velocity, drag, SKELETON_STEP / mass)[1] += mass * GRAVITY;
    for (let k = 0; k < 3; k++) forces[6 * body + k] += immersion[bone] * drag[k];
  }
}
