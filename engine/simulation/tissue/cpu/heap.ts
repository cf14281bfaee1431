const PAGE = 65536;
const MAX_PAGES = 65536;
const CACHE_LINE = 64;
/** The kernels are compiled on the promise that nothing lives this low. */
const RESERVED = 1024;

export interface Block {
  readonly at: number;
  readonly size: number;
}

/** The kernels' shared memory. Characters of one model come and go in equal sizes, so freed blocks are reused whole. */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  private end = RESERVED;
  private readonly free: Block[] = [];

  /** A zeroed block. */
  allocate(bytes: number): Block {
    const size = Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    const reusable = this.free.findIndex((block) => block.size === size);
    if (reusable >= 0) {
      const [block] = this.free.splice(reusable, 1);
      new Uint8Array(this.memory.buffer, block.at, size).fill(0);
      return block;
    }
    const missing = Math.ceil((this.end + size - this.memory.buffer.byteLength) / PAGE);
    if (missing > 0) this.memory.grow(missing);
    this.end += size;
    return { at: this.end - size, size };
  }

  store(bytes: Uint8Array): Block {
    const block = this.allocate(bytes.length);
    new Uint8Array(this.memory.buffer).set(bytes, block.at);
    return block;
  }

  bytesInUse(): number {
    return this.free.reduce((bytes, { size }) => bytes - size, this.end);
  }

  release(block: Block): void {
    this.free.push(block);
  }
}
