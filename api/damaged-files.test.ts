import fc from 'fast-check';
import { expect, test } from 'vitest';
import { referenceFrom } from '../engine/authoring/emg/recording.ts';
import { readColumns } from '../engine/formats/columns.ts';
import { damaged, readsOrRefuses } from '../tools/testing/damage.ts';
import { boxFiles } from '../tools/testing/mesh-files.ts';
import { toyArm } from '../tools/testing/toy-arm.ts';
import { loadAnatomy } from './load-anatomy.ts';
import { nodePlatform } from './node/platform.ts';
import type { Platform } from './platform.ts';
import { loadScene } from './scene.ts';

// Meshes, clips, built bodies and snapshots are damaged in their own tests.

const place = (at: string) => `<Transformation linear="1 0 0 0 1 0 0 0 1" translation="${at}"/>`;
const rows = (header: string, row: (i: number) => number[]) =>
  [header, ...Array.from({ length: 41 }, (_, i) => row(i).join(','))].join('\n');
const wave = (i: number) => +(1.5 + Math.sin(i / 3)).toFixed(2);
const figure = { source: 'mass', skeleton: 'bones.xml', muscles: 'lines.xml' };

const FILES: Record<string, string | Uint8Array> = {
  'scene.json': JSON.stringify({
    version: 1,
    seconds: 2,
    tissue: { substeps: 4 },
    characters: [
      {
        name: 'rod',
        figure: {
          ...figure,
          mends: [{ type: 'reroute', line: 'm', drop: 1, path: [{ bone: 'Rod', point: [0, 0.6, 0.1] }] }],
        },
        clip: { file: 'keys.json', range: [1, 5] },
        position: [1, 2],
        loads: [{ bone: 'Rod', mass: 5 }],
      },
    ],
  }),
  'keys.json': JSON.stringify({ version: 1, seconds: 0.1, joints: { Rod: [[0, 10, 0, 0]] } }),
  'bones.xml': `<Skeleton>
    <Node name="Base" parent="None">
      <Body type="Box" mass="10" size="0.2 0.1 0.1">${place('0 1 0')}</Body><Joint type="Free">${place('0 1 0')}</Joint>
    </Node>
    <Node name="Rod" parent="Base">
      <Body type="Box" mass="5" size="0.1 0.4 0.1" contact="On">${place('0 0.7 0')}</Body>
      <Joint type="Revolute" axis="1 0 0" lower="0" upper="2">${place('0 0.9 0')}</Joint>
    </Node></Skeleton>`,
  'lines.xml': `<Muscle><Unit name="m" f0="100" lm="1.2" lt="0.2">
    <Waypoint body="Base" p="0 1 0"/><Waypoint body="Rod" p="0 0.6 0.3"/></Unit></Muscle>`,
  'anatomy.json': JSON.stringify({ ...toyArm.description, meshes: [{ file: 'box.obj', units: 'cm' }], figure }),
  'box.obj': Object.entries(boxFiles).find(([name]) => name.endsWith('.obj'))?.[1] ?? '',
  'cycle.csv': rows('percent,soleus_mean,soleus_sd', (i) => [2.5 * i, wave(i), 0.5]),
  'trial.sto': `nRows=41\nendheader\n${rows('time,soleus', (i) => [i / 20, wave(i)]).replaceAll(',', '\t')}`,
};

function withFile(name: string, bytes: Uint8Array): Platform {
  const read: Platform['read'] = async (path, limit) =>
    path === name ? bytes : path in FILES ? Buffer.from(FILES[path]) : nodePlatform.read(path, limit);
  return { ...nodePlatform, read };
}

function expectNumbers(value: unknown): void {
  JSON.stringify(value, (key, part) => {
    if (typeof part === 'number' && !Number.isFinite(part)) throw new Error(`${key} is ${part}`);
    return part;
  });
}

type Read = (name: string, bytes: Uint8Array) => unknown;
const scene: Read = (name, bytes) => loadScene(withFile(name, bytes), 'scene.json');
const anatomy: Read = (name, bytes) => loadAnatomy(withFile(name, bytes), 'anatomy.json');
const emg =
  (strikes?: number[]): Read =>
  (name, bytes) =>
    referenceFrom(readColumns(new TextDecoder().decode(bytes), name), { strikes }, name);

test.for<[string, Read]>([
  ['scene.json', scene],
  ['bones.xml', scene],
  ['lines.xml', scene],
  ['anatomy.json', anatomy],
  ['cycle.csv', emg()],
  ['trial.sto', emg([0.3, 1.4])],
])('a damaged %s is read as numbers, or refused as bad input', async ([name, read]) => {
  const clean = Buffer.from(FILES[name]);
  expect(await read(name, clean)).toBeDefined();
  const property = readsOrRefuses(damaged(clean), async (bytes) => expectNumbers(await read(name, bytes)));
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.for(['scene.json', 'bones.xml'])('%s in UTF-16 is refused as that', async (name) => {
  await expect(scene(name, Buffer.from(`\ufeff${FILES[name]}`, 'utf16le'))).rejects.toThrow('Save it as UTF-8');
});
