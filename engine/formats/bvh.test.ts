import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../core/errors.ts';
import { readBvh, writeBvh } from './bvh.ts';

const TEXT = `HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 3 Xposition Yposition Zposition
  JOINT Left End
  {
    OFFSET 1.5 -2 3e-1
    CHANNELS 2 Zrotation Xrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 3
Frame Time: .025
1 2 3 4 5
6 7 8 9 10.5
0 0 0 0 0
`;
const clean = readBvh(TEXT, 'a.bvh');

test('it reads joints and rows, and what it writes', () => {
  const joint = {
    name: 'Left End',
    parent: 0,
    offset: [1.5, -2, 0.3],
    channels: ['Zrotation', 'Xrotation'],
    endSite: [0, 1, 0],
  };
  expect([clean.joints[1], clean.frameTime, clean.frames[1]]).toEqual([joint, 0.025, [6, 7, 8, 9, 10.5]]);
  const again = readBvh(writeBvh(clean), 'b.bvh');
  expect(again).toEqual({ ...clean, joints: [clean.joints[0], { ...joint, name: 'Left_End' }] });
});

test.for([
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['empty lines and tabs', TEXT.replaceAll('\n', ' \t\n\n').replace('1 2 3', '1\t2  3')],
  ['braces after names', TEXT.replace(/\n\s*{/g, ' {')],
  ['other case', TEXT.replace('MOTION', 'Motion').replace('Zrotation', 'ZROTATION')],
  ['a frame count that is one off', TEXT.replace('Frames: 3', 'Frames: 4')],
])('%s changes nothing', ([, text]) => {
  expect(readBvh(text, 'a.bvh')).toEqual(clean);
});

test.for([
  ['10.5', '10,5', 'a.bvh line 20: "10,5" is no number'],
  ['6 7 8', '6 7', 'line 20: expected 5 numbers, not 4'],
  ['Frames: 3', 'Frames: 30', 'states 30 frames but holds 3'],
  ['.025', '40', 'the frame time is 40'],
  ['Xrotation', 'Wrotation', 'line 9: "Wrotation" is no channel'],
  ['JOINT', 'JOINT a {\nOFFSET 0 0 0\nCHANNELS 0\nJOINT '.repeat(2000), 'over 1024 joints'],
])('a bad %s is refused', ([good, bad, message]) => {
  expect(() => readBvh(TEXT.replace(good, bad), 'a.bvh')).toThrow(message);
});

test('damage anywhere is read as numbers or refused as bad input', () => {
  const property = fc.property(fc.nat(TEXT.length), fc.nat(20), fc.string({ maxLength: 3 }), (at, cut, patch) => {
    try {
      const { frames } = readBvh(TEXT.slice(0, at) + patch + TEXT.slice(at + cut), 'a.bvh');
      return frames.every((row) => Array.from(row).every(Number.isFinite));
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
