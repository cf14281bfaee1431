import { InputError } from '../core/errors.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { boundaryTriangles, dropUnusedVertices } from '../core/geometry/surface-edits.ts';
import { readGltfSurfaces } from './gltf-surfaces.ts';
import { extensionOf, type ReadSibling, stemOf } from './mesh-parts.ts';
import { readObj } from './obj.ts';
import { readPly } from './ply.ts';
import { EXPORT_AGAIN } from './scanner.ts';
import { readStl } from './stl.ts';
import { readTetMesh, TET_EXTENSIONS } from './tet-mesh.ts';
import { mendWinding } from './winding.ts';

type Reader = (bytes: Uint8Array, file: string, readSibling?: ReadSibling) => Surface[] | Promise<Surface[]>;

const READERS = new Map<string, Reader>([
  ['.obj', readObj],
  ['.stl', readStl],
  ['.ply', readPly],
  ['.gltf', readGltfSurfaces],
  ['.glb', readGltfSurfaces],
  ...TET_EXTENSIONS.map((extension) => [extension, readBoundary] as const),
]);

/** The named surfaces in a mesh file, by its extension and in its own unit. A tet mesh gives its boundary. */
export async function readSurfaces(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<Surface[]> {
  const read = READERS.get(extensionOf(file));
  if (!read) throw new InputError(file, 'this is not a known mesh format', `Use ${[...READERS.keys()].join(', ')}.`);
  if (bytes.length === 0) throw new InputError(file, 'the file is empty', EXPORT_AGAIN);
  const surfaces = (await read(bytes, file, readSibling)).filter(({ triangles }) => triangles.length > 0);
  if (surfaces.length > 0) return surfaces.map(mendWinding);
  throw new InputError(file, 'there are no faces', 'Export a polygon mesh: points and curves have no inside.');
}

async function readBoundary(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<Surface[]> {
  const mesh = await readTetMesh(bytes, file, readSibling);
  const { positions, paint } = mesh;
  return [dropUnusedVertices({ name: stemOf(file), positions, triangles: boundaryTriangles(mesh), ...paint })];
}
