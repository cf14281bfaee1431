import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, type TestContext, test } from 'vitest';
import { clipFromBvh } from '../../../tools/testing/clips.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import { readBvh } from '../../formats/bvh.ts';
import { readJson } from '../../formats/json.ts';
import { Lines } from '../../simulation/lines/lines.ts';
import { type Clip, samplePosture } from '../../simulation/motion/clip.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import { poseFigure, restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { fromEuler } from '../motion/euler.ts';
import { clipFromKeys, keyedClipSchema } from '../motion/keyed-clip.ts';
import { prepareMotion } from '../motion/prepare.ts';
import { humanFigure } from './generate.ts';

const figure = humanFigure();
const lines = new Lines(figure);
const { dofs, firstEntry, entryDof } = lines.routes;
const everyLine = [...figure.lines.keys()];

/** A joint of the right side, and the turn that counts as positive. */
type Movement = readonly [bone: string, axis: 'X' | 'Y' | 'Z', sense: 1 | -1];

const HIP_FLEXION: Movement = ['rightUpperLeg', 'X', -1];
const HIP_ADDUCTION: Movement = ['rightUpperLeg', 'Z', 1];
const KNEE_EXTENSION: Movement = ['rightLowerLeg', 'X', -1];
const DORSIFLEXION: Movement = ['rightFoot', 'X', -1];
const SHOULDER_ADDUCTION: Movement = ['rightUpperArm', 'Z', 1];
const ELBOW_FLEXION: Movement = ['rightLowerArm', 'Y', 1];
const WRIST_FLEXION: Movement = ['rightHand', 'Z', 1];
const NECK_FLEXION: Movement = ['neck', 'X', 1];

const boneOf = (name: string) => findBone(figure, name, 'test');

/** Stands with hanging arms, but for one joint. */
function bend([bone, axis, sense]: Movement, degrees: number): void {
  const posture = restPosture(figure);
  posture.set(fromEuler('Z', [-82]), rotationAt(boneOf('leftUpperArm')));
  posture.set(fromEuler('Z', [82]), rotationAt(boneOf('rightUpperArm')));
  posture.set(fromEuler(axis, [sense * degrees]), rotationAt(boneOf(bone)));
  lines.update(poseFigure(figure, posture));
}

function momentArm(line: number, [name, axis, sense]: Movement): number {
  let arm = 0;
  for (let entry = firstEntry[line]; entry < firstEntry[line + 1]; entry++) {
    const dof = dofs[entryDof[entry]];
    if (dof.bone === boneOf(name)) arm += sense * lines.momentArms[entry] * dof.axis['XYZ'.indexOf(axis)];
  }
  return arm;
}

const sweep = (from: number, to: number, step = 10) =>
  Array.from({ length: (to - from) / step + 1 }, (_, i) => from + step * i);

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

test('has at least 50 actuated degrees of freedom and 284 lines, with Latin names and their own forces', () => {
  expect(dofs.length).toBeGreaterThanOrEqual(50);
  const names = new Set(figure.lines.map(({ name }) => name));
  expect(names.size).toBe(figure.lines.length);
  expect(names.size).toBeGreaterThanOrEqual(284);
  expect(names).toContain('vastus_lateralis_2_r');
  for (const name of names) expect(name).toMatch(/^[a-z_]+(_\d)?_[lr]$/);
  expect(new Set(figure.lines.map(({ peakForce }) => peakForce)).size).toBeGreaterThan(90);
});

test('drives every degree of freedom both ways without disturbing the others', () => {
  bend(HIP_FLEXION, 0);
  for (const [dof, { bone, axis }] of dofs.entries()) {
    const { name } = figure.bones[bone];
    const torque = /Hand|Toe/.test(name) ? 1 : /Leg|spine|chest/.test(name) ? 15 : 4;
    for (const sense of [1, -1]) expect(shortfall(dof, sense * torque), `${name} ${axis} ${sense}`).toBeLessThan(0.05);
  }
});

