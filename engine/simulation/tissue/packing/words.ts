import { SPARSE_ENTRY, SPARSE_ROW } from '../../../../shaders/layout.ts';

/** One row of a sparse matrix. */
export type SparseRow = { readonly columns: number[]; readonly values: number[] };

/** A growing buffer of 32-bit words, handed out in quads. */
export class WordBuffer {
  private words = new Uint32Array(1 << 16);
  private floats = new Float32Array(this.words.buffer);
  private quads = 0;

  /** Returns the address of `quads` zeroed quads. */
  allocate(quads: number): number {
    const at = this.quads;
    this.quads += Math.ceil(quads);
    if (4 * this.quads > this.words.length) {
      const grown = new Uint32Array(6 * this.quads);
      grown.set(this.words);
      this.words = grown;
      this.floats = new Float32Array(grown.buffer);
    }
    return at;
  }

  word(record: number, index: number): number {
    return this.words[4 * record + index];
  }

  setWord(record: number, index: number, value: number): void {
    this.words[4 * record + index] = value;
  }

  setFloat(record: number, index: number, value: number): void {
    this.floats[4 * record + index] = value;
  }

  setWords(at: number, values: ArrayLike<number>): void {
    this.words.set(values, 4 * at);
  }

  setFloats(at: number, values: ArrayLike<number>): void {
    this.floats.set(values, 4 * at);
  }

  /** Narrower numbers, from word `index` of a record on. */
  setPacked(record: number, index: number, values: Uint8Array | Uint16Array | Int16Array): void {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    new Uint8Array(this.words.buffer, 4 * (4 * record + index)).set(bytes);
  }

  addWords(values: ArrayLike<number>): number {
    const at = this.allocate(values.length / 4);
    this.setWords(at, values);
    return at;
  }

  addFloats(values: ArrayLike<number>): number {
    const at = this.allocate(values.length / 4);
    this.setFloats(at, values);
    return at;
  }

  addSparse(rows: readonly SparseRow[]): number {
    const entries = rows.reduce((count, row) => count + row.columns.length, 0);
    const at = this.allocate((rows.length * SPARSE_ROW + entries * SPARSE_ENTRY) / 4);
    let next = 4 * at + rows.length * SPARSE_ROW;
    for (const [row, { columns, values }] of rows.entries()) {
      this.setWord(at, row * SPARSE_ROW, next);
      for (let i = 0; i < columns.length; i++, next += SPARSE_ENTRY) {
        this.words[next] = columns[i];
        this.floats[next + 1] = values[i];
      }
      this.setWord(at, row * SPARSE_ROW + 1, next);
    }
    return at;
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.words.buffer.slice(0, 16 * this.quads));
  }
}
