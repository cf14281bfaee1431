import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trainingSchema } from '../../../scenes/schema.ts';
import { pendulum } from '../../../tools/testing/pendulum.ts';
import { Agent } from '../../../tools/train/agent.ts';
import { clipFromKeys, keyedClipSchema } from '../../authoring/motion/keyed-clip.ts';
import { prepareMotion } from '../../authoring/motion/prepare.ts';
import { InputError } from '../../core/errors.ts';
import { readSafetensors, writeSafetensors } from '../../formats/safetensors.ts';
import { applyLoads, scaleStrength } from '../skeleton/edits.ts';
import { packController, unpackController, wasTrainedOn } from './controller.ts';

const figure = pendulum('z');
const hold = (degrees: number) =>
  clipFromKeys(figure, keyedClipSchema.parse({ version: 1, seconds: 1, joints: { rod: [[0, 0, 0, degrees]] } }), '');
const controller = new Agent(
  { figure, motion: prepareMotion(figure, hold(10)), plan: trainingSchema.parse({}), prior: [] },
  1,
).controller();
const packed = packController(controller, figure);
const bytes = writeSafetensors(packed);
const read = (file: Uint8Array, body = figure) => unpackController(readSafetensors(file, 'c'), body, 'c');

test('it reads back, also for a weaker body with a load', () => {
  expect(read(bytes, scaleStrength(applyLoads(figure, [{ bone: 'rod', mass: 1 }], ''), 0.5))).toEqual(controller);
});

test('the container is laid out as the safetensors format says', () => {
  const file = Buffer.from(
    writeSafetensors({ metadata: {}, tensors: { a: { shape: [2], data: Float32Array.of(1, -2) } } }),
  );
  const start = 8 + Number(file.readBigUInt64LE(0));
  expect(JSON.parse(file.toString('utf8', 8, start)).a).toEqual({ dtype: 'F32', shape: [2], data_offsets: [0, 8] });
  expect([file.readFloatLE(start), file.readFloatLE(start + 4), file.length - start]).toEqual([1, -2, 8]);
});

test('it refuses other lines, other joints and other versions', () => {
  expect(() => read(bytes, { ...figure, lines: figure.lines.slice(1) })).toThrow('2 lines where this figure has 1');
  expect(() => read(bytes, { ...figure, lines: figure.lines.toReversed() })).toThrow('"flexor" where this figure');
  const ball = { ...figure.bones[1], joint: { type: 'ball', centre: [0, 0, 0], maxAngle: 1 } } as const;
  expect(() => read(bytes, { ...figure, bones: [figure.bones[0], ball] })).toThrow(/another body.*"rod hinge"/);
  const newer = writeSafetensors({ ...packed, metadata: { ...packed.metadata, version: '2' } });
  expect(() => read(newer)).toThrow('its version is 2');
});

test('it knows its own clip', () => {
  expect([10, 11].map((degrees) => wasTrainedOn(controller, figure, hold(degrees)))).toEqual([true, false]);
});

test('a file that is cut short anywhere is refused', () => {
  const property = fc.property(fc.nat(bytes.length - 1), (length) => {
    expect(() => read(bytes.subarray(0, length))).toThrow(InputError);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
