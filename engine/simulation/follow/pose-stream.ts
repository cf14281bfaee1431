import { vec3d } from 'wgpu-matrix';
import { posePoint, restPoses } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { type Clip, clipSeconds, mixPostures, samplePosture } from '../motion/clip.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type Posture, poseFigure, restPosture, rotationAt } from '../skeleton/kinematics.ts';
import { fromRotationVector, multiply, rotate } from '../skeleton/rotations.ts';
import type { Stencil } from './inverse-dynamics.ts';

/** Writes how the host's skeleton stands now, or leaves `out` as it is if that is no pose. */
export type HostPose = (out: Posture) => void;

/** Differences are taken over this many ticks each way. That halves what is faster than 7 Hz, which in a clip is noise. */
const REACH = 4;
/** A clip is read ahead, so it can be smoothed a little more with no delay: to 5 Hz, about as gait laboratories do. */
const CLIP_REACH = 5;
/** A root that goes further than this in a tick has been put somewhere else, and has not run there. Metres. */
const JUMP = 0.5;
/** The host's last move is carried on by at most this much of itself. */
const MOST_FORECAST = 1.5;
const UP = [0, 1, 0];

/** Turns a clip, or a host's poses, into a posture a tick and the poses around it that show how it moves. */
export class PoseStream {
  readonly posture: Posture;
  /** Whether it was put at `posture`, and did not move there from the last. */
  jumped = false;
  readonly stencil: Stencil;
  /** The floor's height, if it is known. */
  floor: number | undefined;
  /** The postures of the last ticks, the newest first, one after another. */
  private readonly history: Float64Array;
  /** The host's last two poses, and their times in ticks. A time of -1 stands for no pose. */
  private readonly older: Posture;
  private readonly newer: Posture;
  private readonly times = Float64Array.of(-1, -1);
  private readonly sample: Posture;
  private readonly turn = new Float64Array(4);
  private readonly shift = new Float64Array(3);

  constructor(private readonly figure: Figure) {
    [this.posture, this.older, this.newer, this.sample] = [0, 1, 2, 3].map(() => restPosture(figure));
    const [before, middle, after] = [0, 1, 2].map(() => restPoses(figure.bones.length));
    this.stencil = { before, middle, after, seconds: REACH * TICK_SECONDS };
    this.history = new Float64Array((2 * REACH + 1) * this.posture.length);
  }

  /** The next `readHost` jumps to its pose. */
  forgetHost(): void {
    this.times.fill(-1);
  }

  /** As if it had always stood so. */
  restart(posture: Posture): void {
    this.posture.set(posture);
    for (let at = 0; at < this.history.length; at += posture.length) this.history.set(posture, at);
  }

  /**
   * Goes on to the clip's posture at `time`, by the clip's own step turned to `heading`. A clip can be read ahead, so the
   * stencil is centred on that time, or as near as the clip's ends allow.
   */
  readClip(clip: Clip, time: number, heading: number, calibrated: boolean): void {
    const { posture, stencil, turn, shift, sample } = this;
    this.jumped = this.times[1] >= 0;
    this.times.fill(-1);
    this.floor = 0;
    fromRotationVector(UP, heading, turn, 0);
    shift.fill(0);
    if (this.figure.bones[0].joint.type === 'free') {
      vec3d.subtract(posture, this.place(clip, time - TICK_SECONDS, sample), shift)[1] = 0;
    } else {
      vec3d.subtract(samplePosture(clip, time, posture), this.place(clip, time, sample), shift);
    }
    this.place(clip, time, posture);

    const length = clipSeconds(clip);
    const h = Math.min((calibrated ? CLIP_REACH : REACH) * TICK_SECONDS, length / 2);
    const isHeld = !clip.loop && time > length + TICK_SECONDS;
    const middle = clip.loop ? time : isHeld ? length + h : clamp(time, h, length - h);
    stencil.seconds = h;
    poseFigure(this.figure, this.place(clip, middle - h, sample), stencil.before);
    poseFigure(this.figure, this.place(clip, middle, sample), stencil.middle);
    poseFigure(this.figure, this.place(clip, middle + h, sample), stencil.after);
  }

  /**
   * Goes on to where the host's skeleton is at the end of a tick. Frames do not end when ticks do, so its poses are
   * placed in time and read between, or just beyond. The stencil can only look back.
   * @param tickEnd In ticks, as is the time of the host's pose, `frameEnd`.
   */
  readHost(host: HostPose, tickEnd: number, frameEnd: number): void {
    const { posture, older, newer, times, history, stencil } = this;
    let jumped = false;
    if (frameEnd > times[1]) {
      older.set(times[1] < 0 ? posture : newer);
      newer.set(older);
      host(newer);
      jumped = times[1] < 0 || vec3d.distance(older, newer) > JUMP * Math.max(frameEnd - times[1], 1);
      if (jumped) older.set(newer);
      times[0] = jumped ? frameEnd - 1 : times[1];
      times[1] = frameEnd;
    }
    const back = (times[1] - tickEnd) / (times[1] - times[0]);
    mixPostures(newer, older, clamp(back, -MOST_FORECAST, 1), posture);
    if (jumped) this.restart(posture);
    history.copyWithin(posture.length, 0).set(posture);
    this.floor = undefined;
    stencil.seconds = REACH * TICK_SECONDS;
    poseFigure(this.figure, posture, stencil.after);
    poseFigure(this.figure, history.subarray(REACH * posture.length), stencil.middle);
    poseFigure(this.figure, history.subarray(2 * REACH * posture.length), stencil.before);
    this.jumped = jumped;
  }

  /** The root's mean velocity over the stencil, m/s. */
  rootVelocity(out: Float64Array): Float64Array {
    const { before, after, seconds } = this.stencil;
    const { centre } = this.figure.bones[0].joint;
    vec3d.subtract(posePoint(after, 0, centre, out), posePoint(before, 0, centre, this.shift), out);
    return vec3d.divScalar(out, 2 * seconds, out);
  }

  /** The arrays that the next tick depends on. */
  carried(): Float64Array[] {
    return [this.posture, this.history, this.older, this.newer, this.times];
  }

  private place(clip: Clip, time: number, out: Posture): Posture {
    samplePosture(clip, time, out);
    multiply(this.turn, 0, out, rotationAt(0), out, rotationAt(0));
    return vec3d.add(rotate(this.turn, 0, out, 0, out), this.shift, out);
  }
}
