import { BufferUtils, type GLTF, ImageUtils } from '@gltf-transform/core';
import { InputError } from '../../engine/core/errors.ts';
import { readUri, unpackGltf } from '../../engine/formats/gltf-document.ts';
import type { ReadSibling } from '../../engine/formats/mesh-parts.ts';

const [FLOAT, UNSIGNED_SHORT, UNSIGNED_INT] = [5126, 5123, 5125] as const;
const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4 };

/** A range of a buffer: a buffer view, or what a compression extension unpacks one from. */
interface Range {
  buffer: number;
  byteOffset?: number;
}

/**
 * A glTF file that is only added to. It is held as its own JSON and bytes, since a library's model of it would drop the
 * extensions that it does not know, and renumber what those refer to.
 */
export class GltfFile {
  private readonly chunks: Uint8Array[] = [];
  /** Of the binary data so far. */
  byteLength = 0;

  private constructor(readonly json: GLTF.IGLTF) {}

  /** Its buffers and the images beside it are taken in, as a .glb file has one buffer. Its geometry must have been checked. */
  static async open(bytes: Uint8Array, name: string, readSibling?: ReadSibling): Promise<GltfFile> {
    const { text, binary } = unpackGltf(bytes);
    const file = new GltfFile(JSON.parse(new TextDecoder().decode(text)));
    const { buffers = [], bufferViews = [], images = [] } = file.json;
    const joined: GLTF.IBuffer[] = [{ ...buffers[0], uri: undefined }];
    const places: Required<Range>[] = [];
    for (const [index, buffer] of buffers.entries()) {
      const data = buffer.uri ? await readUri(buffer.uri, name, readSibling) : index === 0 && binary;
      // One with no data stands for what meshopt's views unpack to.
      if (data) places.push({ buffer: 0, byteOffset: file.append(data.subarray(0, buffer.byteLength)) });
      else places.push({ buffer: joined.push(buffer) - 1, byteOffset: 0 });
    }
    for (const range of bufferViews.flatMap((view) => [view, ...Object.values(view.extensions ?? {})] as Range[])) {
      const place = places[range?.buffer];
      if (place) range.buffer = place.buffer;
      if (place?.byteOffset) range.byteOffset = (range.byteOffset ?? 0) + place.byteOffset;
    }
    file.json.buffers = joined;
    for (const image of images) {
      if (!image.uri || image.uri.startsWith('data:')) continue;
      const data = await readUri(image.uri, name, readSibling);
      image.mimeType ??= ImageUtils.getMimeType(data) ?? ImageUtils.extensionToMimeType(image.uri.replace(/^.*\./, ''));
      Object.assign(image, { uri: undefined, bufferView: file.addView(data) });
    }
    if (/\/weights(\/\d+)?"/.test(JSON.stringify(file.json.animations ?? []))) {
      throw new InputError(name, 'it animates morph targets by pointer', 'Export it with plain `weights` tracks.');
    }
    return file;
  }

  addAccessor(type: keyof typeof WIDTHS, values: Float32Array, bounds?: { min: number[]; max: number[] }): number {
    const count = values.length / WIDTHS[type];
    return this.list({ type, componentType: FLOAT, count, bufferView: this.addView(values), ...bounds });
  }

  /** The times of a track's keys. */
  addTimes(times: Float32Array): number {
    return this.addAccessor('SCALAR', times, { min: [times[0]], max: [times[times.length - 1]] });
  }

  /** For each of `lists`, an accessor of `count` vectors that are zero but at the `vertices`. */
  addSparse(count: number, vertices: readonly number[], lists: readonly Float32Array[]): number[] {
    const isShort = count < 2 ** 16;
    const indices = vertices.length > 0 && {
      bufferView: this.addView((isShort ? Uint16Array : Uint32Array).from(vertices)),
      componentType: isShort ? UNSIGNED_SHORT : UNSIGNED_INT,
    };
    return lists.map((values) => {
      const extreme = (pick: typeof Math.min) =>
        [0, 1, 2].map((axis) => {
          const start = vertices.length < count ? 0 : values[axis];
          return values.reduce((most, value, i) => (i % 3 === axis ? pick(most, value) : most), start);
        });
      const sparse = indices
        ? { count: vertices.length, indices, values: { bufferView: this.addView(values) } }
        : undefined;
      return this.list({
        type: 'VEC3',
        componentType: FLOAT,
        count,
        min: extreme(Math.min),
        max: extreme(Math.max),
        sparse,
      });
    });
  }

  /** A 12-byte header, then the JSON and the binary data, each after its length and its kind. */
  toGlb(): Uint8Array {
    (this.json.buffers as GLTF.IBuffer[])[0].byteLength = this.byteLength;
    const text = BufferUtils.pad(new TextEncoder().encode(JSON.stringify(this.json)), 0x20);
    const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
    return BufferUtils.concat([
      words(0x46546c67, 2, 28 + text.length + this.byteLength, text.length, 0x4e4f534a),
      text,
      words(this.byteLength, 0x004e4942),
      ...this.chunks,
    ]);
  }

  private list(accessor: GLTF.IAccessor): number {
    this.json.accessors ??= [];
    return this.json.accessors.push(accessor) - 1;
  }

  private addView({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const start = this.append(new Uint8Array(buffer, byteOffset, byteLength));
    this.json.bufferViews ??= [];
    return this.json.bufferViews.push({ buffer: 0, byteOffset: start, byteLength }) - 1;
  }

  /** Gives where the bytes start. */
  private append(bytes: Uint8Array): number {
    const [start, padded] = [this.byteLength, BufferUtils.pad(bytes as Uint8Array<ArrayBuffer>)];
    this.chunks.push(padded);
    this.byteLength += padded.length;
    return start;
  }
}
