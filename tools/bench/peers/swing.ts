import { mat3d, vec3d } from 'wgpu-matrix';
import { TICK_SECONDS } from '../../../engine/core/time.ts';

/** Hertz: the frequencies that are tried, each this many times the last. */
const [SLOWEST, FASTEST, STEP] = [1, 15, 1.002];

/** Of the sine that best fits a reading a tick: its frequency, and its amplitude over the last period, when most is lost. */
export function measureSwing(readings: readonly number[]): { hertz: number; amplitude: number } {
  let best = { hertz: SLOWEST, miss: Infinity };
  for (let hertz = SLOWEST; hertz < FASTEST; hertz *= STEP) {
    const { miss } = fitSine(readings, hertz);
    if (miss < best.miss) best = { hertz, miss };
  }
  const lastPeriod = readings.slice(-Math.round(1 / (best.hertz * TICK_SECONDS)));
  return { hertz: best.hertz, amplitude: fitSine(lastPeriod, best.hertz).amplitude };
}

function fitSine(readings: readonly number[], hertz: number): { amplitude: number; miss: number } {
  const basis = readings.map((_, tick) => {
    const phase = 2 * Math.PI * hertz * tick * TICK_SECONDS;
    return vec3d.create(1, Math.cos(phase), Math.sin(phase));
  });
  const gram = mat3d.create();
  const moments = vec3d.create();
  for (const [tick, terms] of basis.entries()) {
    vec3d.addScaled(moments, terms, readings[tick], moments);
    for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) gram[4 * i + j] += terms[i] * terms[j];
  }
  const shares = vec3d.transformMat3(moments, mat3d.inverse(gram));
  return {
    amplitude: Math.hypot(shares[1], shares[2]),
    miss: Math.hypot(...basis.map((terms, tick) => vec3d.dot(terms, shares) - readings[tick])),
  };
}
