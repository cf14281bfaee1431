import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { findBone } from '../../engine/simulation/skeleton/edits.ts';
import type { Evaluator } from './evaluator.ts';

// Tests of a finished controller against what a game will do to it.

const STARTS = 16;
/** Seconds in which the jolt of a start dies away. */
const SETTLING = 1;
const PUSH = { newtons: 100, seconds: 0.2, count: 20, watchSeconds: 4 };
const LOAD = { kilograms: 5, bone: 'rightHand', seconds: 6 };

/** Episodes from evenly spread phases. The ground force is the greatest in any step after settling, in body weights. */
export function endure(evaluator: Evaluator, seconds: number) {
  let peakGroundForce = 0;
  const lasted = Array.from({ length: STARTS }, (_, start) =>
    evaluator.play(start / STARTS, seconds, (environment) => ({
      act() {
        if (environment.seconds > SETTLING) peakGroundForce = Math.max(peakGroundForce, environment.groundForce);
      },
    })),
  );
  return { seconds, starts: STARTS, survived: lasted.filter(Boolean).length, peakGroundForce };
}

/** Level pushes on the chest, spread over all sides and phases. */
export function withstandPushes(evaluator: Evaluator) {
  const chest = findBone(evaluator.task.figure, 'chest', 'a push');
  const lasted = Array.from({ length: PUSH.count }, (_, i) => {
    const angle = (2 * Math.PI * i) / PUSH.count;
    const force = [PUSH.newtons * Math.sin(angle), 0, PUSH.newtons * Math.cos(angle)] as const;
    return evaluator.play(((7 * i) / PUSH.count) % 1, SETTLING + PUSH.watchSeconds, (environment) => {
      let pushed = false;
      return {
        act() {
          if (pushed || environment.seconds < SETTLING) return;
          environment.skeleton.pushes.add(chest, force, PUSH.seconds);
          pushed = true;
        },
      };
    });
  });
  return { newtons: PUSH.newtons, count: PUSH.count, survived: lasted.filter(Boolean).length };
}

/** Steered as hard as it can be, to each side: how fast its hips come round, in degrees a second. 0 if it fails. */
export function turnRates(evaluator: Evaluator, cycles = 12): number[] {
  // Whole cycles from a settled start, so that the hips' own sway cancels.
  const cycle = clipSeconds(evaluator.task.motion.target);
  return [1, -1].map((sense) => {
    let [turned, atFirstCycle] = [0, 0];
    const lasted = evaluator.play(0, (cycles + 1) * cycle, (environment) => ({
      watch() {
        const { course, skeleton, seconds } = environment;
        course.wanted = course.heading + sense;
        const [x, y, z, w] = skeleton.state.posture.subarray(3);
        const change = Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)) - turned;
        turned += change - 2 * Math.PI * Math.round(change / (2 * Math.PI));
        if (seconds <= cycle) atFirstCycle = turned;
      },
    }));
    return lasted ? (sense * (turned - atFirstCycle) * 180) / Math.PI / (cycles * cycle) : 0;
  });
}

/** The line muscles, by how much a weight in the hand raises their mean activation. */
export function bearLoad(evaluator: Evaluator) {
  const { figure } = evaluator.task;
  const [empty, loaded] = [0, LOAD.kilograms].map((kilograms) => {
    const sums = new Float64Array(figure.lines.length);
    let steps = 0;
    const lasted = evaluator.play(0, LOAD.seconds, ({ skeleton, muscles }) => {
      skeleton.loads[findBone(figure, LOAD.bone, 'a load')] = kilograms;
      return {
        watch() {
          steps++;
          for (const [line, activation] of muscles.activations.entries()) sums[line] += activation;
        },
      };
    });
    return { lasted, means: sums.map((sum) => sum / steps) };
  });
  const lines = figure.lines.map(({ name }, i) => ({ name, empty: empty.means[i], loaded: loaded.means[i] }));
  lines.sort((a, b) => b.loaded - b.empty - (a.loaded - a.empty));
  return { kilograms: LOAD.kilograms, survived: loaded.lasted, lines };
}
