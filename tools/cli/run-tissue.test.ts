import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { readTetMesh } from '../../engine/formats/tet-mesh.ts';
import { describeReport } from '../run/report.ts';
import { fascicle, scratchFolder, writeArmScene } from '../testing/cli.ts';

const run = (...args: string[]) => fascicle(['run', ...args, '--backend', 'cpu', '--json']);

test('tets and pictures are saved on every nth tick', async () => {
  const out = scratchFolder();
  const { counts, tissue } = JSON.parse(
    run('curl', '--seconds', '0.4', '--out', out, '--save', 'tets,picture', '--every', '12').stdout,
  );
  expect(readdirSync(join(out, 'tets'))).toEqual(['00000.vtk', '00012.vtk', '00024.vtk', 'rest.vtk']);
  expect(tissue.detailMassScale.max).toBeGreaterThan(1);

  const [rest, moved] = await Promise.all(
    ['rest', '00024'].map((name) => readTetMesh(readFileSync(join(out, `tets/${name}.vtk`)), 'a.vtk')),
  );
  expect(rest.tets).toHaveLength(4 * counts.tets);
  expect(moved.tets).toEqual(rest.tets);
  expect(moved.positions).not.toEqual(rest.positions);

  const { data } = PNG.sync.read(readFileSync(join(out, 'pictures/00024.png')));
  const reddish = data.filter((red, i) => i % 4 === 0 && red > 2 * data[i + 2]).length;
  expect(reddish / (data.length / 4)).toBeGreaterThan(0.03);
});

const runArm = (tissue: object) =>
  JSON.parse(run(writeArmScene(scratchFolder(), {}, { tissue }), '--seconds', '0.5').stdout);
let on: ReturnType<typeof runArm>;

test.for(['multigrid', 'collision', 'fibres'])(
  'the scene switch "%s" changes the tissue, and not the motion',
  (key) => {
    on ??= runArm({ multigrid: true, collision: true, fibres: true });
    const off = runArm({ [key]: false });
    expect(off.tracking).toEqual(on.tracking);
    expect(off.tissue.driftMm).not.toBe(on.tissue.driftMm);
    expect(off.tissue.driftMm).toBeLessThan(110);
  },
);

test('tets without tissue, or a misspelt setting, are refused', () => {
  const folder = scratchFolder();
  const bare = run('curl', '--no-tissue', '--out', join(folder, 'out'), '--save', 'tets');
  expect([bare.status, bare.stderr]).toEqual([2, expect.stringContaining('no tissue')]);
  const misspelt = run(writeArmScene(folder, {}, { tissue: { fibers: false } }));
  expect([misspelt.status, misspelt.stderr]).toEqual([2, expect.stringContaining('"fibers"')]);
});

test('learned muscles are given a skin to move, and it is what the pictures show', () => {
  const out = scratchFolder();
  const { stdout, stderr, status } = run(
    'follow',
    '--gain',
    '2',
    '--quality',
    'learned',
    '--seconds',
    '0.1',
    '--out',
    out,
    '--save',
    'picture',
  );
  expect(status, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report.skinning.peakMm).toBeGreaterThan(1);
  expect(describeReport(report)).toMatch(/built-in skin of \d+ vertices, at learned quality and gain 2: up to/);
  const { data } = PNG.sync.read(readFileSync(join(out, 'pictures/00000.png')));
  const isSkin = (at: number) => at % 4 === 0 && data[at] > data[at + 2] + 40 && data[at] < 1.5 * data[at + 1];
  expect(data.filter((_, at) => isSkin(at)).length).toBeGreaterThan(40_000);
});