/** The share of a torque on one dof alone that activations in 0 to 1 cannot give, by coordinate descent. */
function shortfall(dof: number, torque: number): number {
  const activations = new Float64Array(everyLine.length);
  const residual = new Float64Array(dofs.length);
  residual[dof] = -torque;
  for (let round = 0; round < 1000; round++) {
    for (const line of everyLine) {
      let [slope, curvature] = [0, 1e-12];
      for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) {
        slope += lines.activeTorques[e] * residual[entryDof[e]];
        curvature += lines.activeTorques[e] ** 2;
      }
      const change = Math.min(1, Math.max(0, activations[line] - slope / curvature)) - activations[line];
      activations[line] += change;
      for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++)
        residual[entryDof[e]] += change * lines.activeTorques[e];
    }
  }
  residual.fill(0)[dof] = -torque;
  for (const [line, activation] of activations.entries()) {
    for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++)
      residual[entryDof[e]] += lines.activeTorques[e] * activation;
  }
  return Math.hypot(...residual) / Math.abs(torque);
}

// Hip, knee and dorsiflexion: Anderson, Madigan and Nussbaum 2007, young men, per weight × height. Plantarflexion:
// Sale et al. 1982. Arm: Holzbaur et al. 2007, all subjects, at their angles. Neck: Vasavada, Li and Delp 2001, men.
const WEIGHT_BY_HEIGHT = 68 * 9.81 * 1.72;
test.for([
  ['hip', HIP_FLEXION, sweep(-10, 90), 0.113 * WEIGHT_BY_HEIGHT, 0.161 * WEIGHT_BY_HEIGHT],
  ['knee', KNEE_EXTENSION, sweep(-100, 0), 0.163 * WEIGHT_BY_HEIGHT, 0.087 * WEIGHT_BY_HEIGHT],
  ['ankle', DORSIFLEXION, sweep(-30, 20), 0.033 * WEIGHT_BY_HEIGHT, 170],
  ['shoulder', SHOULDER_ADDUCTION, [30], 67.9, 54.7],
  ['elbow', ELBOW_FLEXION, [90], 55.7, 42.8],
  ['wrist', WRIST_FLEXION, [0], 18, 10.2],
  ['neck', NECK_FLEXION, [0], 30, 52],
] as const)('the %s is within 30 % of its published strength both ways', ([, movement, angles, ...published]) => {
  for (const [i, sense] of [1, -1].entries()) {
    const strengths = angles.map((angle) => {
      bend(movement, angle);
      return sum(everyLine.map((line) => Math.max(0, sense * momentArm(line, movement)) * lines.activeForces[line]));
    });
    expect.soft(Math.abs(Math.max(...strengths) / published[i] - 1), `sense ${sense}`).toBeLessThan(0.3);
  }
});

