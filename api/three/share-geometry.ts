import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three';

/**
 * A geometry on the same arrays, so that a crowd holds its model once. The attributes are new objects, because
 * disposing of a geometry frees the GPU buffers of its attributes, whoever else draws them.
 */
export function shareGeometry(source: BufferGeometry): BufferGeometry {
  const { name, morphAttributes, morphTargetsRelative, userData, index } = source;
  const shared = Object.assign(new BufferGeometry(), { name, morphAttributes, morphTargetsRelative, userData });
  const buffers = new Map<InterleavedBuffer, InterleavedBuffer>();
  for (const [key, attribute] of Object.entries(source.attributes)) {
    if ('data' in attribute) {
      const { data, itemSize, offset, normalized } = attribute;
      const buffer = buffers.get(data) ?? new InterleavedBuffer(data.array, data.stride);
      buffers.set(data, buffer);
      shared.setAttribute(key, new InterleavedBufferAttribute(buffer, itemSize, offset, normalized));
    } else shared.setAttribute(key, shareAttribute(attribute));
  }
  for (const { start, count, materialIndex } of source.groups) shared.addGroup(start, count, materialIndex);
  shared.setDrawRange(source.drawRange.start, source.drawRange.count);
  return shared.setIndex(index && shareAttribute(index));
}

function shareAttribute(attribute: BufferAttribute): BufferAttribute {
  // Its class decodes its array, and would copy it.
  if ('isFloat16BufferAttribute' in attribute) return attribute.clone();
  const { array, itemSize, normalized, name, gpuType } = attribute;
  return Object.assign(new BufferAttribute(array, itemSize, normalized), { name, gpuType });
}
