import { vec3d } from 'wgpu-matrix';
import { clipFromKeys, keyedClipSchema } from '../../engine/authoring/motion/keyed-clip.ts';
import { InputError } from '../../engine/core/errors.ts';
import { type Poses, restPoses, unposePoint } from '../../engine/core/geometry/poses.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import { poseFigure } from '../../engine/simulation/skeleton/kinematics.ts';
import { surfaceOf } from '../../engine/simulation/tissue/measure.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { percent, tissueBench } from './bench.ts';
import { loadSubject, retargeter, type Subject } from './recordings.ts';

/** What is tensed together; the muscle whose outer face is watched; and the way that it faces, on the right side. */
export const GROUPS: Record<string, readonly [tensed: RegExp, watched: RegExp, outward: Vec3]> = {
  deltoid: [/^deltoid/, /^deltoid_acromial/, [-1, 0.2, 0]],
  pectoralis: [/^pectoralis_major/, /^pectoralis_major_sterno/, [-0.3, 0, 1]],
  biceps: [/^biceps_brachii/, /^biceps_brachii/, [0, 0, 1]],
  triceps: [/^triceps/, /^triceps_brachii_l/, [0, 0, -1]],
  forearm: [
    /^(brachioradialis|(flexor|extensor)_carpi|flexor_digitorum_[sp])/,
    /^(brachioradialis|extensor_carpi_radialis_l)/,
    [-1, 0, 0.5],
  ],
  latissimus: [/^latissimus/, /^latissimus/, [-0.7, 0, -0.7]],
  trapezius: [/^trapezius/, /^trapezius_desc/, [-0.3, 0.7, -0.7]],
  abdominals: [/^(rectus_abdominis|\w+_oblique)/, /^rectus_abdominis/, [0, 0, 1]],
  gluteus: [/^gluteus/, /^gluteus_maximus/, [-0.3, 0, -1]],
  quadriceps: [/^(rectus_femoris|vastus)/, /^rectus_femoris/, [0, 0, 1]],
  hamstrings: [/^(biceps_femoris|semi[tm])/, /^(biceps_femoris_long|semitend)/, [0, 0, -1]],
  calf: [/^(gastrocnemius|soleus)/, /^gastrocnemius/, [0, 0, -1]],
};
const UPPER_ARM = /^(biceps_brachii|triceps|brachialis|coracobrachialis).*_r$/;
/** Metres: the radius of the spot on a belly whose height is read. */
const SPOT = 0.015;
const HOLD_TICKS = 40;
/** Degrees. */
const FLEXION = 100;
const LIGHT_EFFORT = 0.3;

export const benchBulge = tissueBench(async ({ backend, settings }, options, progress) => {
  const subject = await loadSubject(options);
  const tissue = new Tissue(backend, packTissue(subject.body, settings));
  const arm = await measureArm(tissue, subject);
  progress(0.2, 'tensing');
  const risesMm = await measureRises(tissue, subject);
  tissue.dispose();
  return {
    figures: { arm, risesMm, scene: subject.scene.file },
    lines: [
      `the upper arm's muscles: ${arm.straightMm.toFixed(0)} mm round; bent ${percent(arm.bentGain)} more; bent and tensed ${percent(arm.tensedGain)} more`,
      ...Object.entries(risesMm).map(
        ([group, { light, full }]) =>
          `${group} rises ${light.toFixed(1)} mm at activation ${LIGHT_EFFORT}, and ${full.toFixed(1)} at 1`,
      ),
    ],
  };
});

/** The girth in the middle of a straight, relaxed arm, and its gain when bent; and when tensed too, at its largest. */
export async function measureArm(tissue: Tissue, subject: Subject) {
  const [straight, bent] = [0, FLEXION].map((degrees) => armPose(subject, degrees));
  const girths = async (poses: Poses, activation: number, shares: number[]) => {
    const surfaces = await hold(tissue, poses, () => activation);
    return Math.max(...shares.map((share) => armGirth(subject, surfaces, poses, share)));
  };
  tissue.reset(straight);
  const girth = await girths(straight, 0, [0.5]);
  return {
    straightMm: 1000 * girth,
    bentGain: (await girths(bent, 0, [0.5])) / girth - 1,
    tensedGain: (await girths(bent, 1, [0.4, 0.5, 0.6, 0.7])) / girth - 1,
  };
}

/** How far each group's outer face moves out when it alone is tensed, in the rest pose, mm. */
export async function measureRises(tissue: Tissue, subject: Subject, ticks = HOLD_TICKS) {
  const poses = restPoses(subject.body.fields.length);
  tissue.reset(poses);
  const relaxed = await hold(tissue, poses, () => 0, ticks);
  const state = await tissue.saveState();
  const rises: Record<string, { light: number; full: number }> = {};
  for (const [group, [tensed]] of Object.entries(GROUPS)) {
    const riseAt = async (activation: number) => {
      const surfaces = await hold(tissue, poses, (name) => (tensed.test(name) ? activation : 0), ticks);
      return 1000 * (faceHeight(subject, group, surfaces) - faceHeight(subject, group, relaxed));
    };
    tissue.loadState(state);
    rises[group] = { light: await riseAt(LIGHT_EFFORT), full: await riseAt(1) };
  }
  return rises;
}

