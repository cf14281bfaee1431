import { vec3d } from 'wgpu-matrix';
import { POSE_STRIDE, posePoint } from '../../core/geometry/poses.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { spinAt } from '../skeleton/kinematics.ts';
import { rotate } from '../skeleton/rotations.ts';
import type { Skeleton } from '../skeleton/skeleton.ts';
import { collideBoxes } from './collide-boxes.ts';
import { OrientedBox } from './oriented-box.ts';

type Body = Pick<Skeleton, 'figure' | 'state' | 'poses'>;

/** Two bones that overlap, with the force on the first. The second gets its opposite. */
export interface Bump {
  readonly bones: readonly [number, number];
  readonly point: Float64Array;
  /** Out of the second. */
  readonly normal: Float64Array;
  readonly gap: number;
  readonly velocities: readonly [Float64Array, Float64Array];
  readonly force: Float64Array;
}

/** Of the spring and the damper that would stop two free bones in one step, the shares that are used. More would chatter. */
const FLESH = { spring: 0.3, damper: 0.4, friction: 0.3 };
/** An overlap counts up to this depth, metres, so that bodies that are put into each other part gently. */
const DEEPEST = 0.06;

const AXES = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const [first, second] = [new OrientedBox(), new OrientedBox()];
const [arm, spin, slip] = Array.from({ length: 3 }, () => new Float64Array(3));
const turn = new Float64Array(4);

/** Each figure is a simulation of its own, so they meet by springs: one for each pair of bones, equal and opposite. */
export function collideFigures(a: Body, b: Body, onBump: (bump: Bump) => void): void {
  const centres = b.figure.bones.map(({ box }, bone) => posePoint(b.poses, bone, box.centre, vec3d.create()));
  const radii = b.figure.bones.map(({ box }) => Math.hypot(...box.size) / 2);
  for (const [i, { box, mass }] of a.figure.bones.entries()) {
    place(a, i, first);
    const radius = Math.hypot(...box.size) / 2;
    for (let j = 0; j < centres.length; j++) {
      if (vec3d.distance(first.centre, centres[j]) > radius + radii[j]) continue;
      const [point, normal] = [vec3d.create(), vec3d.create()];
      let [depths, gap] = [0, 0];
      collideBoxes(first, place(b, j, second), 0, (at, outward, apart) => {
        vec3d.addScaled(point, at, -apart, point);
        normal.set(outward);
        depths -= apart;
        gap = Math.min(gap, apart);
      });
      if (!(depths > 0)) continue;
      vec3d.divScalar(point, depths, point);
      const velocities = [velocityOf(a, i, point), velocityOf(b, j, point)] as const;
      const parting = vec3d.dot(vec3d.subtract(...velocities, slip), normal);
      const rate = 1 / (1 / mass + 1 / b.figure.bones[j].mass) / SKELETON_STEP;
      const push = rate * ((FLESH.spring * Math.min(-gap, DEEPEST)) / SKELETON_STEP - FLESH.damper * parting);
      if (push <= 0) continue;
      vec3d.addScaled(slip, normal, -parting, slip);
      const drag = Math.min((FLESH.damper * rate) / 2, (FLESH.friction * push) / vec3d.length(slip));
      const force = vec3d.addScaled(vec3d.scale(normal, push), slip, -drag);
      onBump({ bones: [i, j], point, normal, gap, velocities, force });
    }
  }
}

function place({ figure, poses }: Body, bone: number, out: OrientedBox): OrientedBox {
  const { box } = figure.bones[bone];
  turn.set(box.rotation);
  posePoint(poses, bone, box.centre, out.centre);
  for (let k = 0; k < 3; k++) {
    out.half[k] = box.size[k] / 2;
    rotate(poses, bone * POSE_STRIDE + 3, rotate(turn, 0, AXES, 3 * k, arm), 0, out.axes[k]);
  }
  return out;
}

function velocityOf(
  { figure: { bones }, state: { velocity }, poses }: Body,
  bone: number,
  point: Float64Array,
): Float64Array {
  const out = velocity.slice(0, 3);
  for (let above = bone; above >= 0; above = bones[above].parent) {
    vec3d.subtract(point, posePoint(poses, above, bones[above].joint.centre, arm), arm);
    vec3d.add(out, vec3d.cross(rotate(poses, above * POSE_STRIDE + 3, velocity, spinAt(above), spin), arm, arm), out);
  }
  return out;
}
