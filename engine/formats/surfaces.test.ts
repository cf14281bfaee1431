import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { boxFiles, boxGltf, bytesOf } from '../../tools/testing/mesh-files.ts';
import { dataFile } from '../../tools/testing/needs.ts';
import { signedVolume } from '../../tools/testing/shapes.ts';
import { blockLattice } from '../authoring/meshing/block.ts';
import { InputError } from '../core/errors.ts';
import { surfaceArea } from '../core/geometry/triangles.ts';
import { readSurfaces } from './surfaces.ts';
import { readTetMesh } from './tet-mesh.ts';
import { readVtk, writeVtk } from './vtk.ts';

const read = (file: string, content: string | Uint8Array = boxFiles[file]) =>
  readSurfaces(bytesOf(content), file, async (name) => bytesOf(boxFiles[name]));
const edited = (file: string, from: string | RegExp, to: string) => read(file, `${boxFiles[file]}`.replace(from, to));

async function expectBox(file: string, content?: string | Uint8Array): Promise<void> {
  const [box, ...others] = await read(file, content);
  expect([others.length, box.positions.length, box.triangles.length]).toEqual([0, 24, 36]);
  expect(signedVolume(box)).toBeCloseTo(1.5 * 2 * 3, 5);
}

describe.for(Object.keys(boxFiles).filter((file) => !file.endsWith('.bin')))('%s', (file) => {
  const content = boxFiles[file];

  test('is the box, wound outwards', () => expectBox(file));

  if (typeof content === 'string')
    test('is the same with a BOM, tabs, or other line ends', async () => {
      for (const lineEnd of ['\r\n', '\r', ' \n']) await expectBox(file, `\ufeff${content}`.replaceAll('\n', lineEnd));
      await expectBox(file, `${content}`.replaceAll(' ', '\t').trimEnd());
    });

  test('is read or refused, whatever the damage', async () => {
    const patch = fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc
        .constantFrom('-1', '0', '7', '1e39', '4000000000', 'nan', '\n', ' ', '1.5', '""', '\\')
        .map((text) => bytesOf(text)),
    );
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(4), patch), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(damage, fc.boolean(), async (edits, overwrite) => {
      const bytes = [...bytesOf(content)];
      for (const [at, cut, insert] of edits)
        bytes.splice(at % bytes.length, overwrite ? insert.length : cut, ...insert);
      const surfaces = await readSurfaces(Uint8Array.from(bytes), file, async (name) =>
        bytesOf(boxFiles[name] ?? ''),
      ).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        return [];
      });
      for (const { positions, triangles } of surfaces) {
        expect(positions.every(Number.isFinite) && triangles.every((vertex) => 3 * vertex < positions.length)).toBe(
          true,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 250 });
  });

  // OBJ has no count or end mark to miss.
  if (!file.endsWith('.obj'))
    test('is refused when cut short', async () => {
      const bytes = bytesOf(content);
      for (const share of [0, 0.1, 0.3, 0.5, 0.7, 0.9]) {
        await expect(read(file, bytes.subarray(0, share * bytes.length))).rejects.toThrow(InputError);
      }
    });
});

test.for(['text.ply', 'big-endian.ply', 'box.glb', 'offsets.vtk'])('%s carries its paint', async (file) => {
  const [{ positions, pinMask, fibres, tendon }] = await read(file);
  expect([...pinMask]).toEqual([...pinMask.keys()].map((vertex) => positions[3 * vertex + 2] / 3));
  expect([...fibres]).toEqual([...pinMask].flatMap(() => [0, 0, 1]));
  expect(tendon).toBeUndefined();
});

test.for([
  ['box.obj', '1.5 0 0', '1,5 0 0', /box.obj line 3: .*"1,5".*decimal points/],
  ['box.obj', 'f 1/1', 'f 9/1', /line 11: a face uses vertex 9/],
  ['box.obj', /^f.*$/gm, '', /no faces/],
  ['text.stl', 'vertex 0 0 0', 'vertex 0 0', /line 5: expected a number/],
  ['text.ply', 'face 6', 'face 5', /more data than the header counts/],
  ['text.ply', 'fiber_y', 'other', /lack one of fiber_x/],
  ['text.ply', 'uchar pin', 'float pin', /pin has the value 255/],
  ['one.ele', '6 4', '5 4', /more rows than the 5/],
  ['2.2.msh', '2.2 0', '4.0 0', /version 4.*4.1 or 2.2/],
  ['4.1.msh', '3 1 4 6', '3 1 5 6', /type 5.*tetrahedra only/],
  ['text.vtk', /10$/m, '12', /type 12.*tetrahedra only/],
  ['text.vtk', 'UNSTRUCTURED_GRID', 'POLYDATA', /POLYDATA/],
  ['box.gltf', '{', '{"extensionsRequired":["EXT_mesh_gpu_instancing"],', /needs EXT_mesh_gpu/],
  ['box.gltf', '"mesh":0', '"mesh":0,"children":[0]', /loop/],
  ['box.gltf', '"count":8', '"count":80', /accessor 0 lies outside/],
  ['box.gltf', 'box.bin', '/box.bin', /not a file beside it/],
] as const)('%s with %s as %s names the fault', async ([file, from, to, message]) => {
  await expect(edited(file, from, to)).rejects.toThrow(message);
});

