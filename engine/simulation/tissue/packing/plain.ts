import type { PackedTissue } from './pack.ts';

/** A packed model as it can be posted between threads. The kernels have no need of its `source`. */
export type PlainPacked = Omit<PackedTissue, 'header' | 'source'>;

export const plainPacked = ({ header: _, source: __, ...plain }: PackedTissue): PlainPacked => plain;

export function revivePacked(
  plain: PlainPacked,
  source: PackedTissue['source'] = { fields: [], muscles: [], links: [] },
): PackedTissue {
  const header = new Uint32Array(plain.model.buffer);
  return { ...plain, source, header: (index) => header[index] };
}
