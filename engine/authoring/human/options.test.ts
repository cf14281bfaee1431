import { expect, test } from 'vitest';
import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import type { MuscleEntry, RegionTables } from '../../../assets/human/tables.ts';
import { InputError } from '../../core/errors.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { buildFigure } from './figure.ts';
import { humanFigure } from './generate.ts';
import { layOut } from './layout.ts';
import { checkOptions, type HumanOptions } from './options.ts';

const plain = humanFigure();
const jointOf = (figure: Figure, name: string) => figure.bones[findBone(figure, name, 'test')].joint.centre;
const span = (figure: Figure, from: string, to: string, axis: number) =>
  jointOf(figure, to)[axis] - jointOf(figure, from)[axis];

test.for<HumanOptions>([
  {},
  { height: 1.5, mass: 80, legLength: 0.85, shoulderWidth: 1.15 },
  { height: 2.1, mass: 70, legLength: 1.15, armLength: 0.85, muscularity: 1.6 },
])('%o stands flat in a T-pose, as tall and heavy as asked', (options) => {
  const figure = humanFigure(options);
  const { height = 1.72, mass = 68 } = options;
  expect(figure.bones.reduce((sum, bone) => sum + bone.mass, 0)).toBeCloseTo(mass, 9);
  const head = figure.bones[findBone(figure, 'head', 'test')].box;
  expect(head.centre[1] + head.size[1] / 2).toBeCloseTo(height, 2);
  const soles = figure.bones.filter(({ contact }) => contact).map(({ box }) => box.centre[1] - box.size[1] / 2);
  expect(soles).toEqual([0, 0, 0, 0, 0, 0]);
  for (const axis of [0, 2]) expect(span(figure, 'leftUpperLeg', 'leftFoot', axis)).toBeCloseTo(0, 6);
  for (const axis of [1, 2]) expect(span(figure, 'leftUpperArm', 'leftLowerArm', axis)).toBeCloseTo(0, 6);
  expect(jointOf(figure, 'rightHand')[0]).toBe(-jointOf(figure, 'leftHand')[0]);
});

test.for([
  ['legLength', 'leftFoot', 'leftUpperLeg', 1],
  ['armLength', 'leftUpperArm', 'leftHand', 0],
  ['shoulderWidth', 'leftShoulder', 'leftUpperArm', 0],
] as const)('%s stretches its part against the trunk', ([option, from, to, axis]) => {
  const share = (figure: Figure) => span(figure, from, to, axis) / span(figure, 'spine', 'head', 1);
  expect(share(humanFigure({ [option]: 1.1 })) / share(plain)).toBeCloseTo(1.1, 1.7);
});

test('force follows the cross-section: volume over fibre length', () => {
  const gain = (options: HumanOptions) => humanFigure(options).lines[0].peakForce / plain.lines[0].peakForce;
  expect(gain({ muscularity: 1.3 })).toBeCloseTo(1.3, 9);
  expect(gain({ height: 1.72 * 1.2, mass: 68 * 1.2 ** 3 })).toBeCloseTo(1.2 ** 2, 9);
});

test("the lone arm has the whole body's lines, on a fixed girdle", () => {
  const arm = humanFigure({ region: 'rightArm' });
  expect(arm.bones.map(({ joint }) => joint.type)).toEqual(['fixed', 'ball', 'hinge', 'ball']);
  const biceps = ({ lines }: Figure) => lines.find(({ name }) => name === 'biceps_brachii_long_head_r');
  expect(biceps(arm)?.path.map(({ point }) => point)).toEqual(biceps(plain)?.path.map(({ point }) => point));
  expect(biceps(arm)?.peakForce).toBeGreaterThan(0);
});

test.for([
  [{ height: 172 }, /human\.height: 172 .*1\.4 to 2\.2 metres/],
  [{ mass: 150 }, /human\.mass: 150 .*45 to 106 kilograms/],
  [{ mass: Number.NaN }, /human\.mass: NaN/],
  [{ region: 'leftLeg' }, /human\.region: leftLeg .*rightArm/],
  [{ weight: 70 }, /"weight".*height, mass/],
] as const)('%o is refused by name', ([options, message]) => {
  expect(() => humanFigure(options as HumanOptions)).toThrow(InputError);
  expect(() => humanFigure(options as HumanOptions)).toThrow(message);
});

const probe = (landmark: string, welds: string[] = []): MuscleEntry => ({
  name: 'probe',
  volume: 10,
  fibre: 50,
  belly: [0, 0.5, 1],
  welds,
  strands: [['knee', landmark].map((name) => [name, 0, 0, 0] as const)],
});

test.for<[Partial<RegionTables>, RegExp]>([
  [{ muscles: [probe('nee')] }, /probe: there is no landmark "nee"/],
  [{ muscles: [probe('heel', ['solus'])] }, /probe: there is no muscle "solus"/],
  [{ landmarks: { tip: ['tail', 0, 0, 0] } }, /landmark tip: there is no bone "tail"/],
  [{ bones: [{ name: 'horn', segment: 'skul', detail: 2, shapes: [] }] }, /horn: there is no bone "skul"/],
])('an unknown name in a table is refused by name: %#', ([added, message]) => {
  const regions = [...HUMAN_TABLES.regions, { landmarks: {}, bones: [], muscles: [], ...added }];
  expect(() => buildFigure(layOut({ ...HUMAN_TABLES, regions }, checkOptions({})))).toThrow(message);
});
