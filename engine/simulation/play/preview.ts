import { vec3d } from 'wgpu-matrix';
import { clamp, GRAVITY } from '../../core/math.ts';
import { loadAt, pressureAt } from './gaits.ts';
import { alongSole } from './legs.ts';
import { leadOf, move, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

// A body on its feet is an inverted pendulum, c″ = n g (c − p) / h, for a load of n body weights at the point p. Its
// capture point, c + c′ / ω, runs away from p, and stays near only if it is the mean of all the p to come, with weights that
// fall off in time (Kajita et al. 2003, Englsberger et al. 2015). Loads that vary make that hold for a run too.

/** The trailing foot's, the leading foot's, and four to come. */
const STEPS = 6;
const SAMPLES = 10;
/** A foot points this far out, radians. */
const TOE_OUT = 0.09;

/** The steps as they would fall if all went well, and the capture point that leads to them. */
export const preview = {
  steps: Array.from({ length: STEPS }, () => ({ place: new Float64Array(3), yaw: 0, weight: 0, pressure: 0 })),
  capturePoint: new Float64Array(3),
  /** ω, a second. */
  frequency: 0,
  /** The weight of the steps to come, from 0 to 1. */
  future: 0,
};

export function previewSteps(stepping: Stepping): typeof preview {
  const { walker, stride, gait } = stepping;
  const { steps, capturePoint } = preview;
  laySteps(stepping);
  weighSteps(stepping);
  capturePoint.fill(0);
  for (let i = 0; i < STEPS; i++) {
    const { place, yaw, weight, pressure } = steps[i];
    move(vec3d.addScaled(capturePoint, place, weight, capturePoint), yaw, 0, pressure);
    if (i < 2) continue;
    // What a body loses as it lands is made up for beforehand, as if the foot bore that much further on.
    const inward = walker.legs[(leadOf(stride) + 1 + i) % 2].side * gait.sideDrag;
    move(capturePoint, yaw, weight * (stride.trim[0] - inward), weight * (stride.trim[1] + walker.size * gait.drag));
  }
  preview.future = 1 - steps[0].weight - steps[1].weight;
  return preview;
}

export const pendulumHeight = ({ centre, stride }: Stepping): number => Math.max(centre[1] - stride.level, 0.3);

function laySteps({ walker, stride, gait, heading, turnLeft }: Stepping): void {
  const { steps } = preview;
  const lead = leadOf(stride);
  const stepSeconds = 0.5 / stride.rate;
  const done = 2 * stride.phase - lead;
  const headingAt = (step: number) =>
    heading + clamp(stride.turnRate * (step - done) * stepSeconds, -Math.abs(turnLeft), Math.abs(turnLeft));
  for (let i = 0; i < STEPS; i++) {
    const foot = (lead + 1 + i) % 2;
    if (i < 2) {
      steps[i].place.set(stride.feet[foot].print.place);
      steps[i].yaw = stride.feet[foot].print.yaw;
      continue;
    }
    const { side } = walker.legs[foot];
    const middle = headingAt(i - 1 + gait.duty);
    const between = headingAt(i - 1.5 + gait.duty);
    // The inner foot leads a turn and the outer lags, since hips turn out further than in.
    steps[i].yaw = middle + side * (TOE_OUT + 2 * TUNING.turn.splay * Math.abs(middle - between));
    const across = side * walker.size * gait.width;
    const along = stride.pace * stepSeconds + (i === 2 ? stride.feet[foot].dodge : 0);
    move(vec3d.copy(steps[i - 1].place, steps[i].place), between, across, along);
  }
}

/** Goes back in time from the last step's strike, in units of a step. */
function weighSteps(stepping: Stepping): void {
  const { walker, stride, gait } = stepping;
  const { steps } = preview;
  const stepSeconds = 0.5 / stride.rate;
  const now = 2 * stride.phase - leadOf(stride);
  const stiffness = GRAVITY / pendulumHeight(stepping);
  let frequency = Math.sqrt(stiffness);
  for (const step of steps) step.weight = step.pressure = 0;
  steps[STEPS - 1].weight = 1;
  steps[STEPS - 1].pressure = stride.pace * (1 / frequency - gait.duty * stepSeconds);
  for (let sample = (STEPS - 2) * SAMPLES; sample > now * SAMPLES; sample--) {
    const span = Math.min(sample - now * SAMPLES, 1) / SAMPLES;
    const time = sample / SAMPLES - span / 2;
    const lead = Math.floor(time) + 1;
    const leading = (time - lead + 1) / (2 * gait.duty);
    const trailing = leading + 0.5 / gait.duty;
    const leadLoad = loadAt(gait, leading);
    const load = leadLoad + loadAt(gait, trailing);
    const seconds = span * stepSeconds;
    const change = (seconds * (load * stiffness - frequency * frequency)) / (1 + seconds * frequency);
    const kept = Math.exp((-seconds * load * stiffness) / (frequency + change / 2));
    frequency += change;
    if (load === 0) continue;
    for (let i = lead - 1; i < STEPS; i++) {
      const gain = i > lead ? 0 : ((1 - kept) * (i === lead ? leadLoad : load - leadLoad)) / load;
      const pressure = gain && alongSole(walker.legs[0], pressureAt(gait, i === lead ? leading : trailing));
      steps[i].weight = kept * steps[i].weight + gain;
      steps[i].pressure = kept * steps[i].pressure + gain * pressure;
    }
  }
  preview.frequency = frequency;
}
