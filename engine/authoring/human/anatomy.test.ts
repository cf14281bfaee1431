import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { beforeAll, expect, type TestContext, test } from 'vitest';
import { aimCamera } from '../../../tools/picture/camera.ts';
import { createRaster, drawTriangles, project } from '../../../tools/picture/raster.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { boundsOf } from '../../core/geometry/triangles.ts';
import { readGltfSurfaces } from '../../formats/gltf-surfaces.ts';
import { buildBody } from '../anatomy/build.ts';
import { markInside, voxelise } from '../meshing/voxels.ts';
import { humanAnatomy } from './anatomy.ts';
import { humanFigure } from './generate.ts';

let human: ReturnType<typeof humanAnatomy>;
let muscles: Surface[];

beforeAll(() => {
  human = humanAnatomy();
  muscles = human.surfaces.filter(({ fibres }) => fibres);
});

const isLeft = ({ name }: { name: string }) => !name.endsWith('_r');

async function scanned(context: TestContext, file: string): Promise<Surface[]> {
  return readGltfSurfaces(readFileSync(dataFile(context, `anatomy/${file}`)), file);
}

/** In cubic metres and metres, by counting voxels. */
function measure(surfaces: readonly Surface[], spacing = 0.002) {
  const { origin, size, inside } = voxelise(surfaces, spacing);
  const moment = [0, 0, 0];
  let count = 0;
  for (let i = inside.indexOf(1); i >= 0; i = inside.indexOf(1, i + 1), count++) {
    moment[0] += i % size[0];
    moment[1] += Math.floor(i / size[0]) % size[1];
    moment[2] += Math.floor(i / size[0] / size[1]);
  }
  return { volume: count * spacing ** 3, centroid: moment.map((sum, axis) => origin[axis] + (spacing * sum) / count) };
}

test('stands 1.72 m tall on the floor', () => {
  const { min, max } = boundsOf(human.surfaces);
  expect(min[1]).toBeGreaterThan(0);
  expect(min[1]).toBeLessThan(0.01);
  expect(max[1]).toBeCloseTo(1.72, 2);
});

test('has closed muscles with unit fibres', () => {
  for (const { name, triangles, positions, fibres = [] } of muscles.filter(isLeft)) {
    // Where each edge is used once each way, what leaves a vertex and what reaches it cancel.
    const balance = new Float64Array(positions.length / 3);
    for (const [corner, from] of triangles.entries()) {
      const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
      balance[from] += to * to;
      balance[to] -= from * from;
    }
    expect(balance.findIndex(Boolean), name).toBe(-1);
    expect(
      balance.findIndex((_, v) => !(Math.abs(Math.hypot(...fibres.slice(3 * v, 3 * v + 3)) - 1) < 1e-4)),
      name,
    ).toBe(-1);
  }
});

test('has under 4 % of its muscle inside other muscle or bone', () => {
  const spacing = 0.0025;
  const size = [140, 700, 110] as const;
  const origin = [0, 0, -0.14];
  const [taken, shared, own] = [0, 1, 2].map(() => new Uint8Array(size[0] * size[1] * size[2]));
  let [all, overlapping] = [0, 0];
  const bonesFirst = human.surfaces.filter(isLeft).sort((a, b) => Number(!!a.fibres) - Number(!!b.fibres));
  for (const { positions, triangles, fibres } of bonesFirst) {
    markInside({ positions: positions.map((x, i) => (x - origin[i % 3]) / spacing), triangles }, size, own);
    for (let i = own.indexOf(1); i >= 0; i = own.indexOf(1, i + 1)) {
      if (fibres && !shared[i]) {
        all += Number(taken[i] !== 2);
        shared[i] = Number(taken[i] > 0);
        overlapping += shared[i];
      }
      taken[i] = fibres ? 2 : 1;
      own[i] = 0;
    }
  }
  expect(all * spacing ** 3).toBeGreaterThan(0.009);
  expect(overlapping / all).toBeLessThan(0.04);
});

test('casts the silhouettes of a scanned man, from the front and from the side', async (context) => {
  const scan = [...(await scanned(context, 'muscles.glb')), ...(await scanned(context, 'bones.glb'))];
  for (const azimuth of [0, 90]) {
    const [ours, theirs] = [human.surfaces, scan].map((surfaces) => {
      const raster = createRaster(700, 1760);
      const { projection } = aimCamera(
        { azimuth, centre: [0, 0.86, 0], height: 1.76 },
        raster.width,
        raster.height,
        [],
      );
      for (const { positions, triangles } of surfaces)
        drawTriangles(raster, 0, project(projection, positions), triangles);
      return raster.mesh;
    });
    const both = ours.filter((mesh, i) => mesh >= 0 && theirs[i] >= 0).length;
    const either = ours.filter((mesh, i) => mesh >= 0 || theirs[i] >= 0).length;
    expect(both / either).toBeGreaterThan(0.85);
  }
});

test("has the scanned man's 40 largest muscles of one side, within 30 % in volume and 25 mm in centroid", async (context) => {
  const scan = await scanned(context, 'muscles.glb');
  const text = readFileSync(dataFile(context, 'anatomy/parts.csv'), 'utf8');
  type Part = { name: string; kind: string; volume_cm3: number };
  const parts = Papa.parse<Part>(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
  const largest = parts
    .filter((part) => part.kind === 'muscle' && isLeft(part))
    .sort((a, b) => b.volume_cm3 - a.volume_cm3);
  for (const { name, volume_cm3 } of largest.slice(0, 40)) {
    // Our diaphragm is two halves.
    const ours = measure(muscles.filter((muscle) => muscle.name === name || muscle.name.slice(0, -2) === name));
    const { centroid } = measure(scan.filter((part) => part.name === name));
    expect.soft(Math.abs((1e6 * ours.volume) / volume_cm3 - 1), name).toBeLessThan(0.3);
    expect.soft(Math.hypot(...centroid.map((x, axis) => x - ours.centroid[axis])), name).toBeLessThan(0.025);
  }
});

test('builds into at least 194 volumes with no warning, and every line drives one', async () => {
  const warnings: string[] = [];
  const figure = humanFigure();
  const body = await buildBody({ ...human, figure, quality: 'low', onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([]);
  expect(body.muscles.filter(({ lines }) => lines.length > 0).length).toBeGreaterThanOrEqual(194);
  expect(new Set(body.muscles.flatMap(({ lines }) => lines)).size).toBe(figure.lines.length);
});

test('swells its muscles with muscularity', () => {
  const [slight, burly] = [0.7, 1.4].map((muscularity) => {
    const { surfaces } = humanAnatomy({ region: 'rightArm', muscularity });
    return measure(surfaces.filter(({ fibres }) => fibres)).volume;
  });
  expect(Math.abs(burly / slight / 2 - 1)).toBeLessThan(0.1);
});
