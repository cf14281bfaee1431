import { dirname, join, resolve } from 'node:path';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { readInput } from '../../api/node/platform.ts';
import { toMetres, type Unit, unitWarning } from '../../engine/authoring/meshing/checks.ts';
import { coverSurface } from '../../engine/authoring/meshing/cover.ts';
import { InputError } from '../../engine/core/errors.ts';
import { joinSurfaces } from '../../engine/core/geometry/surface-edits.ts';
import { tetVolume } from '../../engine/core/geometry/tets.ts';
import { extensionOf } from '../../engine/formats/mesh-parts.ts';
import { readSurfaces } from '../../engine/formats/surfaces.ts';
import { readTetMesh, TET_EXTENSIONS } from '../../engine/formats/tet-mesh.ts';
import { type VtkTets, writeVtk } from '../../engine/formats/vtk.ts';
import { mendWinding } from '../../engine/formats/winding.ts';
import { writeOutput } from './output.ts';
import { printResult, warn } from './terminal.ts';

interface MeshOptions {
  readonly out: string;
  readonly tets: number;
  /** Whether `tets` was asked for, rather than the default. */
  readonly tetsGiven: boolean;
  readonly units: Unit;
  readonly json?: boolean;
}

export async function meshFile(file: string, options: MeshOptions): Promise<void> {
  const { out } = options;
  if (extensionOf(out) !== '.vtk') throw new InputError('--out', `${out} is not a .vtk file`, 'End its name in .vtk.');
  if (resolve(out) === resolve(file)) throw new InputError('--out', `${out} is the input`, 'Choose another name.');
  const warnings: string[] = [];
  const mesh = await makeTets(file, options, (message) => {
    warnings.push(message);
    warn(message);
  });
  await writeOutput(out, writeVtk(mesh));
  const [tets, vertices] = [mesh.fill.length, mesh.positions.length / 3];
  const volume = mesh.fill.reduce((sum, fill, tet) => sum + fill * tetVolume(mesh.positions, mesh.tets, tet), 0);
  const text = `${out}: ${tets} tets on ${vertices} vertices, holding ${Number((volume * 1e6).toPrecision(4))} cm³`;
  printResult({ out, tets, vertices, volume, warnings }, text, options.json);
}

async function makeTets(file: string, options: MeshOptions, onWarning: (message: string) => void): Promise<VtkTets> {
  const bytes = await readInput(file, MAX_MEGABYTES.mesh);
  const readSibling = (name: string) => readInput(join(dirname(file), name), MAX_MEGABYTES.mesh);
  const checkSize = (positions: Float32Array, triangles: Uint32Array) => {
    const message = unitWarning([{ positions, triangles }], file);
    if (message) onWarning(message);
  };
  if (TET_EXTENSIONS.includes(extensionOf(file))) {
    const mesh = toMetres(await readTetMesh(bytes, file, readSibling), options.units);
    if (options.tetsGiven) onWarning(`${file}: a tet mesh keeps its own tets, so --tets does nothing.`);
    checkSize(mesh.positions, mesh.tets);
    return mesh;
  }
  const parts = await readSurfaces(bytes, file, readSibling);
  if (parts.length > 1) onWarning(`${file}: its ${parts.length} parts are meshed together as one shape.`);
  const surface = toMetres(mendWinding(joinSurfaces(file, parts)), options.units);
  checkSize(surface.positions, surface.triangles);
  return coverSurface(surface, { tets: options.tets }).lattice;
}
