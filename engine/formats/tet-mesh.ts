import { InputError } from '../core/errors.ts';
import { readGmsh } from './gmsh.ts';
import { extensionOf, type ReadSibling, stemOf, type TetFile } from './mesh-parts.ts';
import { readTetGen } from './tetgen.ts';
import { readVtk } from './vtk.ts';

export const TET_EXTENSIONS = ['.node', '.ele', '.msh', '.vtk'];

/** Reads a file with one of `TET_EXTENSIONS`, in its own unit. Either file of a TetGen pair stands for both. */
export async function readTetMesh(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<TetFile> {
  const extension = extensionOf(file);
  if (extension === '.vtk') return readVtk(bytes, file);
  if (extension === '.msh') return readGmsh(bytes, file);
  const lower = extension === '.node' ? '.ele' : '.node';
  const twinExtension = file.endsWith(extension) ? lower : lower.toUpperCase();
  const twinName = stemOf(file) + twinExtension;
  if (!readSibling) throw new InputError(file, `it needs ${twinName} too`, 'Pass a way to read that file.');
  const twin = { bytes: await readSibling(twinName), file: file.slice(0, -extension.length) + twinExtension };
  return extension === '.node' ? readTetGen({ bytes, file }, twin) : readTetGen(twin, { bytes, file });
}