function readTable<Row>(context: TestContext, file: string): Row[] {
  const text = readFileSync(dataFile(context, `models/${file}.csv`), 'utf8');
  return Papa.parse<Row>(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
}

const HAMSTRINGS = { semimembranosus: 'semimem', semitendinosus: 'semiten', biceps_femoris_long_head: 'bifemlh' };
const GASTROCNEMIUS = { gastrocnemius_medial_head: 'med_gas', gastrocnemius_lateral_head: 'lat_gas' };
const HIP_MOVERS = {
  gluteus_maximus: 'glut_max',
  iliacus: 'iliacus',
  psoas_major: 'psoas',
  rectus_femoris: 'rect_fem',
};
const ABDUCTORS = { gluteus_medius: 'glut_med', gluteus_minimus: 'glut_min' };
const ADDUCTORS = { adductor_longus: 'add_long', adductor_brevis: 'add_brev', adductor_magnus: 'add_mag' };
const VASTI = { vastus_lateralis: 'vas_lat', vastus_medialis: 'vas_med', vastus_intermedius: 'vas_int' };
const THIGH = { ...VASTI, ...HAMSTRINGS, rectus_femoris: 'rect_fem', biceps_femoris_short_head: 'bifemsh' };
const FLEXORS = { biceps_brachii_long: 'BIClong', biceps_brachii_short: 'BICshort', brachialis: 'BRA' };
const TRICEPS = {
  triceps_brachii_long: 'TRIlong',
  triceps_brachii_lateral: 'TRIlat',
  triceps_brachii_medial: 'TRImed',
};

describe.for([
  ['hip_flexion_r', 'gait2392', HIP_FLEXION, sweep(-20, 90), { ...HIP_MOVERS, ...HAMSTRINGS }],
  ['hip_adduction_r', 'gait2392', HIP_ADDUCTION, sweep(-30, 10), { ...ABDUCTORS, ...ADDUCTORS }],
  ['knee_angle_r', 'gait2392', KNEE_EXTENSION, sweep(-110, 0), { ...THIGH, ...GASTROCNEMIUS }],
  [
    'ankle_angle_r',
    'gait2392',
    DORSIFLEXION,
    sweep(-30, 20),
    { ...GASTROCNEMIUS, soleus: 'soleus', tibialis_anterior: 'tib_ant' },
  ],
  ['r_elbow_flex', 'arm26', ELBOW_FLEXION, sweep(0, 120), { ...FLEXORS, ...TRICEPS }],
] as const)('%s', ([coordinate, model, movement, angles, muscles]) => {
  test("has OpenSim's moment arms within 25 % or 8 mm, a muscle's lines weighted by force", (context) => {
    const forces = readTable<{ muscle: string; max_isometric_force_N: number }>(context, `${model}_muscles`);
    const forceOf = new Map(forces.map((row) => [row.muscle, row.max_isometric_force_N]));
    type Row = { coordinate: string; muscle: string; angle_deg: number; moment_arm_m: number };
    const table = readTable<Row>(context, `${model}_moment_arms`).filter((row) => row.coordinate === coordinate);
    const mean = (parts: number[][]) =>
      sum(parts.map(([force, arm]) => force * arm)) / sum(parts.map(([force]) => force));
    for (const angle of angles) {
      bend(movement, angle);
      for (const [ours, theirs] of Object.entries<string>(muscles)) {
        const own = everyLine.filter((line) => new RegExp(`^${ours}.*_r$`).test(figure.lines[line].name));
        const rows = table.filter((row) => row.angle_deg === angle && row.muscle.startsWith(theirs));
        const arm = mean(own.map((line) => [figure.lines[line].peakForce, momentArm(line, movement)]));
        const reference = mean(rows.map((row) => [forceOf.get(row.muscle) as number, row.moment_arm_m]));
        expect
          .soft(Math.abs(arm - reference), `${ours} at ${angle}°`)
          .toBeLessThan(Math.max(0.008, 0.25 * Math.abs(reference)));
      }
    }
  });

  test('has no moment arm that jumps', () => {
    let before: number[] | undefined;
    for (const angle of sweep(angles[0], angles[angles.length - 1], 1)) {
      bend(movement, angle);
      const arms = everyLine.map((line) => momentArm(line, movement));
      const steps = arms.map((arm, line) => Math.abs(arm - (before ?? arms)[line]));
      const worst = Math.max(...steps);
      expect(worst, `${figure.lines[steps.indexOf(worst)].name} at ${angle}°`).toBeLessThan(0.004);
      before = arms;
    }
  });
});

/** The lines whose fibres leave 0.6 to 1.4 of their optimal length at some time in a stride. */
function strained(clip: Clip): string[] {
  const { reference } = prepareMotion(figure, clip);
  return sweep(0, 66, 1).flatMap((tick) => {
    lines.update(poseFigure(figure, samplePosture(reference, tick / 60)));
    const fibres = figure.lines.map((line, i) => (lines.lengths[i] - line.tendonLength) / line.optimalLength);
    return figure.lines.filter((_, i) => !(fibres[i] > 0.6 && fibres[i] < 1.4)).map(({ name }) => name);
  });
}

test('keeps every fibre between 0.6 and 1.4 of its optimal length in its own walk', () => {
  const file = 'assets/clips/walk.json';
  expect(strained(clipFromKeys(figure, readJson(readFileSync(file, 'utf8'), file, keyedClipSchema), file))).toEqual([]);
});

test('does so in a recorded walk too', (context) => {
  const file = dataFile(context, 'mass/motion/walk.bvh');
  expect(strained(clipFromBvh(figure, readBvh(readFileSync(file, 'utf8'), file), file))).toEqual([]);
});
