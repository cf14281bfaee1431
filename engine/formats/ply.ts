import { InputError } from '../core/errors.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { dropUnusedVertices } from '../core/geometry/surface-edits.ts';
import { checkPositions, readPaint, stemOf, triangulate } from './mesh-parts.ts';
import { EXPORT_AGAIN, type NumberType, Scanner } from './scanner.ts';

const TYPES = new Map<string, NumberType>([
  ['char', 'i8'],
  ['int8', 'i8'],
  ['uchar', 'u8'],
  ['uint8', 'u8'],
  ['short', 'i16'],
  ['int16', 'i16'],
  ['ushort', 'u16'],
  ['uint16', 'u16'],
  ['int', 'i32'],
  ['int32', 'i32'],
  ['uint', 'u32'],
  ['uint32', 'u32'],
  ['float', 'f32'],
  ['float32', 'f32'],
  ['double', 'f64'],
  ['float64', 'f64'],
]);

const ENCODINGS = new Map<string, Scanner['encoding']>([
  ['ascii', 'text'],
  ['binary_little_endian', 'little-endian'],
  ['binary_big_endian', 'big-endian'],
]);

interface Property {
  readonly name: string;
  readonly type: NumberType;
  /** Only a list has one. */
  readonly lengthType?: NumberType;
  readonly values: number[];
  readonly lists: number[][];
}

interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

export function readPly(bytes: Uint8Array, file: string): Surface[] {
  const scanner = new Scanner(bytes, file);
  const elements = readHeader(scanner);
  readBody(scanner, elements);
  const find = (element: string, property: string) =>
    elements.find(({ name }) => name === element)?.properties.find(({ name }) => name === property);
  const vectors = (prefix: string) => {
    const [x, y, z] = ['x', 'y', 'z'].map((axis) => find('vertex', prefix + axis)?.values);
    if (!x && !y && !z) return undefined;
    if (x && y && z) return x.flatMap((value, i) => [value, y[i], z[i]]);
    throw new InputError(file, `vertices lack one of ${prefix}x, ${prefix}y and ${prefix}z`, EXPORT_AGAIN);
  };
  const positions = checkPositions(file, vectors('') ?? []);
  const faces = find('face', 'vertex_indices') ?? find('face', 'vertex_index');
  const paint = readPaint(file, positions.length / 3, (name, width) =>
    width === 3 ? vectors(`${name}_`) : shares(find('vertex', name)),
  );
  const triangles = triangulate(file, positions, faces?.lists ?? []);
  return [dropUnusedVertices({ name: stemOf(file), positions, triangles, ...paint })];
}

/** A byte is a flag if it is only ever 0 or 1, and otherwise runs to 255 as colours do. */
function shares(property: Property | undefined): number[] | undefined {
  const scaled = property?.type === 'u8' && property.values.some((value) => value > 1);
  return scaled ? property.values.map((value) => value / 255) : property?.values;
}

function readHeader(scanner: Scanner): Element[] {
  const elements: Element[] = [];
  const typeOf = (word: string) => TYPES.get(word) ?? scanner.unexpected('a PLY number type', word);
  const lowerRow = () => scanner.row().map((word) => word.toLowerCase());
  let encoding: Scanner['encoding'] = 'text';
  scanner.expect('ply');
  for (let [keyword, ...words] = lowerRow(); keyword !== 'end_header'; [keyword, ...words] = lowerRow()) {
    if (keyword === 'format') {
      encoding = ENCODINGS.get(words[0]) ?? scanner.unexpected('ascii or a binary format', words[0]);
    } else if (keyword === 'element') {
      elements.push({ name: words[0], count: scanner.count(words[1]), properties: [] });
    } else if (keyword === 'property' && elements.length > 0) {
      const lengthType = words[0] === 'list' ? typeOf(words.splice(0, 2)[1]) : undefined;
      elements.at(-1)?.properties.push({ name: words[1], type: typeOf(words[0]), lengthType, values: [], lists: [] });
    } else if (keyword !== 'comment' && keyword !== 'obj_info') {
      scanner.unexpected('"end_header"', keyword);
    }
  }
  scanner.encoding = encoding;
  return elements;
}

function readBody(scanner: Scanner, elements: readonly Element[]): void {
  for (const { count, properties } of elements.filter(({ properties }) => properties.length > 0)) {
    for (let i = 0; i < count; i++) {
      for (const { type, lengthType, values, lists } of properties) {
        if (lengthType) lists.push(scanner.values(type, scanner.value(lengthType)));
        else values.push(scanner.value(type));
      }
    }
  }
  if (scanner.row().length > 0) scanner.fail('there is more data than the header counts');
}
