import { expect, test } from 'vitest';
import { toyArm } from '../../tools/testing/toy-arm.ts';
import { buildBody } from '../authoring/anatomy/build.ts';
import { InputError } from '../core/errors.ts';
import type { Body } from '../simulation/anatomy/body.ts';
import { readBody, writeBody } from './body-file.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

const body = await buildBody({ ...toyArm, quality: 'low' });
const bytes = writeBody(body);

test('a body comes back as it went in', () => {
  // JSON has no negative zero.
  expect(readBody(bytes, 'arm.body')).toEqual({ ...body, rig: JSON.parse(JSON.stringify(body.rig)) });
});

test('a file cut short anywhere is refused', () => {
  for (const length of [0, 5, 100, bytes.length >> 1, bytes.length - 1]) {
    expect(() => readBody(bytes.subarray(0, length), 'arm.body')).toThrow(InputError);
  }
});

test.each([
  [{ format: 'other' }, /arm.body: it is not a body file/],
  [{ version: '2' }, /version 2, not 1/],
  [{ body: '{' }, /not JSON/],
  [{ body: JSON.stringify({ quality: 'low' }) }, /rig is damaged/],
])('metadata %j is refused', (change, message) => {
  const { tensors, metadata } = readSafetensors(bytes, 'arm.body');
  const changed = writeSafetensors({ tensors, metadata: { ...metadata, ...change } });
  expect(() => readBody(changed, 'arm.body')).toThrow(message);
});

test.each<[string, (body: Body) => unknown]>([
  ['muscles.1.lattice', ({ muscles }) => muscles[1].lattice.tets.set([1e6])],
  ['muscles.0.cage', ({ muscles }) => muscles[0].lattice.cage.parents.set([1e6])],
  ['muscles.0.skin', ({ muscles }) => muscles[0].skin.bones.set([3])],
  ['muscles.0.pins', ({ muscles }) => muscles[0].pins.tets.set([1e6])],
  ['muscles.0.surface', ({ muscles }) => muscles[0].surface.triangles.set([1e6])],
  ['muscles.0.obstacles', ({ muscles }) => Object.assign(muscles[0], { obstacles: [0] })],
  ['muscles.0.fibres', ({ muscles }) => Object.assign(muscles[0], { fibres: new Float32Array(3) })],
  ['links.0.points', ({ links }) => links[0].points[1].tets.set([1e6])],
  ['fields.1.size', ({ fields }) => Object.assign(fields[1] ?? {}, { size: [2, 2, 2] })],
  ['bones.1.parent', ({ rig }) => Object.assign(rig.bones[1], { parent: 2 })],
  ['not finite', ({ muscles }) => muscles[0].belly.across.set([Number.NaN])],
])('damage is named: %s', (named, damage) => {
  const damaged = structuredClone(body);
  damage(damaged);
  expect(() => readBody(writeBody(damaged), 'arm.body')).toThrow(named);
});
