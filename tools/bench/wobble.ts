import { POSE_STRIDE, restPoses } from '../../engine/core/geometry/poses.ts';
import { placePoints } from '../../engine/core/geometry/tets.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { verticesOf } from '../../engine/simulation/tissue/measure.ts';
import type { SolverSetup } from './bench.ts';
import { rmsDistanceMm } from './convergence.ts';
import { type Frame, held, play, type Subject, startTissue } from './recordings.ts';

/** m/s downwards: about what a shank loses at heel strike in a brisk walk. */
const IMPACT_SPEED = 0.6;
const FALL_TICKS = 30;
const WATCH_TICKS = 45;
/** It has settled once it stays within this share of its peak. */
const SETTLED = 0.1;

export interface Wobble {
  readonly muscle: string;
  readonly activation: number;
  /** The rms distance of its surface from where it comes to rest, tick by tick from the impact. */
  readonly curveMm: readonly number[];
  readonly peakMm: number;
  readonly settleSeconds: number;
}

/** Lowers the standing body steadily and stops it dead, with the named muscles at `activation` and the rest relaxed. */
export async function measureWobble(
  setup: SolverSetup,
  { body }: Subject,
  names: RegExp,
  activation: number,
): Promise<Wobble[]> {
  const watched = [...body.muscles.keys()].filter((muscle) => names.test(body.muscles[muscle].name));
  const activations = body.muscles.map((_, muscle) => (watched.includes(muscle) ? activation : 0));
  const fall = Array.from({ length: FALL_TICKS + 1 }, (_, tick): Frame => {
    const height = IMPACT_SPEED * (FALL_TICKS - tick) * TICK_SECONDS;
    return {
      poses: restPoses(body.rig.bones.length).map((value, i) => (i % POSE_STRIDE === 1 ? height : value)),
      activations,
    };
  });
  const tissue = startTissue(setup, body, fall[0]);
  for (const frame of fall) play(tissue, frame);
  const offsets: Float32Array[] = [];
  for (const frame of held(fall[FALL_TICKS], WATCH_TICKS)) {
    play(tissue, frame);
    offsets.push((await tissue.readShape()).offsets);
  }
  tissue.dispose();

  return watched.map((muscle) => {
    const { name, surface, lattice } = body.muscles[muscle];
    const shapes = offsets.map((pooled) =>
      placePoints(surface, lattice.tets, verticesOf(tissue.packed, muscle, pooled)),
    );
    const curveMm = shapes.map((shape) => rmsDistanceMm([shape], shapes.slice(-1)));
    const peakMm = Math.max(...curveMm);
    const settleSeconds = (1 + curveMm.findLastIndex((mm) => mm > SETTLED * peakMm)) * TICK_SECONDS;
    return { muscle: name, activation, curveMm, peakMm, settleSeconds };
  });
}