test('OBJ parts are named by object, or else by group, or else by the file', async () => {
  const names = async (statements: string) =>
    (await read('dir/Arm.OBJ', `v 0 0 0\nv 1 0 0\nv 0 1 0\n${statements.replaceAll(';', '\nf -3 -2 -1\n')}`)).map(
      ({ name }) => name,
    );
  expect(await names('o bíceps 1\ng red;g white;o triceps;')).toEqual(['bíceps 1', 'triceps']);
  expect(await names('o arm\ng biceps;g triceps;g biceps;')).toEqual(['biceps', 'triceps']);
  expect(await names(';')).toEqual(['Arm']);
});

test('a concave face is not fanned over its notch', async () => {
  const [notched] = await read('l.obj', 'v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 \\\n4 5 6');
  expect(surfaceArea(notched)).toBe(3);
});

test('glTF nodes are placed in the world, mirrored ones too, with their fibres', async () => {
  const nodes = [
    { translation: [10, 0, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], children: [1] },
    { name: 'mirrored', mesh: 0, scale: [1, 1, -2] },
    { name: 'in no scene', mesh: 0 },
  ];
  const surfaces = await read('box.gltf', JSON.stringify({ ...boxGltf, nodes, images: [{ uri: 'lost.png' }] }));
  expect(surfaces.map(({ name }) => name)).toEqual(['mirrored']);
  expect([...surfaces[0].positions.subarray(21)]).toEqual([4, 2, -1.5].map((x) => expect.closeTo(x, 5)));
  expect(surfaces[0].fibres[0]).toBeCloseTo(-1, 5);
  expect(signedVolume(surfaces[0])).toBeCloseTo(18, 4);
});

test('a skinned glTF mesh stands where its joints put it, not its node', async () => {
  const nodes = [{ mesh: 0, skin: 0, scale: [100, 100, 100] }, { translation: [0, 5, 0] }];
  const [box] = await read('box.gltf', JSON.stringify({ ...boxGltf, nodes, skins: [{ joints: [1] }] }));
  expect([...box.positions.subarray(21)]).toEqual([1.5, 7, 3]);
});

test('written VTK is big-endian 3.0 with both cell arrays, and reads back', () => {
  const { positions, tets } = blockLattice([1, 2, 3], [1, 1, 1], 1).lattice;
  const fill = Float32Array.of(1, 0.5, 0.25, 0, 1, 1);
  const bytes = writeVtk({ positions, tets, fill, muscle: [1, 2, 3, 4, 5, 6] });
  const text = Buffer.from(bytes).toString('latin1');
  expect(text).toMatch(/^# vtk DataFile Version 3.0\n.*\nBINARY\n/);
  expect(text).toContain('SCALARS muscle int 1\nLOOKUP_TABLE default\n\0\0\0\x01\0\0\0\x02');
  expect(text).toContain('SCALARS fill float 1\nLOOKUP_TABLE default\n\x3f\x80\0\0\x3f\0\0\0');
  expect(readVtk(bytes, 'a.vtk')).toMatchObject({ positions, tets, fill });
});

test('real files have their published counts', async (context) => {
  const load = async (name: string) => readFileSync(dataFile(context, `meshes/${name}`));
  const [bunny] = await readSurfaces(await load('stanford-bunny.obj'), 'stanford-bunny.obj');
  expect(bunny.triangles).toHaveLength(3 * 69_451);
  const armadillo = await readTetMesh(await load('armadillo_4k.node'), 'armadillo_4k.node', load);
  expect([armadillo.positions.length / 3, armadillo.fill.length]).toEqual([1180, 3717]);
  const [sphere] = await readSurfaces(await load('sphere1K.msh'), 'sphere1K.msh');
  expect(sphere.triangles).toHaveLength(3 * 2474);
  expect(signedVolume(sphere)).toBeCloseTo(0.5185, 4);
});
