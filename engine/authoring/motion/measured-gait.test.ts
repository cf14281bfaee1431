import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, type TestContext, test } from 'vitest';
import { centreAccelerations, jointDegrees, shippedClip } from '../../../tools/testing/clips.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import { readBvh } from '../../formats/bvh.ts';
import { humanFigure } from '../human/generate.ts';

// The walk and the run against measurements of people. Every curve is one cycle, in 50 steps.

const human = humanFigure();
const STEPS = 50;

/** From a curve that holds both ends of its cycle. */
function resample(curve: number[]): number[] {
  return Array.from({ length: STEPS }, (_, step) => {
    const at = (step / STEPS) * (curve.length - 1);
    const i = Math.floor(at);
    return curve[i] + (at - i) * (curve[i + 1] - curve[i]);
  });
}

const later = (curve: number[], steps: number) => [...curve.slice(steps), ...curve.slice(0, steps)];

/** Without the means, which depend on where each laboratory puts a joint's zero. */
function compare(ours: number[], theirs: number[]) {
  const [a, b] = [ours, theirs].map((curve) => curve.map((x) => x - curve.reduce((sum, y) => sum + y) / STEPS));
  const correlation = a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
  return { correlation, rms: Math.hypot(...a.map((x, i) => x - b[i])) / Math.sqrt(STEPS) };
}

function normativeCurve(context: TestContext, file: string, variable: string): number[] {
  const text = readFileSync(dataFile(context, `gait/${file}.csv`), 'utf8');
  const rows = Papa.parse<Record<string, string>>(text, { header: true }).data;
  return resample(rows.filter((row) => row.variable === variable).map((row) => Number(row.free_mean)));
}

test.for([
  ['Hip Flex/Extension', 'leftUpperLeg', -1],
  ['Knee Flex/Extension', 'leftLowerLeg', 1],
  ['Ankle Dorsi/Plantarflexion', 'leftFoot', -1],
] as const)('the walk follows the normative %s', ([variable, role, sign], context) => {
  const ours = resample(jointDegrees(human, shippedClip(human, 'walk'), role)).map((degrees) => sign * degrees);
  const { correlation, rms } = compare(ours, normativeCurve(context, 'joint_angles', variable));
  expect(correlation).toBeGreaterThan(0.9);
  expect(rms).toBeLessThan(5);
});

test.for([
  ['Vertical', 1],
  ['Anterior/Posterior', 2],
] as const)('the walk needs the normative %s force of both feet', ([variable, axis], context) => {
  const oneFoot = normativeCurve(context, 'ground_reaction', variable);
  const bothFeet = later(oneFoot, STEPS / 2).map((force, i) => force + oneFoot[i]);
  const ours = centreAccelerations(human, shippedClip(human, 'walk')).map((vector) => vector[axis] / 9.81);
  const { correlation, rms } = compare(resample(ours), bothFeet);
  expect(correlation).toBeGreaterThan(0.75);
  expect(rms).toBeLessThan(0.1);
});

test.for([
  { name: 'walk', file: 'walk_cmu_02_01', stride: [134, 265], joints: ['LeftUpLeg', 'LeftLeg'] },
  { name: 'run', file: 'run_cmu_16_36_daz', stride: [79, 169], joints: ['lThigh', 'lShin'] },
])('the $name has the hip and knee of a recorded one', ({ name, file, stride, joints }, context) => {
  const bvh = readBvh(readFileSync(dataFile(context, `motion/${file}.bvh`), 'utf8'), file);
  const columns = bvh.joints.flatMap((joint) => joint.channels.map((channel) => `${joint.name} ${channel}`));
  const rows = bvh.frames.slice(stride[0], stride[1] + 1);
  const recorded = joints.map((joint) => resample(rows.map((row) => row[columns.indexOf(`${joint} Xrotation`)])));
  const ours = ['leftUpperLeg', 'leftLowerLeg'].map((role) =>
    resample(jointDegrees(human, shippedClip(human, name), role)),
  );
  // A recorded stride starts near its heel strike, not at it: line the two up by the knee's peak.
  const [ourPeak, theirPeak] = [ours[1], recorded[1]].map((knee) => knee.indexOf(Math.max(...knee)));
  for (const [k, curve] of ours.entries()) {
    const { correlation, rms } = compare(later(curve, ourPeak), later(recorded[k], theirPeak));
    expect(correlation).toBeGreaterThan(0.9);
    expect(rms).toBeLessThan(10);
  }
});
