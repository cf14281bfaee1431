import type { Runtime, SpawnOptions } from '../../../api/node/index.ts';
import { curveAt, overCycle } from '../../../engine/authoring/emg/envelope.ts';
import { pool } from '../../../engine/authoring/emg/signal.ts';
import { sum } from '../../../engine/core/math.ts';
import { TICKS_PER_SECOND } from '../../../engine/core/time.ts';
import { setRevision } from '../../../engine/simulation/modes.ts';
import { clipSeconds } from '../../../engine/simulation/motion/clip.ts';

export type Side = 'left' | 'right';
const SIDES = ['left', 'right'] as const;
/** A stride of steady walking lasts this many ticks and covers this many metres, which leaves out starts and stops. */
const STRIDE = { shortest: 52, longest: 90, metres: 1 };
/** The way that a walker is going, and a heel strike, are judged over this many ticks each way. */
const WINDOW = 20;

export type Trace = Awaited<ReturnType<typeof traceClip>>;

/** Plays a clip once in follow mode. Each series has a value a tick, the first at the end of the first. */
export async function traceClip(runtime: Runtime, options: SpawnOptions, revision: number) {
  const walker = await runtime.spawn('follow', { ...options, tissue: false });
  const { DesiredTorque, Musculoskeleton, Playback } = runtime.world.components;
  setRevision(runtime.world, walker.entity, revision);
  const { figure, entity } = walker;
  const dofs = DesiredTorque.dofs[entity];
  const length = Math.floor(clipSeconds(Playback.motion[entity].reference) * TICKS_PER_SECOND + 1e-6);
  const ticks = Array.from({ length }, () => {
    runtime.step();
    const [hips, left, right] = ['hips', 'leftFoot', 'rightFoot'].map((bone) => walker.jointPosition(bone));
    const activations = Musculoskeleton.activations[entity].slice();
    return { activations, torques: DesiredTorque.torques[entity].slice(), hips, left, right };
  });
  walker.despawn();

  /** The mean activation of the lines that match, each counting by its peak force. */
  const activity = (pattern: RegExp, side: Side): number[] => {
    const forces = figure.lines.map(({ name, peakForce }) =>
      pattern.test(name) && name.endsWith(`_${side[0]}`) ? peakForce : 0,
    );
    return ticks.map(({ activations }) => sum(activations.map((a, line) => a * forces[line])) / sum(forces));
  };

  const torque = (bone: string, axis: number): number[] => {
    const dof = dofs.findIndex((own) => figure.bones[own.bone].name === bone && own.axis[axis] === 1);
    return ticks.map(({ torques }) => torques[dof]);
  };

  /** From one tick at which the ankle is furthest ahead of the hips to the next. */
  const stridesOf = (side: Side): [number, number][] => {
    const around = <Value>(values: Value[], i: number) => values.slice(Math.max(i - WINDOW, 0), i + WINDOW + 1);
    const leads = ticks.map(({ hips, [side]: ankle }, i) => {
      const near = around(ticks, i);
      const [x, z] = [0, 2].map((k) => near[near.length - 1].hips[k] - near[0].hips[k]);
      return ((ankle[0] - hips[0]) * x + (ankle[2] - hips[2]) * z) / Math.hypot(x, z);
    });
    const strikes = [...leads.keys()].slice(1, -1).filter((i) => leads[i] === Math.max(0, ...around(leads, i)));
    return strikes.slice(1).flatMap((end, i): [number, number][] => {
      const start = strikes[i];
      const metres = Math.hypot(...[0, 2].map((k) => ticks[end].hips[k] - ticks[start].hips[k]));
      const isSteady = end - start > STRIDE.shortest && end - start < STRIDE.longest && metres > STRIDE.metres;
      return isSteady ? [[start, end]] : [];
    });
  };
  const strides = SIDES.flatMap((side) => stridesOf(side).map(([start, end]) => ({ side, start, end })));

  /** Over the gait cycle: the mean of every stride of both legs. */
  const meanCycle = (pattern: RegExp): readonly number[] => {
    const curves = strides.map(({ side, start, end }) => activity(pattern, side).slice(start, end + 1));
    return pool(curves.map((curve) => overCycle((share) => curveAt(curve, share)))).mean;
  };
  return { figure, activity, torque, meanCycle, strides: strides.length };
}
