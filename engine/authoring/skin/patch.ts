import type { Neighbours } from './neighbours.ts';

/** Some of a mesh's vertices, for work that most of them do not need. */
export class Patch {
  private readonly members: Uint32Array;
  private readonly isMember: Uint8Array;
  private readonly next: Float32Array;
  private count = 0;
  /** How many of the members have all their neighbours in it. */
  private inner = 0;

  constructor(private readonly neighbours: Neighbours) {
    this.members = new Uint32Array(neighbours.count);
    this.isMember = new Uint8Array(neighbours.count);
    this.next = new Float32Array(3 * neighbours.count);
  }

  get vertices(): Uint32Array {
    return this.members.subarray(0, this.count);
  }

  clear(): void {
    this.isMember.fill(0);
    this.count = this.inner = 0;
  }

  add(vertex: number): void {
    if (this.isMember[vertex]) return;
    this.isMember[vertex] = 1;
    this.members[this.count++] = vertex;
  }

  /** Adds one ring. */
  grow(): void {
    const { starts, list } = this.neighbours;
    for (const end = this.count; this.inner < end; this.inner++) {
      const vertex = this.members[this.inner];
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) this.add(list[i]);
    }
  }

  /** Moves each member's vector towards the mean of itself and its neighbours, by its share of the way or by all of it. */
  relax(vectors: Float32Array, passes: number, shares?: Float32Array): void {
    const { members, next, count } = this;
    const { starts, list } = this.neighbours;
    for (let pass = 0; pass < passes; pass++) {
      for (let k = 0; k < count; k++) {
        const vertex = members[k];
        const end = starts[vertex + 1];
        let x = vectors[3 * vertex];
        let y = vectors[3 * vertex + 1];
        let z = vectors[3 * vertex + 2];
        for (let i = starts[vertex]; i < end; i++) {
          const at = 3 * list[i];
          x += vectors[at];
          y += vectors[at + 1];
          z += vectors[at + 2];
        }
        const scale = 1 / (end - starts[vertex] + 1);
        next[3 * k] = scale * x;
        next[3 * k + 1] = scale * y;
        next[3 * k + 2] = scale * z;
      }
      for (let k = 0; k < count; k++) {
        const at = 3 * members[k];
        const share = shares ? shares[members[k]] : 1;
        vectors[at] += share * (next[3 * k] - vectors[at]);
        vectors[at + 1] += share * (next[3 * k + 1] - vectors[at + 1]);
        vectors[at + 2] += share * (next[3 * k + 2] - vectors[at + 2]);
      }
    }
  }
}
