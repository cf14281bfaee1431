const PAGE = 65536;
/** 4 GiB, all that WebAssembly can address, and 16 MiB, which holds an arm. */
const MAX_PAGES = 65536;
const MIN_PAGES = 256;
const CACHE_LINE = 64;
/** The kernels are compiled on the promise that nothing lives this low. */
const RESERVED = 1024;

export interface Block {
  readonly at: number;
  readonly size: number;
}

/** The kernels' shared memory. Characters of one model come and go in equal sizes, so freed blocks are reused whole. */
export class Heap {
  readonly memory = createSharedMemory(MAX_PAGES);
  private end = RESERVED;
  private readonly free: Block[] = [];

  /** A zeroed block of each size in bytes, or none if they do not all fit. */
  allocate(sizes: readonly number[]): Block[] {
    const blocks: Block[] = [];
    try {
      for (const bytes of sizes) blocks.push(this.take(Math.ceil(bytes / CACHE_LINE) * CACHE_LINE));
    } catch (cause) {
      this.release(blocks);
      const problem = `memory ran out at ${Math.round(this.end / 1e6)} MB`;
      throw new RangeError(`There is no room for more tissue: ${problem}. Use a lower quality, or fewer bodies.`, {
        cause,
      });
    }
    return blocks;
  }

  store(contents: readonly Uint8Array[]): Block[] {
    const blocks = this.allocate(contents.map(({ length }) => length));
    for (const [i, { at }] of blocks.entries()) new Uint8Array(this.memory.buffer).set(contents[i], at);
    return blocks;
  }

  bytesInUse(): number {
    return this.free.reduce((bytes, { size }) => bytes - size, this.end);
  }

  release(blocks: readonly Block[]): void {
    this.free.push(...blocks);
  }

  private take(size: number): Block {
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
}

/** Shared memory reserves addresses for its maximum at once, which a small device may refuse. */
function createSharedMemory(maximum: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
  } catch (error) {
    if (maximum <= MIN_PAGES) throw error;
    return createSharedMemory(maximum / 2);
  }
}
