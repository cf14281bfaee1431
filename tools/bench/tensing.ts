import { restPoses } from '../../engine/core/geometry/poses.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { surfaceOf } from '../../engine/simulation/tissue/measure.ts';
import { median, type SolverSetup } from './bench.ts';
import { rmsDistanceMm } from './convergence.ts';
import { play, type Subject, startTissue } from './recordings.ts';

const TENSE = 0.6;
const WATCH_TICKS = 30;
/** It is at rest once it stays within this share of its whole way from where it ends. */
const SETTLED = 0.1;

/** Seconds until the median muscle is at rest, when all are tensed at once in the rest pose. */
export async function timeToRest(setup: SolverSetup, { body }: Pick<Subject, 'body'>): Promise<number> {
  const frameAt = (activation: number) => ({
    poses: restPoses(body.rig.bones.length),
    activations: body.muscles.map(() => activation),
  });
  const tissue = startTissue(setup, body, frameAt(0));
  const shapes = [await tissue.readShape()];
  for (let tick = 0; tick < WATCH_TICKS; tick++) {
    play(tissue, frameAt(TENSE));
    shapes.push(await tissue.readShape());
  }
  tissue.dispose();
  const ticks = body.muscles.map((_, muscle) => {
    const surfaces = shapes.map((shape) => surfaceOf(tissue.packed, muscle, shape));
    const distances = surfaces.map((surface) => rmsDistanceMm([surface], surfaces.slice(-1)));
    return 1 + distances.findLastIndex((mm) => mm > SETTLED * distances[0]);
  });
  return median(ticks) * TICK_SECONDS;
}
