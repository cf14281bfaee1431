import { readFileSync } from 'node:fs';
import { describe, expect, type TestContext, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { centreAccelerations, jointDegrees, shippedClip } from '../../../tools/testing/clips.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import { largestGap } from '../../../tools/testing/states.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import { readMassFigure } from '../../formats/mass.ts';
import { type Clip, clipSeconds, samplePosture } from '../../simulation/motion/clip.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { centreOfMass, floorClearance, poseFigure, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { boxCorners } from '../../simulation/skeleton/leg.ts';
import { along, rotationVector } from '../../simulation/skeleton/rotations.ts';
import { humanFigure } from '../human/generate.ts';
import { prepareMotion } from './prepare.ts';

const human = humanFigure();
const FIGURES: Record<string, (context: TestContext) => Figure> = {
  'the built-in human': () => human,
  'a small human with short legs': () => humanFigure({ height: 1.4, legLength: 0.85, armLength: 1.15 }),
  'a tall human with long legs': () => humanFigure({ height: 2.1, legLength: 1.15, armLength: 0.85 }),
  'the MASS figure': (context) => {
    const read = (file: string) => ({ text: readFileSync(dataFile(context, `mass/${file}`), 'utf8'), file });
    return readMassFigure(read('human.xml'), read('muscle284.xml'));
  },
};

/** The phases between which the left and the right foot bear weight. */
const STANCES: Record<string, number[][]> = {
  walk: [
    [0.01, 0.61],
    [0.51, 1.11],
  ],
  run: [
    [0.015, 0.42],
    [0.515, 0.92],
  ],
  'fast-run': [
    [0.015, 0.31],
    [0.515, 0.81],
  ],
  kick: [
    [0, 1],
    [0.76, 1.23],
  ],
  squat: [
    [0, 1],
    [0, 1],
  ],
};

/** Where the corners of one foot and its toes are, a frame of `clip` at a time, from phase `from` to `to`. */
function footCorners(figure: Figure, clip: Clip, side: number, [from, to]: number[]): Float64Array[][] {
  const foot = findBone(figure, side === 0 ? 'leftFoot' : 'rightFoot', '');
  const steps = clip.frames.length - 1;
  const first = Math.ceil(from * steps);
  return Array.from({ length: Math.floor(to * steps) - first + 1 }, (_, i) => {
    const poses = poseFigure(figure, samplePosture(clip, (first + i) * clip.frameTime));
    return figure.bones.flatMap(({ parent, box }, bone) =>
      bone === foot || parent === foot ? boxCorners(box).map((corner) => posePoint(poses, bone, corner, corner)) : [],
    );
  });
}

const lowest = (corners: Float64Array[]) => Math.min(...corners.map(([, y]) => y));

/** The distance that the foot's stillest corner on the floor goes, summed over the frames. */
function slide(frames: Float64Array[][]): number {
  return frames.slice(1).reduce((sum, corners, i) => {
    const moves = corners.flatMap(([x, y, z], k) =>
      y < 2e-3 ? Math.hypot(x - frames[i][k][0], z - frames[i][k][2]) : [],
    );
    return sum + Math.min(...moves);
  }, 0);
}

function expectWithinLimits(figure: Figure, clip: Clip): void {
  const turn = new Float64Array(3);
  for (const [bone, { joint, name }] of figure.bones.entries()) {
    if (joint.type !== 'ball' && joint.type !== 'hinge') continue;
    const angles = clip.frames.map((frame) => {
      rotationVector(frame, rotationAt(bone), turn, 0);
      return joint.type === 'hinge' ? along(joint.axis, turn, 0) : vec3d.length(turn);
    });
    const [least, most] = joint.type === 'hinge' ? joint.range : [0, joint.maxAngle];
    expect(Math.min(...angles), name).toBeGreaterThanOrEqual(least - 1e-9);
    expect(Math.max(...angles), name).toBeLessThanOrEqual(most + 1e-9);
  }
}

/** The largest change of velocity at each frame, in the posture's own numbers; the first is at the seam. */
function kinks(clip: Clip): number[] {
  return clip.frames.slice(1).map((_, step) => {
    const [before, now, after] = [-1, 0, 1].map((k) => samplePosture(clip, (step + k) * clip.frameTime));
    return largestGap(
      now.map((x) => 2 * x),
      before.map((x, k) => x + after[k]),
    );
  });
}

describe.for(Object.keys(FIGURES))('on %s', (who) => {
  test.for(['walk', 'run', 'fast-run', 'kick', 'squat', 'swim'])(
    '%s loops within the limits, on planted feet',
    (name, context) => {
      const figure = FIGURES[who](context);
      const clip = shippedClip(figure, name);
      expect(largestGap(clip.frames[0].with(2, 0), clip.frames[clip.frames.length - 1].with(2, 0))).toBeLessThan(1e-12);
      const [seam, ...others] = kinks(clip);
      expect(seam).toBeLessThanOrEqual(1.05 * Math.max(...others));
      expect(Math.max(...others)).toBeLessThan(0.03);
      expectWithinLimits(figure, clip);
      expect(Math.min(...clip.frames.map((frame) => floorClearance(figure, frame)))).toBeGreaterThan(-1e-9);
      for (const [side, stance] of (STANCES[name] ?? []).entries()) {
        const frames = footCorners(figure, clip, side, stance);
        expect(Math.max(...frames.map(lowest))).toBeLessThan(1e-9);
        expect(slide(frames)).toBeLessThan(1e-9);
      }
    },
  );
});

test.for([
  ['walk', 0, [0.66, 0.94]],
  // It leaves the floor at 0.42, and is 9 mm clear at 0.50.
  ['run', 0, [0.51, 0.95]],
  ['fast-run', 0, [0.37, 0.95]],
  ['kick', 1, [0.29, 0.7]],
] as const)('in the %s, the swinging foot clears the floor by a centimetre', ([name, side, swing]) => {
  const frames = footCorners(human, shippedClip(human, name), side, [...swing]);
  expect(Math.min(...frames.map(lowest))).toBeGreaterThan(0.01);
});

test('a step lands on the heel and leaves from bent toes', () => {
  const walk = shippedClip(human, 'walk');
  const [[landing], [leaving]] = [0.01, 0.55].map((phase) => footCorners(human, walk, 0, [phase, phase + 0.01]));
  const touching = (corners: Float64Array[]) => [...corners.keys()].filter((k) => corners[k][1] < 1e-3);
  expect(touching(landing)).toEqual([0, 1]);
  expect(Math.min(...touching(leaving))).toBeGreaterThanOrEqual(8);
  expect(Math.min(...jointDegrees(human, walk, 'leftToes'))).toBeLessThan(-45);
});

test.for(['kick', 'squat'])('in the %s, the centre of mass stays well over the feet that are down', (name) => {
  const clip = shippedClip(human, name);
  const feet = [0, 1].map((side) => footCorners(human, clip, side, [0, 1]));
  for (const [i, frame] of clip.frames.entries()) {
    const centre = centreOfMass(human, poseFigure(human, frame), new Float64Array(3));
    const support = feet.flatMap((foot) => foot[i].filter(([, y]) => y < 1e-9));
    for (let heading = 0; heading < 2 * Math.PI; heading += 0.1) {
      const beyond = support.map(
        ([x, , z]) => (x - centre[0]) * Math.cos(heading) + (z - centre[2]) * Math.sin(heading),
      );
      expect(Math.max(...beyond)).toBeGreaterThan(0.015);
    }
  }
});

test.for([
  ['run', 2, 0.12],
  ['fast-run', 3.2, 0.3],
] as const)(
  'in the %s, the runner falls freely between steps, and never needs more grip than a floor gives',
  ([name, speed, aloft]) => {
    const run = shippedClip(human, name);
    expect((run.frames[run.frames.length - 1][2] - run.frames[0][2]) / clipSeconds(run)).toBeCloseTo(speed, 1);
    const accelerations = centreAccelerations(human, run);
    const flight = accelerations.filter((_, i) => floorClearance(human, run.frames[i]) > 1e-3);
    expect(flight.length / accelerations.length).toBeGreaterThan(aloft);
    for (const acceleration of flight) expect(vec3d.distance(acceleration, [0, -9.81, 0])).toBeLessThan(1e-3);
    for (const [x, y, z] of accelerations) expect(Math.hypot(x, z)).toBeLessThan(0.4 * (y + 9.81) + 1e-3);
  },
);

test.for(['walk', 'run', 'kick', 'squat', 'swim'])('preparing the %s leaves it where it is', (name) => {
  const clip = shippedClip(human, name);
  const { reference, symmetric } = prepareMotion(human, clip);
  expect([reference.loop, symmetric]).toEqual([true, name === 'walk' || name === 'run']);
  for (const [i, frame] of clip.frames.entries()) expect(largestGap(frame, reference.frames[i])).toBeLessThan(1e-9);
});

test('the swimmer lies face down and goes head first', () => {
  const { frames } = shippedClip(human, 'swim');
  for (const frame of frames) {
    const [front, up] = [vec3d.create(0, 0, 1), vec3d.create(0, 1, 0)].map((v) =>
      vec3d.transformQuat(v, frame.subarray(3)),
    );
    expect(Math.min(-front[1], up[2])).toBeGreaterThan(0.95);
  }
  expect(frames[frames.length - 1][2]).toBeGreaterThan(frames[0][2] + 0.4);
});
