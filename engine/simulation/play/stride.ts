import type { Ground } from '../level/ground.ts';
import type { Clip } from '../motion/clip.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Posture } from '../skeleton/kinematics.ts';
import type { Gait } from './gaits.ts';
import type { WalkingLeg } from './legs.ts';
import type { TUNING } from './tuning.ts';

/** What playable characters of one figure share. */
export interface Walker {
  readonly figure: Figure;
  readonly legs: readonly WalkingLeg[];
  /** Its leg's length, over `LEG_LENGTH`. Times and speeds go by the root of this. */
  readonly size: number;
  /** Without a load, kg. */
  readonly mass: number;
  /** Its joints' stiffness, over the figure's own, which suits the default human. */
  readonly stiffening: number;
  /** How it carries its pelvis, trunk and arms. Both cycles begin as the left heel strikes. */
  readonly carriage: {
    readonly walk: Cycle;
    readonly run: Cycle;
    readonly trunk: readonly number[];
    readonly neck: number;
    readonly hands: readonly number[];
  };
  readonly patterns: readonly Pattern[];
}

export interface Cycle {
  readonly clip: Clip;
  /** Its mean posture, which it swings about. */
  readonly middle: Posture;
}

/** How people use one group of a leg's muscles through a cycle of a walk, from that heel's strike. Its peak is 1. */
export interface Pattern {
  readonly channel: keyof typeof TUNING.peaks;
  readonly foot: number;
  readonly lines: readonly number[];
  /** Each line's part of their summed peak force. */
  readonly shares: readonly number[];
  readonly curve: ArrayLike<number>;
}

/** Where a foot stands flat: the ground under its ankle, that ground's normal, and the way that it points. */
const createFootprint = () => ({ place: new Float64Array(3), normal: Float64Array.of(0, 1, 0), yaw: 0 });

const createFoot = () => ({
  planted: true,
  /** Where it stands or last stood, and where it is to land. */
  print: createFootprint(),
  landing: createFootprint(),
  /** How far the landing has been moved along the foot, to keep it off an edge, metres. */
  dodge: 0,
  /** How far the ground rises above the line between the two, metres. */
  obstacle: 0,
  /** Where its ankle should be, and how fast. Only x and z count. */
  ankle: new Float64Array(3),
  velocity: new Float64Array(3),
  /** Its pitch on the ground, or as it left it, and its own phase then. */
  pitch: 0,
  liftPhase: 0,
});

/** All that stepping carries from one tick to the next. */
export const createStride = () => ({
  standing: true,
  /** The left heel strikes at 0, and the right at 0.5. */
  phase: 0,
  /** Cycles a second. */
  rate: 0,
  /** How many times faster than its gait's own that is. */
  haste: 1,
  /** The speed that it aims for now, and that which it has had over the last step, m/s. */
  pace: 0,
  speed: 0,
  /** How much further to the left and forward it has learnt to keep its capture point, metres. */
  trim: new Float64Array(2),
  /** Radians a second. */
  turnRate: 0,
  runs: false,
  /** From 0 for a walk to 1 for a run. */
  run: 0,
  /** The height that its hips go by, which is the ground's unless a leg would not reach, and how fast that rises. */
  level: 0,
  climb: 0,
  /** Steps since it was last asked to go anywhere, and seconds for which it has stood. */
  idleSteps: 0,
  stood: 0,
  /** From where the capture point should be to where it is, in the world, metres. */
  error: new Float64Array(3),
  /** The policy's change to the next step: to the left and forward (m), then to its haste. */
  nudge: new Float64Array(3),
  feet: [createFoot(), createFoot()],
});

export type Footprint = ReturnType<typeof createFootprint>;
export type Foot = ReturnType<typeof createFoot>;
export type Stride = ReturnType<typeof createStride>;

/** A character in one tick of stepping. All but `walker` and `stride` is found anew in each. */
export interface Stepping {
  readonly walker: Walker;
  readonly stride: Stride;
  readonly gait: Gait;
  readonly ground: Ground;
  /** Of the centre of mass, with what it carries. */
  readonly centre: Float64Array;
  readonly velocity: Float64Array;
  readonly acceleration: Float64Array;
  /** For each foot, from 0 in the air to 1 on the ground. */
  readonly touches: Float64Array;
  /** And the pitch that it lacks, radians. */
  readonly lags: Float64Array;
  /** From where the next step would land if all went well, to where it must, to the left and forward, metres. */
  readonly correction: Float64Array;
  /** The way that it faces, what it has yet to turn, and how far its reference's pelvis gives way to its own, radians. */
  heading: number;
  turnLeft: number;
  yielded: number;
  /** All that it carries, over its own mass; and how freely its arms swing, from 1 with empty hands towards 0. */
  burden: number;
  armFreedom: number;
  /** The acceleration of `stride.level`, m/s². */
  lift: number;
}

/** The foot that struck last: 0 for the left. */
export const leadOf = ({ phase }: Stride): number => (phase < 0.5 ? 0 : 1);

/** How far a foot is through its own cycle, which begins as it strikes. */
export const phaseOf = ({ phase }: Stride, foot: number): number => (phase + foot / 2) % 1;

/** Seconds until a foot strikes. */
export const timeLeft = (stride: Stride, foot: number): number => (1 - phaseOf(stride, foot)) / stride.rate;

/** The part of a vector in the world that points left of a heading, and the part that points along it. */
export const leftward = (v: Float64Array, yaw: number): number => v[0] * Math.cos(yaw) - v[2] * Math.sin(yaw);
export const forward = (v: Float64Array, yaw: number): number => v[0] * Math.sin(yaw) + v[2] * Math.cos(yaw);

/** Moves a point over the ground, to the left of a heading and along it. */
export function move(point: Float64Array, yaw: number, left: number, along: number): Float64Array {
  const sine = Math.sin(yaw);
  const cosine = Math.cos(yaw);
  point[0] += left * cosine + along * sine;
  point[2] += along * cosine - left * sine;
  return point;
}

/** The same angle, from −π to π. */
export const wrap = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
