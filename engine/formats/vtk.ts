import type { TetMesh } from '../core/geometry/lattice.ts';
import { ONLY_TETS, readPaint, type TetFile, tetFile } from './mesh-parts.ts';
import { type NumberType, Scanner } from './scanner.ts';

const TETRA = 10;
/** Corners come first in these: linear, quadratic and Lagrange tets. */
const TET_TYPES = [TETRA, 24, 71];
/** Points, lines and faces, which are passed over. */
const isFlat = (cellType: number): boolean => cellType < TETRA || [21, 22, 23, 28, 68, 69].includes(cellType);

export interface VtkTets extends TetMesh {
  readonly fill: Float32Array;
  /** The muscle that each tet belongs to; 0 if left out. */
  readonly muscle?: ArrayLike<number>;
}

/** Binary legacy VTK 3.0, with the cell data `muscle` and `fill`. */
export function writeVtk({ positions, tets, fill, muscle }: VtkTets): Uint8Array {
  const count = tets.length / 4;
  const cells = new Int32Array(5 * count).map((_, i) => (i % 5 === 0 ? 4 : tets[i - 1 - Math.floor(i / 5)]));
  const chunks = [
    '# vtk DataFile Version 3.0\nFascicle tets, in metres\nBINARY\nDATASET UNSTRUCTURED_GRID\n',
    `POINTS ${positions.length / 3} float\n`,
    positions,
    `\nCELLS ${count} ${cells.length}\n`,
    cells,
    `\nCELL_TYPES ${count}\n`,
    new Int32Array(count).fill(TETRA),
    `\nCELL_DATA ${count}\nSCALARS muscle int 1\nLOOKUP_TABLE default\n`,
    muscle ? new Int32Array(muscle) : new Int32Array(count),
    '\nSCALARS fill float 1\nLOOKUP_TABLE default\n',
    fill,
    '\n',
  ].map((chunk) => (typeof chunk === 'string' ? new TextEncoder().encode(chunk) : bigEndian(chunk)));
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

function bigEndian({ buffer, byteOffset, length }: Float32Array | Int32Array): Uint8Array {
  const words = new Int32Array(buffer, byteOffset, length);
  const view = new DataView(new ArrayBuffer(4 * length));
  for (let i = 0; i < length; i++) view.setInt32(4 * i, words[i]);
  return new Uint8Array(view.buffer);
}

const TYPE_NAMES: Record<NumberType, string> = {
  i8: 'char signed_char vtktypeint8',
  u8: 'unsigned_char vtktypeuint8',
  i16: 'short vtktypeint16',
  u16: 'unsigned_short vtktypeuint16',
  i32: 'int vtkidtype vtktypeint32',
  u32: 'unsigned_int vtktypeuint32',
  i64: 'long unsigned_long vtktypeint64 vtktypeuint64',
  f32: 'float',
  f64: 'double',
};

/** Numbers an item, for the attributes whose header is a name and a type. */
const WIDTHS = new Map(
  Object.entries({ vectors: 3, normals: 3, tensors: 9, tensors6: 6, global_ids: 1, pedigree_ids: 1 }),
);

/** The attributes of the points, or of the cells. */
interface Table {
  count: number;
  readonly arrays: Map<string, number[]>;
}

/** A legacy unstructured grid, as text or binary, with cells listed either way: by count, or by offset as in 5.1. */
export function readVtk(bytes: Uint8Array, file: string): TetFile {
  const scanner = new Scanner(bytes, file);
  readHeader(scanner);
  const { points, cells, cellTypes, pointData, cellData } = readSections(scanner);
  if (cells.length !== cellTypes.length) scanner.fail(`${cells.length} cells have ${cellTypes.length} types`);
  const tets = [...cells.keys()].filter((cell) => !isFlat(cellTypes[cell]));
  for (const cell of tets) {
    if (TET_TYPES.includes(cellTypes[cell]) && cells[cell].length >= 4) continue;
    scanner.fail(`cell ${cell} is of type ${cellTypes[cell]}, with ${cells[cell].length} points`, ONLY_TETS);
  }
  const fill = cellData.arrays.get('fill');
  const corners = tets.flatMap((cell) => cells[cell].slice(0, 4));
  return tetFile(file, points, corners, {
    fill: fill && tets.map((cell) => fill[cell]),
    paint: readPaint(file, points.length / 3, (name) => pointData.arrays.get(name)),
  });
}

function readHeader(scanner: Scanner): void {
  if (!(scanner.accept('#') && scanner.accept('vtk'))) {
    scanner.unexpected('"# vtk DataFile"', scanner.line(), 'Save it in the legacy VTK format.');
  }
  scanner.line();
  scanner.line();
  const binary = scanner.accept('BINARY');
  if (!binary) scanner.expect('ASCII');
  scanner.expect('DATASET');
  if (!scanner.accept('UNSTRUCTURED_GRID')) scanner.unexpected('UNSTRUCTURED_GRID', scanner.word(), ONLY_TETS);
  if (binary) scanner.encoding = 'big-endian';
}

function readSections(scanner: Scanner) {
  const newTable = (): Table => ({ count: 0, arrays: new Map() });
  const [pointData, cellData] = [newTable(), newTable()];
  let [points, cells, cellTypes]: [number[], number[][], number[]] = [[], [], []];
  let table = newTable();
  for (let row = heading(scanner); row.length > 0; row = heading(scanner)) {
    const [keyword, count] = row;
    if (keyword === 'points') points = readArray(scanner, row[2], 3 * scanner.count(count));
    else if (keyword === 'cells') cells = readCells(scanner, scanner.count(count), scanner.count(row[2]));
    else if (keyword === 'cell_types') cellTypes = scanner.values('i32', scanner.count(count));
    else if (keyword === 'point_data' || keyword === 'cell_data') {
      table = keyword === 'point_data' ? pointData : cellData;
      table.count = scanner.count(count);
    } else readAttribute(scanner, row, table);
  }
  return { points, cells, cellTypes, pointData, cellData };
}

/** The next line's words in lower case. Any array may be followed by metadata, which ends at an empty line. */
function heading(scanner: Scanner): string[] {
  skipMetadata(scanner);
  return scanner.row().map((word) => word.toLowerCase());
}

function skipMetadata(scanner: Scanner): void {
  if (!scanner.accept('METADATA')) return;
  scanner.line();
  while (scanner.line() !== '');
}

function readArray(scanner: Scanner, typeName: string, count: number): number[] {
  const type = (Object.keys(TYPE_NAMES) as NumberType[]).find((key) => TYPE_NAMES[key].split(' ').includes(typeName));
  return scanner.values(type ?? scanner.unexpected('a VTK number type', typeName), count);
}

function readCells(scanner: Scanner, count: number, size: number): number[][] {
  if (!scanner.accept('OFFSETS'))
    return Array.from({ length: count }, () => scanner.values('i32', scanner.value('i32')));
  const offsets = readArray(scanner, scanner.line().toLowerCase(), count);
  skipMetadata(scanner);
  scanner.expect('CONNECTIVITY');
  const connectivity = readArray(scanner, scanner.line().toLowerCase(), size);
  if (offsets.some((offset, i) => offset < (offsets[i - 1] ?? 0) || offset > size)) {
    scanner.fail('the cell offsets are out of order');
  }
  return offsets.slice(1).map((end, cell) => connectivity.slice(offsets[cell], end));
}

function readAttribute(scanner: Scanner, [keyword, name, ...rest]: string[], { count, arrays }: Table): void {
  const width = WIDTHS.get(keyword);
  if (width) arrays.set(name, readArray(scanner, rest[0], width * count));
  else if (keyword === 'scalars') {
    if (scanner.accept('LOOKUP_TABLE')) scanner.line();
    arrays.set(name, readArray(scanner, rest[0], scanner.count(rest[1] ?? 1) * count));
  } else if (keyword === 'field') {
    for (let left = scanner.count(rest[0]); left > 0; left--) {
      const [field, components, tuples, type] = heading(scanner);
      arrays.set(field, readArray(scanner, type, scanner.count(components) * scanner.count(tuples)));
    }
  } else if (keyword === 'texture_coordinates') readArray(scanner, rest[1], scanner.count(rest[0]) * count);
  else if (keyword === 'color_scalars') scanner.values('u8', scanner.count(rest[0]) * count);
  else if (keyword === 'lookup_table') scanner.values('u8', 4 * scanner.count(rest[0]));
  else scanner.unexpected('a VTK section such as CELLS', keyword);
}
