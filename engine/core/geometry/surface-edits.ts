import type { TetMesh } from './lattice.ts';
import { inverse, marked } from './subsets.ts';
import type { Surface } from './surface.ts';

/** The surface with only the vertices that its triangles use, in their order. */
export function dropUnusedVertices(surface: Surface): Surface {
  const marks = new Uint8Array(surface.positions.length / 3);
  for (let i = 0; i < surface.triangles.length; i++) marks[surface.triangles[i]] = 1;
  if (!marks.includes(0)) return surface;
  const used = marked(marks);
  const renumbered = inverse(used, marks.length);
  const triangles = surface.triangles.map((vertex) => renumbered[vertex]);
  return rebuild(surface.name, triangles, (read, width) => {
    const values = read(surface);
    return (
      values &&
      new Float32Array(width * used.length).map((_, i) => values[width * used[Math.floor(i / width)] + (i % width)])
    );
  });
}

/** One surface of them all. Paint that only some have is 0 on the rest. */
export function joinSurfaces(name: string, parts: readonly Surface[]): Surface {
  if (parts.length === 1) return { ...parts[0], name };
  const triangles = new Uint32Array(parts.reduce((sum, part) => sum + part.triangles.length, 0));
  const firstVertices: number[] = [];
  let [vertexCount, corner] = [0, 0];
  for (const part of parts) {
    firstVertices.push(vertexCount);
    for (const vertex of part.triangles) triangles[corner++] = vertexCount + vertex;
    vertexCount += part.positions.length / 3;
  }
  return rebuild(name, triangles, (read, width) => {
    if (!parts.some(read)) return undefined;
    const values = new Float32Array(width * vertexCount);
    for (const [i, part] of parts.entries()) values.set(read(part) ?? [], width * firstVertices[i]);
    return values;
  });
}

type Attribute = (surface: Surface) => Float32Array | undefined;

function rebuild(
  name: string,
  triangles: Uint32Array,
  make: (read: Attribute, width: number) => Float32Array | undefined,
): Surface {
  return {
    name,
    triangles,
    positions: make(({ positions }) => positions, 3) ?? new Float32Array(),
    pinMask: make(({ pinMask }) => pinMask, 1),
    fibres: make(({ fibres }) => fibres, 3),
    tendon: make(({ tendon }) => tendon, 1),
  };
}

const OUTWARD_FACES = [
  [0, 2, 1],
  [0, 1, 3],
  [1, 2, 3],
  [2, 0, 3],
];

/** The faces that belong to one tet only, wound outwards. */
export function boundaryTriangles({ tets }: TetMesh): Uint32Array {
  const lone = new Map<string, number[]>();
  for (let first = 0; first < tets.length; first += 4) {
    for (const corners of OUTWARD_FACES) {
      const face = corners.map((corner) => tets[first + corner]);
      const key = face.toSorted((a, b) => a - b).join();
      if (!lone.delete(key)) lone.set(key, face);
    }
  }
  return Uint32Array.from([...lone.values()].flat());
}
