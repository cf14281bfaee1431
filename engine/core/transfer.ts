import { pause } from './pause.ts';

/** Bytes that are copied between two chances to pause. */
const SLICE = 2e6;

type View = Uint8Array<ArrayBuffer>;

/** Rebuilds plain data, with each of its typed arrays replaced. */
function mapArrays<Value>(value: Value, replace: (array: View) => View): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return replace(value as unknown as View) as Value;
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, replace)) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, replace)])) as Value;
}

/** All that the typed arrays in some plain data are views of. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  mapArrays(value, (array) => buffers.add(array.buffer) && array);
  return [...buffers];
}

/** A copy of plain data whose buffers can be given away to a worker. Posting the original would copy them in one long task. */
export async function copyPausing<Value>(value: Value): Promise<Value> {
  const copies = new Map<ArrayBuffer, ArrayBuffer>();
  for (const buffer of buffersOf(value)) {
    const [from, to] = [new Uint8Array(buffer), new Uint8Array(buffer.byteLength)];
    for (let at = 0; at < from.length; at += SLICE) {
      to.set(from.subarray(at, at + SLICE), at);
      await pause();
    }
    copies.set(buffer, to.buffer);
  }
  return mapArrays(value, (array) => {
    const Kind = array.constructor as Uint8ArrayConstructor;
    return new Kind(copies.get(array.buffer) as ArrayBuffer, array.byteOffset, array.length);
  });
}
