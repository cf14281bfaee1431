import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { GRAVITY, mean } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { boxCorners } from '../../simulation/skeleton/leg.ts';

// The path that a body's centre of mass must take over one cycle, given how the floor pushes on it.
// Every array holds one value a frame, and wraps round.

/** Balance forgets its past at √(g / height), about e⁻³ a second, so this long a run-up leaves no trace. */
const RUN_UP_SECONDS = 6;
/** Accelerations are taken over this long each way: balance answers a limb's swing, not the jolt of a landing. */
const SWING_SECONDS = 0.08;

/** Metres about a mean of 0, from the floor's push, which is scaled so that on average it carries the body. */
export function bounce(loads: readonly number[], frameTime: number): number[] {
  const weight = mean(loads);
  const accelerations = loads.map((load) => GRAVITY * (load / weight - 1));
  // Each running sum is half a frame ahead of what it sums.
  const ahead = integrate(integrate(accelerations, frameTime), frameTime);
  return [...ahead.slice(-1), ...ahead.slice(0, -1)];
}

/** The floor's upward push on each kilogram, N/kg. */
function support(heights: readonly number[], frameTime: number): number[] {
  return heights.map((height, i) => {
    const curve = heights[(i || heights.length) - 1] - 2 * height + heights[(i + 1) % heights.length];
    return Math.max(GRAVITY + curve / frameTime ** 2, 0);
  });
}

/** The moment about the centre of mass that the limbs' swinging asks of the floor, for x and for z, N m/kg. */
export function swingMoments(figure: Figure, poses: readonly Poses[], centres: readonly Float64Array[], dt: number) {
  const total = figure.bones.reduce((sum, { mass }) => sum + mass, 0);
  const moments = poses.map(() => new Float64Array(3));
  const path = poses.map(() => new Float64Array(3));
  const reach = Math.ceil(SWING_SECONDS / dt);
  for (const [bone, { box, mass }] of figure.bones.entries()) {
    const share = mass / total / 8 / (reach * dt) ** 2;
    // Eight equal masses at these points have the box's inertia.
    for (const point of boxCorners(box, 1 / Math.sqrt(3))) {
      for (let i = 0; i < path.length; i++) posePoint(poses[i], bone, point, path[i]);
      for (let i = 0; i < path.length; i++) {
        const before = path[(i + path.length - reach) % path.length];
        const now = path[i];
        const after = path[(i + reach) % path.length];
        const upward = before[1] - 2 * now[1] + after[1];
        for (let k = 0; k < 3; k += 2) {
          const level = before[k] - 2 * now[k] + after[k];
          moments[i][k] += share * ((now[k] - centres[i][k]) * upward - (now[1] - centres[i][1]) * level);
        }
      }
    }
  }
  return moments;
}

/**
 * The one periodic x (or z) with height x″ = support (x − pressure) + moment: the zero-moment point of Vukobratović,
 * solved for the centre of mass. In flight it goes straight on.
 */
export function sway(heights: readonly number[], pressures: number[], moments: number[], frameTime: number): number[] {
  const count = heights.length;
  const pushes = support(heights, frameTime);
  const sweep = count * (1 + Math.ceil(RUN_UP_SECONDS / (count * frameTime)));
  // Tridiagonal elimination, round and round the cycle: x[i] = gain[i] x[i + 1] + offset[i].
  const [gain, offset, path] = [0, 1, 2].map(() => heights.map(() => 0));
  for (let step = 0; step < sweep; step++) {
    const [i, before] = [step % count, (step + count - 1) % count];
    const scale = frameTime ** 2 / heights[i];
    const moment = Math.min(pushes[i] / GRAVITY, 1) * moments[i];
    gain[i] = 1 / (2 + scale * pushes[i] - gain[before]);
    offset[i] = gain[i] * (offset[before] + scale * (pushes[i] * pressures[i] - moment));
  }
  for (let step = sweep - 1; step >= 0; step--) {
    const i = step % count;
    path[i] = gain[i] * path[(i + 1) % count] + offset[i];
  }
  return path;
}

/** `sway` along x, and along z. */
export function swayOverFloor(
  heights: readonly number[],
  pressures: readonly ArrayLike<number>[],
  moments: readonly ArrayLike<number>[],
  frameTime: number,
): number[][] {
  const axis = (vectors: readonly ArrayLike<number>[], k: number) => vectors.map((vector) => vector[k]);
  return [0, 2].map((k) => sway(heights, axis(pressures, k), axis(moments, k), frameTime));
}

/** The running sum, with a mean of 0. */
function integrate(rates: readonly number[], frameTime: number): number[] {
  let sum = 0;
  const sums = rates.map((rate) => {
    sum += rate * frameTime;
    return sum;
  });
  const middle = mean(sums);
  return sums.map((value) => value - middle);
}
