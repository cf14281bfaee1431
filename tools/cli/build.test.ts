import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAnatomy } from '../../api/load-anatomy.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { buildBody } from '../../engine/authoring/anatomy/build.ts';
import type { Surface } from '../../engine/core/geometry/surface.ts';
import { placePoints, tetVolume } from '../../engine/core/geometry/tets.ts';
import { boundsOf } from '../../engine/core/geometry/triangles.ts';
import { readBody } from '../../engine/formats/body-file.ts';
import { fascicle, scratchFolder } from '../testing/cli.ts';
import { dataFile } from '../testing/needs.ts';
import { toyArm } from '../testing/toy-arm.ts';

function objInMillimetres(surfaces: readonly Surface[]): string {
  const rows = (tag: string, values: number[]) => values.map((value, i) => (i % 3 ? ` ${value}` : `\n${tag} ${value}`));
  const objects = surfaces.map(({ name, positions, triangles }) => [
    `\no ${name}`,
    ...rows(
      'v',
      Array.from(positions, (value) => 1000 * value),
    ),
    ...rows(
      'f',
      Array.from(triangles, (vertex) => vertex - positions.length / 3),
    ),
  ]);
  return objects.flat().join('');
}

/** Builds the toy arm against the built-in human's, with further keys. */
function build(keys: object = {}) {
  const folder = scratchFolder();
  const [file, out] = [join(folder, 'arm.json'), join(folder, 'arm.body')];
  const follows = ['rightShoulder', 'rightUpperArm', 'rightLowerArm'];
  const anatomy = {
    ...toyArm.description,
    bones: toyArm.description.bones.map((bone, i) => ({ ...bone, follows: follows[i] })),
    meshes: [{ file: 'arm.obj', units: 'mm' }],
    figure: { source: 'human', region: 'rightArm' },
  };
  writeFileSync(join(folder, 'arm.obj'), objInMillimetres(toyArm.surfaces));
  writeFileSync(file, JSON.stringify({ ...anatomy, ...keys }));
  return { out, ...fascicle(['build', file, '--out', out, '--json']) };
}

test('build writes a body in metres, and says what is in it', () => {
  const { out, status, stdout } = build();
  expect(status).toBe(0);
  const body = readBody(readFileSync(out), out);
  const tets = body.muscles[0].lattice.fill.length + body.muscles[1].lattice.fill.length;
  expect(JSON.parse(stdout)).toMatchObject({ quality: 'low', counts: { bones: 3, muscles: 2, tets }, warnings: [] });
  expect(boundsOf(body.boneSurfaces).max[1]).toBeCloseTo(1, 5);
});

test.each([
  [{ meshes: [{ file: 'arm.obj' }] }, /arm.json meshes: together they are 550 m long, which suggests the wrong unit/],
  [{ meshes: [{ file: 'leg.obj' }] }, /leg.obj: no such file/],
  [{ rules: [{ muscles: ['*'], orgin: [] }] }, /arm.json rules\[0\]: unknown key "orgin"/],
  [{ version: 2 }, /arm.json version: 2 is not allowed/],
])('build refuses %j, and writes nothing', (keys, message) => {
  const { out, status, stderr } = build(keys);
  expect([status, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});

test('real muscles find their lines and bones with no rule to help', async (context) => {
  const table = readFileSync(dataFile(context, 'anatomy/parts.csv'), 'utf8').split('\n');
  const source = await loadAnatomy(nodePlatform, 'scenes/real/anatomy.json');
  const expected = [
    { name: 'biceps_femoris_long_head_l', lines: ['L_Bicep_Femoris_Longus'], bones: ['pelvis', 'tibia_l'] },
    { name: 'fibularis_longus_r', lines: ['R_Peroneus_Longus'], bones: ['tibia_r', 'foot_r'] },
    { name: 'rectus_abdominis_r', lines: ['R_Rectus_Abdominis1'], bones: ['pelvis', 'thorax'] },
    { name: 'teres_major_r', lines: ['R_Teres_Major'], bones: ['scapula_r', 'humerus_r'] },
  ];
  const description = {
    ...source.description,
    muscles: expected.map(({ name }) => name),
    tendons: [],
    rules: [],
    bodyShare: 0.05,
  };
  const { muscles, rig } = await buildBody({ ...source, description, quality: 'low', onWarning: expect.unreachable });
  const bonesOf = (pinned: Uint8Array) => rig.bones.filter((_, bone) => pinned.includes(bone)).map(({ name }) => name);
  expect(muscles.map(({ name, lines, pins }) => ({ name, lines, bones: bonesOf(pins.bones) }))).toEqual(expected);

  for (const { name, lattice, surface } of muscles) {
    const { positions, tets, fill } = lattice;
    const row = table.find((line) => line.startsWith(`${name},`))?.split(',') ?? [];
    const volume = fill.reduce((sum, share, tet) => sum + 1e6 * share * tetVolume(positions, tets, tet), 0);
    expect(Math.abs(volume / Number(row[table[0].split(',').indexOf('volume_cm3')]) - 1)).toBeLessThan(0.1);
    const drawn = boundsOf([{ ...surface, positions: placePoints(surface, tets, positions) }]);
    const given = boundsOf(source.surfaces.filter((other) => other.name === name));
    expect(drawn.min).toEqual(given.min.map((value) => expect.closeTo(value, 2)));
  }
});