/** Holds a pose and activations, and returns every muscle's surface. */
export async function hold(
  tissue: Tissue,
  poses: Poses,
  activationOf: (name: string) => number,
  ticks = HOLD_TICKS,
): Promise<Float32Array[]> {
  const { muscles } = tissue.packed.source;
  tissue.activations.set(muscles.map(({ name }) => activationOf(name)));
  for (let tick = 0; tick < ticks; tick++) tissue.step(poses);
  const shape = await tissue.readShape();
  return muscles.map((_, muscle) => surfaceOf(tissue.packed, muscle, shape));
}

/** The height of a group's outer face over the middle of its belly, metres, in the rest pose. */
export function faceHeight({ body }: Subject, group: string, surfaces: readonly Float32Array[]): number {
  const [, watched, direction] = GROUPS[group];
  const outward = vec3d.normalize(direction);
  const own = [...body.muscles.keys()].filter(
    (i) => watched.test(body.muscles[i].name) && body.muscles[i].name.endsWith('_r'),
  );
  const middle = vec3d.create();
  let volume = 0;
  for (const { lattice, tendon } of own.map((i) => body.muscles[i])) {
    for (const [i, vertex] of lattice.tets.entries()) {
      const share = lattice.fill[i >> 2] * (1 - tendon[i >> 2]);
      vec3d.addScaled(middle, lattice.positions.subarray(3 * vertex), share, middle);
      volume += share;
    }
  }
  vec3d.divScalar(middle, volume, middle);
  const heights = own
    .flatMap((i) => pointsOf(surfaces[i]))
    .flatMap((point) => {
      const offset = vec3d.sub(point, middle);
      const height = vec3d.dot(offset, outward);
      return vec3d.lengthSq(offset) - height ** 2 < SPOT ** 2 ? [height] : [];
    });
  return Math.max(...heights);
}

/** Arms 45° from the sides, with the right elbow bent by `degrees`. */
export function armPose(subject: Subject, degrees: number): Poses {
  const joints = {
    leftUpperArm: [[0, 0, 0, -45]],
    rightUpperArm: [[0, 0, 0, 45]],
    rightLowerArm: [[0, 0, degrees, 0]],
  };
  const { frames } = clipFromKeys(subject.figure, keyedClipSchema.parse({ version: 1, seconds: 0.1, joints }), 'pose');
  return retargeter(subject)(poseFigure(subject.figure, frames[0]));
}

/** A tape round the right upper arm's muscles, `share` of the way from shoulder to elbow, metres. */
export function armGirth(
  { body, scene }: Subject,
  surfaces: readonly Float32Array[],
  poses: Poses,
  share: number,
): number {
  const [humerus, forearm] = ['rightUpperArm', 'rightLowerArm'].map((role) =>
    body.rig.bones.findIndex(({ follows }) => follows === role),
  );
  if (humerus < 0 || forearm < 0)
    throw new InputError(scene.file, 'its body has no right arm', 'Give a scene with one.');
  const [shoulder, elbow] = [humerus, forearm].map((bone) => [...body.rig.bones[bone].centre]);
  const axis = vec3d.normalize(vec3d.sub(elbow, shoulder));
  const level = vec3d.dot(vec3d.lerp(shoulder, elbow, share), axis);
  const section = body.muscles.flatMap(({ name, surface: { triangles } }, muscle) => {
    if (!UPPER_ARM.test(name)) return [];
    const points = pointsOf(surfaces[muscle]).map((point) => unposePoint(poses, humerus, point, vec3d.create()));
    const heights = points.map((point) => vec3d.dot(point, axis) - level);
    return Array.from(triangles).flatMap((from, corner) => {
      const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
      return heights[from] < 0 && heights[to] >= 0
        ? [vec3d.lerp(points[from], points[to], heights[from] / (heights[from] - heights[to]))]
        : [];
    });
  });
  return tapeLength(section, axis);
}

/** The perimeter of the convex hull of points in a plane: by Cauchy's formula, π times their mean width. */
export function tapeLength(points: readonly Float64Array[], normal: Float64Array): number {
  const first = vec3d.normalize(vec3d.cross(normal, [0, 0, 1]));
  const second = vec3d.cross(normal, first);
  const steps = 180;
  let length = 0;
  for (let step = 0; step < steps; step++) {
    const angle = (2 * Math.PI * step) / steps;
    const way = vec3d.addScaled(vec3d.scale(first, Math.cos(angle)), second, Math.sin(angle));
    length += ((2 * Math.PI) / steps) * Math.max(...points.map((point) => vec3d.dot(point, way)));
  }
  return length;
}

const pointsOf = (positions: Float32Array): Float32Array[] =>
  Array.from({ length: positions.length / 3 }, (_, i) => positions.subarray(3 * i, 3 * i + 3));
