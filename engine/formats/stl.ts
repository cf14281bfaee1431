import { STLLoader } from 'three/examples/jsm/loaders/STLLoader.js';
import { InputError } from '../core/errors.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { checkPositions, stemOf } from './mesh-parts.ts';
import { EXPORT_AGAIN, Scanner } from './scanner.ts';

const HEADER_BYTES = 84;
const FACET_BYTES = 50;

/** A surface for each solid. A lone one takes the file's name, since exporters sign theirs. */
export function readStl(bytes: Uint8Array, file: string): Surface[] {
  const solids = isBinary(bytes) ? [readBinary(bytes, file)] : readText(new Scanner(bytes, file));
  return solids.map(({ name, corners }) => ({
    name: (solids.length > 1 && name) || stemOf(file),
    ...weld(checkPositions(file, corners)),
  }));
}

interface Solid {
  readonly name: string;
  readonly corners: ArrayLike<number>;
}

/** Binary files may begin with "solid" too, but only they have a zero as the top byte of the facet count. */
const isBinary = (bytes: Uint8Array): boolean => bytes[HEADER_BYTES - 1] === 0;

function readBinary(bytes: Uint8Array, file: string): Solid {
  const facets = new DataView(bytes.buffer, bytes.byteOffset).getUint32(HEADER_BYTES - 4, true);
  const length = HEADER_BYTES + FACET_BYTES * facets;
  if (Math.floor((bytes.length - HEADER_BYTES) / FACET_BYTES) !== facets) {
    throw new InputError(
      file,
      `a binary STL of ${facets} facets takes ${length} bytes, not ${bytes.length}`,
      EXPORT_AGAIN,
    );
  }
  const { buffer } = new Uint8Array(bytes.subarray(0, length));
  return { name: '', corners: new STLLoader().parse(buffer).getAttribute('position').array };
}

function readText(scanner: Scanner): Solid[] {
  const solids: Solid[] = [];
  while (scanner.accept('solid')) {
    const [name, corners] = [scanner.line(), [] as number[]];
    while (scanner.accept('facet')) {
      // Normals are not used, and some exporters write "nan".
      if (scanner.accept('normal')) for (let axis = 0; axis < 3; axis++) scanner.word();
      scanner.expect('outer');
      scanner.expect('loop');
      for (let corner = 0; corner < 3; corner++) {
        scanner.expect('vertex');
        corners.push(...scanner.values('f32', 3));
      }
      scanner.expect('endloop');
      scanner.expect('endfacet');
    }
    scanner.expect('endsolid');
    scanner.line();
    solids.push({ name, corners });
  }
  if (!scanner.accept('')) scanner.expect('solid');
  return solids;
}

/** STL repeats each vertex in every triangle. */
function weld(corners: Float32Array): Omit<Surface, 'name'> {
  const vertices = new Map<string, number>();
  const bits = new Int32Array(corners.map((value) => value + 0).buffer);
  const positions = new Float32Array(corners.length);
  const triangles = new Uint32Array(corners.length / 3).map((_, corner) => {
    const key = `${bits[3 * corner]} ${bits[3 * corner + 1]} ${bits[3 * corner + 2]}`;
    const vertex = vertices.get(key) ?? vertices.size;
    vertices.set(key, vertex);
    positions.set(corners.subarray(3 * corner, 3 * corner + 3), 3 * vertex);
    return vertex;
  });
  return { positions: positions.slice(0, 3 * vertices.size), triangles };
}
