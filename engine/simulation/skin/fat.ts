import * as L from '../../../shaders/skin-layout.ts';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import type { Figure } from '../skeleton/figure.ts';
import { rotate } from '../skeleton/rotations.ts';
import { flush } from './kernels.ts';
import type { Shell } from './shell.ts';

/** Hz at which lean, relaxed flesh rings, and the metres of fat that double its mass: 30 mm bring it down to 6 Hz. */
const [LEAN_HERTZ, DOUBLING_FAT] = [10, 0.017];
const DAMPING_RATIO = 0.24;
/** Full effort beneath multiplies the frequency, and the damping ratio, by 1 plus these. */
const [TENSE_STIFFENING, TENSE_DAMPING] = [0.4, 0.6];
/** Metres a tick, each tick. A game's character can stop dead, and a person's stops at about 5 g. */
const MOST_KICK = 50 * TICK_SECONDS ** 2;
/** Metres that a sway eases towards. */
const MOST_SWAY = 0.045;
/** Metres in a tick beyond which a pad has been put somewhere else. */
const JUMP = 0.5;
const SUBSTEPS = 3;

/** One skin's soft tissue, as masses on damped springs that the bones shake. It looks on, and never acts on them. */
export class Fat {
  private readonly bones: Uint8Array;
  /** Three numbers a pad. First where it is in the T-pose; then its place, and last step, in the world. */
  private readonly rest: Float64Array;
  private readonly places: Float64Array;
  private readonly steps: Float64Array;
  /** In its bone's axes: metres now and a tick ago, and metres a tick. */
  private readonly sways: Float64Array;
  private readonly lastSways: Float64Array;
  private readonly speeds: Float64Array;
  /** Radians a tick, when relaxed. */
  private readonly rates: Float64Array;
  private readonly vector = new Float64Array(3);
  private readonly bytes: Uint8Array;
  private readonly floats: Float32Array;
  /** Ticks since it was last put down. It takes three places to know an acceleration. */
  private age = 0;

  /** @param thickness Metres of fat on the trunk. */
  constructor(
    private readonly shell: Shell,
    figure: Figure,
    thickness: number,
  ) {
    const { pads, records } = shell;
    this.bytes = new Uint8Array(records.buffer, records.byteOffset, records.byteLength);
    this.floats = new Float32Array(records.buffer, records.byteOffset, records.length);
    this.bones = Uint8Array.from(pads, (pad) => figure.bones.findIndex(({ role }) => role === pad.bone));
    this.rest = Float64Array.from(
      pads.flatMap(({ offset }, pad) => offset.map((x, axis) => x + figure.bones[this.bones[pad]].joint.centre[axis])),
    );
    [this.places, this.steps, this.sways, this.lastSways, this.speeds] = [0, 1, 2, 3, 4].map(() =>
      this.rest.map(() => 0),
    );
    this.rates = Float64Array.from(pads, ({ vertex }) => {
      const fat = thickness * this.floats[4 * (L.SHELL_STRIDE * vertex + L.SHELL_TAPS) + 2];
      return (2 * Math.PI * LEAN_HERTZ * TICK_SECONDS) / Math.sqrt(1 + fat / DOUBLING_FAT);
    });
  }

  /** Brings it to rest, wherever its bones are next. */
  reset(): void {
    this.age = 0;
    for (const state of [this.sways, this.lastSways, this.speeds]) state.fill(0);
  }

  /**
   * @param poses The figure's, at the end of a tick.
   * @param efforts For each of the shell's muscles.
   */
  step(poses: Poses, efforts: Float32Array): void {
    const { bones, rest, places, steps, sways, speeds, vector } = this;
    this.lastSways.set(sways);
    for (let pad = 0, at = 0; pad < bones.length; pad++, at += 3) {
      for (let k = 0; k < 3; k++) vector[k] = rest[at + k];
      posePoint(poses, bones[pad], vector, vector);
      let leap = 0;
      let kick = 0;
      for (let k = 0; k < 3; k++) {
        const step = vector[k] - places[at + k];
        places[at + k] = vector[k];
        vector[k] = steps[at + k] - step;
        steps[at + k] = step;
        leap += step * step;
        kick += vector[k] * vector[k];
      }
      if (!(leap < JUMP * JUMP)) this.reset();
      if (this.age < 2) continue;
      rotate(poses, POSE_STRIDE * bones[pad] + 3, vector, 0, vector, -1);
      const share = kick > MOST_KICK ** 2 ? MOST_KICK / Math.sqrt(kick) : 1;
      const effort = this.effortUnder(pad, efforts);
      const rate = this.rates[pad] * (1 + TENSE_STIFFENING * effort);
      const drag = 1 / (1 + (2 * DAMPING_RATIO * (1 + TENSE_DAMPING * effort) * rate) / SUBSTEPS);
      for (let i = at; i < at + 3; i++) {
        for (let substep = 0; substep < SUBSTEPS; substep++) {
          speeds[i] = drag * (speeds[i] + (share * vector[i - at] - rate * rate * sways[i]) / SUBSTEPS);
          sways[i] += speeds[i] / SUBSTEPS;
        }
      }
    }
    this.age++;
  }

  /**
   * Writes a quad for each pad: its sway between the last two ticks, times `factor`.
   * @param bindPoses The figure's, in the pose whose axes are wanted.
   */
  write(blend: number, factor: number, bindPoses: Poses, out: Float32Array): void {
    const { bones, sways, lastSways, vector } = this;
    for (let pad = 0; pad < bones.length; pad++) {
      let squared = 0;
      for (let k = 0; k < 3; k++) {
        vector[k] = blend * sways[3 * pad + k] + (1 - blend) * lastSways[3 * pad + k];
        squared += vector[k] * vector[k];
      }
      rotate(bindPoses, POSE_STRIDE * bones[pad] + 3, vector, 0, vector);
      const scale = factor / Math.sqrt(1 + squared / MOST_SWAY ** 2);
      for (let k = 0; k < 3; k++) out[4 * pad + k] = flush(scale * vector[k]);
    }
  }

  private effortUnder(pad: number, efforts: Float32Array): number {
    const at = L.SHELL_STRIDE * this.shell.pads[pad].vertex;
    let effort = 0;
    for (let i = 0; i < 4; i++) {
      effort += this.floats[4 * (at + L.SHELL_MUSCLE_SHARES) + i] * efforts[this.bytes[16 * (at + L.SHELL_TAPS) + i]];
    }
    return effort;
  }
}
