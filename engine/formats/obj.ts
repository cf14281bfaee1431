import type { Surface } from '../core/geometry/surface.ts';
import { dropUnusedVertices } from '../core/geometry/surface-edits.ts';
import { checkPositions, stemOf, triangulate } from './mesh-parts.ts';
import { Scanner } from './scanner.ts';

/** Statements that do not bear on the shape of a polygon mesh. */
const IGNORED = new Set(
  'vt vn vp vc s l p mg mtllib usemtl maplib usemap lod bevel c_interp d_interp shadow_obj trace_obj'.split(' '),
);

interface Face {
  readonly object: string;
  readonly group: string;
  readonly corners: number[];
}

/** A surface for each object (`o`); or for each group (`g`), where only the groups tell parts apart. */
export function readObj(bytes: Uint8Array, file: string): Surface[] {
  const { points, faces } = readStatements(new Scanner(bytes, file));
  const positions = checkPositions(file, points);
  const [objects, groups] = [facesBy(faces, 'object'), facesBy(faces, 'group')];
  const byObject = objects.size > 1 || (groups.size < 2 && !objects.has(''));
  return Array.from(byObject ? objects : groups, ([name, polygons]) =>
    dropUnusedVertices({ name: name || stemOf(file), positions, triangles: triangulate(file, positions, polygons) }),
  );
}

function readStatements(scanner: Scanner): { points: number[]; faces: Face[] } {
  const points: number[] = [];
  const faces: Face[] = [];
  let [object, group] = ['', ''];
  for (let row = scanner.row(); row.length > 0; row = scanner.row()) {
    while (row.at(-1) === '\\') row.splice(-1, 1, ...scanner.row());
    const [keyword, words] = [row[0]?.toLowerCase(), row.slice(1)];
    if (keyword === 'v') for (let axis = 0; axis < 3; axis++) points.push(scanner.number(words[axis]));
    else if (keyword === 'f') faces.push({ object, group, corners: readCorners(scanner, words, points.length / 3) });
    else if (keyword === 'o') object = words.join(' ');
    else if (keyword === 'g') group = words.join(' ');
    else if (!IGNORED.has(keyword)) scanner.unexpected('an OBJ statement', row[0], 'Export it as a polygon mesh.');
  }
  return { points, faces };
}

/** Vertices count from 1, or back from the latest if negative. */
function readCorners(scanner: Scanner, words: readonly string[], vertexCount: number): number[] {
  if (words.length < 3) scanner.fail(`a face has only ${words.length} corners`);
  return words.map((word) => {
    const index = scanner.number(word.split('/', 1)[0]);
    if (Number.isInteger(index) && index !== 0 && Math.abs(index) <= vertexCount) {
      return index > 0 ? index - 1 : vertexCount + index;
    }
    return scanner.fail(`a face uses vertex ${index}, but those so far are 1 to ${vertexCount}`);
  });
}

function facesBy(faces: readonly Face[], key: 'object' | 'group'): Map<string, number[][]> {
  const parts = new Map<string, number[][]>();
  for (const face of faces) {
    if (!parts.has(face[key])) parts.set(face[key], []);
    parts.get(face[key])?.push(face.corners);
  }
  return parts;
}
