import { vec3d } from 'wgpu-matrix';
import { InputError } from '../../engine/core/errors.ts';
import { type Poses, unposePoint } from '../../engine/core/geometry/poses.ts';
import type { Triangles } from '../../engine/core/geometry/triangles.ts';
import { surfaceOf } from '../../engine/simulation/tissue/measure.ts';
import type { SolverSetup } from './bench.ts';
import { held, play, recordClip, type Subject, startTissue } from './recordings.ts';

const BICEPS = /^biceps_brachii.*_r$/;
/** How far down the humerus the arm is cut. */
const CUT = 0.55;
const HOLD_TICKS = 20;

/** The right biceps' cross-section, m², at the top of a curl, with all other muscles relaxed. */
export async function bicepsSection(setup: SolverSetup, subject: Subject, activation: number): Promise<number> {
  const { body, scene } = subject;
  const [humerus, forearm] = ['rightUpperArm', 'rightLowerArm'].map((role) =>
    body.rig.bones.findIndex(({ follows }) => follows === role),
  );
  if (humerus < 0 || forearm < 0 || !body.muscles.some(({ name }) => BICEPS.test(name))) {
    throw new InputError(scene.file, 'its body has no right arm with a biceps_brachii', 'Give a scene with one.');
  }
  const curl = await recordClip(subject, 'curl', (name) => (BICEPS.test(name) ? activation : 0));
  const top = curl[curl.length >> 1];
  const tissue = startTissue(setup, body, curl[0]);
  // At twice the clip's speed, since only the pose that it ends in counts.
  for (const frame of [
    ...curl.slice(0, curl.length >> 1).filter((_, tick) => tick % 2 === 0),
    ...held(top, HOLD_TICKS),
  ])
    play(tissue, frame);
  const shape = await tissue.readShape();
  tissue.dispose();

  const [shoulder, elbow] = [humerus, forearm].map((bone) => [...body.rig.bones[bone].centre]);
  const normal = vec3d.normalize(vec3d.sub(elbow, shoulder));
  const level = vec3d.dot(vec3d.lerp(shoulder, elbow, CUT), normal);
  return body.muscles.reduce((sum, { name, surface }, muscle) => {
    if (!BICEPS.test(name)) return sum;
    const positions = unposed(surfaceOf(tissue.packed, muscle, shape), top.poses, humerus);
    return sum + sectionArea({ positions, triangles: surface.triangles }, normal, level);
  }, 0);
}

function unposed(positions: Float32Array, poses: Poses, bone: number): Float32Array {
  for (let i = 0; i < positions.length; i += 3) unposePoint(poses, bone, positions.subarray(i), positions.subarray(i));
  return positions;
}

/** The area that a closed surface cuts from the plane `normal · p = level`, by the shoelace formula. */
export function sectionArea({ positions, triangles }: Triangles, normal: Float64Array, level: number): number {
  let area = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const corners = [0, 1, 2].map((corner) =>
      positions.subarray(3 * triangles[i + corner], 3 * triangles[i + corner] + 3),
    );
    const heights = corners.map((corner) => vec3d.dot(corner, normal) - level);
    const [rising, falling] = [true, false].map((upwards) => {
      const from = heights.findIndex((height, k) => height < 0 === upwards && heights[(k + 1) % 3] < 0 !== upwards);
      const to = (from + 1) % 3;
      return from < 0
        ? undefined
        : vec3d.lerp(corners[from], corners[to], heights[from] / (heights[from] - heights[to]));
    });
    if (rising && falling) area += vec3d.dot(vec3d.cross(rising, falling), normal) / 2;
  }
  return Math.abs(area);
}
