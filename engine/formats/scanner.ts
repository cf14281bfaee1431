import { InputError } from '../core/errors.ts';

/** Each with its size in bytes and the way to read it. */
const NUMBER_TYPES = {
  i8: [1, (view, at) => view.getInt8(at)],
  u8: [1, (view, at) => view.getUint8(at)],
  i16: [2, (view, at, little) => view.getInt16(at, little)],
  u16: [2, (view, at, little) => view.getUint16(at, little)],
  i32: [4, (view, at, little) => view.getInt32(at, little)],
  u32: [4, (view, at, little) => view.getUint32(at, little)],
  i64: [8, (view, at, little) => Number(view.getBigInt64(at, little))],
  f32: [4, (view, at, little) => view.getFloat32(at, little)],
  f64: [8, (view, at, little) => view.getFloat64(at, little)],
} satisfies Record<string, [number, (view: DataView, at: number, little: boolean) => number]>;

export type NumberType = keyof typeof NUMBER_TYPES;

export const EXPORT_AGAIN = 'Export the file again.';

/** A file is held as one string, and strings end a little above this. */
const MOST_MEGABYTES = 512;

const WORD = /[^\0- ]+|$/g;
const LINE_END = /\r\n?|\n|$/g;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a mesh file from front to back, as words, lines or binary numbers, and knows where it is when one is wrong. */
export class Scanner {
  /** How `value` reads. */
  encoding: 'text' | 'little-endian' | 'big-endian' = 'text';
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly file: string;
  /** One character a byte. */
  private readonly text: string;
  private at: number;
  /** Where the last thing read began. */
  private start = 0;

  constructor(bytes: Uint8Array, file: string) {
    if (bytes.length > MOST_MEGABYTES * 1e6)
      throw new InputError(file, `is over ${MOST_MEGABYTES} MB`, 'Simplify the mesh.');
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.file = file;
    this.text = new TextDecoder('latin1').decode(bytes);
    this.at = this.text.startsWith('ï»¿') ? 3 : 0;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  fail(problem: string, remedy = EXPORT_AGAIN): never {
    const line = () => this.text.slice(0, this.start).split(/\r\n?|\n/).length;
    const spot = this.encoding === 'text' ? `line ${line()}` : `byte ${this.start}`;
    throw new InputError(`${this.file} ${spot}`, problem, remedy);
  }

  unexpected(wanted: string, found: string | undefined, remedy = EXPORT_AGAIN): never {
    if (!found) this.fail(`${wanted} is missing`, this.done ? `The file may be cut short. ${remedy}` : remedy);
    if (found.includes('\0') || this.text.startsWith('ÿþ')) this.fail('this is not UTF-8 text', 'Save it as UTF-8.');
    this.fail(`expected ${wanted}, but found ${JSON.stringify(found.slice(0, 40))}`, remedy);
  }

  /** The next word, on any line; '' at the end. */
  word(): string {
    WORD.lastIndex = this.at;
    const { 0: word, index } = WORD.exec(this.text) as RegExpExecArray;
    this.start = index;
    this.at = index + word.length;
    return word;
  }

  /** Moves past the next word if it is this one, in either case. */
  accept(keyword: string): boolean {
    const before = this.at;
    if (this.word().toLowerCase() === keyword.toLowerCase()) return true;
    this.at = before;
    return false;
  }

  expect(keyword: string): void {
    if (!this.accept(keyword)) this.unexpected(`"${keyword}"`, this.word());
  }

  /** The rest of this line, trimmed. */
  line(): string {
    LINE_END.lastIndex = this.at;
    const { 0: ending, index } = LINE_END.exec(this.text) as RegExpExecArray;
    const line = utf8.decode(this.bytes.subarray(this.at, index));
    this.start = this.at;
    this.at = index + ending.length;
    return line.trim();
  }

  /** The words of the next line that has any outside a # comment; none at the end. */
  row(): string[] {
    while (!this.done) {
      const line = this.line().split('#', 1)[0].trimEnd();
      if (line) return line.split(/\s+/);
    }
    return [];
  }

  skipPast(marker: string): void {
    const index = this.text.indexOf(marker, this.at);
    if (index < 0) this.unexpected(JSON.stringify(marker.slice(0, 40)), undefined);
    this.at = index + marker.length;
  }

  number(word: string | undefined): number {
    if (word !== undefined && DECIMAL.test(word)) return Number(word);
    this.unexpected(
      'a number',
      word,
      word?.includes(',') ? 'Write decimal points, and spaces between numbers.' : undefined,
    );
  }

  /** A number of things that follow, each of which takes at least a byte. */
  count(given: string | number | undefined): number {
    const count = typeof given === 'number' ? given : this.number(given);
    if (!Number.isInteger(count) || count < 0) this.unexpected('a count', `${count}`);
    if (count > this.bytes.length) this.fail(`the file is too short to hold ${count} items`);
    return count;
  }

  value(type: NumberType): number {
    if (this.encoding === 'text') return this.number(this.word());
    const size = NUMBER_TYPES[type][0];
    this.start = this.at;
    this.at += size;
    if (this.at > this.bytes.length) this.unexpected('a number', undefined);
    return NUMBER_TYPES[type][1](this.view, this.start, this.encoding === 'little-endian');
  }

  values(type: NumberType, count: number): number[] {
    const values: number[] = [];
    for (let left = this.count(count); left > 0; left--) values.push(this.value(type));
    return values;
  }
}

const utf8 = new TextDecoder();
