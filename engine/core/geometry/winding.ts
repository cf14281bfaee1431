import type { Triangles } from './triangles.ts';

/**
 * The surface with each sheet of triangles wound one way: that of most of them. A sheet is joined across edges that
 * have just two triangles, so the wall of a cavity still faces into it.
 */
export function windAlike<Shape extends Triangles>(surface: Shape): Shape {
  const { triangles } = surface;
  const twins = twinEdges(surface);
  if (twins.every((twin, edge) => twin < 0 || triangles[twin] !== triangles[edge])) return surface;
  const rewound = triangles.slice();
  const senses = new Int8Array(triangles.length / 3);
  for (let first = 0; first < senses.length; first++) {
    if (senses[first] !== 0) continue;
    senses[first] = 1;
    const sheet = [first];
    for (const triangle of sheet) {
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const neighbour = Math.floor(twins[edge] / 3);
        if (neighbour < 0 || senses[neighbour] !== 0) continue;
        // Neighbours that agree run along their shared edge from opposite ends.
        senses[neighbour] = triangles[twins[edge]] === triangles[edge] ? -senses[triangle] : senses[triangle];
        sheet.push(neighbour);
      }
    }
    const majority = sheet.reduce((sum, triangle) => sum + senses[triangle], 0) >= 0 ? 1 : -1;
    for (const triangle of sheet)
      if (senses[triangle] !== majority) rewound.subarray(3 * triangle, 3 * triangle + 3).reverse();
  }
  return { ...surface, triangles: rewound };
}

const CROWDED = -2;

/** Edge i runs from corner i to the next of its triangle. Gives the one other edge between the same vertices, or −1. */
function twinEdges({ triangles }: Triangles): Int32Array {
  const end = (edge: number) => triangles[edge % 3 === 2 ? edge - 2 : edge + 1];
  const twins = new Int32Array(triangles.length).fill(-1);
  // An open-addressed table of the first edge between each pair of vertices.
  const bits = Math.ceil(Math.log2(2 * triangles.length + 2));
  const firsts = new Int32Array(2 ** bits).fill(-1);
  for (let edge = 0; edge < triangles.length; edge++) {
    const low = Math.min(triangles[edge], end(edge));
    const high = Math.max(triangles[edge], end(edge));
    let slot = (Math.imul(low, 0x9e3779b1) ^ Math.imul(high, 0x85ebca6b)) >>> (32 - bits);
    let first = firsts[slot];
    while (
      first >= 0 &&
      !(Math.min(triangles[first], end(first)) === low && Math.max(triangles[first], end(first)) === high)
    ) {
      slot = (slot + 1) % firsts.length;
      first = firsts[slot];
    }
    if (first < 0) firsts[slot] = edge;
    else {
      twins[first] = twins[first] === -1 ? edge : CROWDED;
      twins[edge] = first;
    }
  }
  return twins.map((twin, edge) => (twin >= 0 && twins[twin] === edge ? twin : -1));
}
