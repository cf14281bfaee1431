import { BufferUtils, type Document, GLB_BUFFER, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import type { ReadSibling } from './mesh-parts.ts';
import { EXPORT_AGAIN } from './scanner.ts';

// glTF-Transform trusts its input: it reads past short buffers, takes compressed geometry for zeros and follows cycles
// of nodes for ever. So the parts that hold geometry are checked first, and the rest is left out.

export const MOST_GLTF_NUMBERS = 1e8;
const DEEPEST_NODE = 1000;
const UNREADABLE_EXTENSION = /draco|meshopt|instancing/i;
const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 } as const;
const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;

const whole = z.int().min(0);
const name = z.string().optional();
const numbers = (length: number) => z.array(z.number()).length(length).optional();
const list = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).default([]);
const inView = { bufferView: whole, byteOffset: whole.default(0) };
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);

export const gltfSchema = z.object({
  asset: z.object({ version: z.literal('2.0') }),
  extensionsRequired: z.array(z.string()).default([]),
  buffers: list({ uri: z.string().optional(), byteLength: whole }),
  bufferViews: list({
    buffer: whole,
    byteOffset: whole.default(0),
    byteLength: whole,
    byteStride: whole.min(4).optional(),
  }),
  accessors: list({
    ...inView,
    bufferView: whole.optional(),
    componentType,
    normalized: z.boolean().optional(),
    count: whole,
    type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
    sparse: z
      .object({ count: whole, indices: z.object({ ...inView, componentType }), values: z.object(inView) })
      .optional(),
  }),
  meshes: list({
    name,
    primitives: list({
      attributes: z.record(z.string(), whole),
      indices: whole.optional(),
      mode: z.literal([0, 1, 2, 3, 4, 5, 6]).optional(),
    }),
  }),
  skins: list({ joints: z.array(whole), inverseBindMatrices: whole.optional() }),
  nodes: list({
    name,
    mesh: whole.optional(),
    skin: whole.optional(),
    children: z.array(whole).default([]),
    matrix: numbers(16),
    translation: numbers(3),
    rotation: numbers(4),
    scale: numbers(3),
  }),
  scenes: list({ nodes: z.array(whole).default([]) }),
  scene: whole.optional(),
});

type Json = z.infer<typeof gltfSchema>;

/** The nodes, meshes and skins of a .gltf or .glb file, without its materials, images or animations. */
export function readGltfGeometry(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<Document> {
  return readGltfParts(gltfSchema, bytes, file, readSibling);
}

/** @param parts `gltfSchema`, or one made from it that keeps other parts of the file. */
export async function readGltfParts(
  parts: z.ZodType<Json>,
  bytes: Uint8Array,
  file: string,
  readSibling?: ReadSibling,
) {
  try {
    const { text, binary } = unpack(bytes);
    const { extensionsRequired, ...json } = parse(parts, text, file);
    const compression = extensionsRequired.find((extension) => UNREADABLE_EXTENSION.test(extension));
    if (compression) throw new InputError(file, `the geometry needs ${compression}`, 'Export it without that.');
    checkReferences(json);
    checkAccessors(json);
    const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
    for (const [i, buffer] of json.buffers.entries()) {
      const data = buffer.uri ? await readUri(buffer.uri, file, readSibling) : binary;
      demand(data.length >= buffer.byteLength, `buffer ${i} has ${data.length} of its ${buffer.byteLength} bytes`);
      buffer.uri &&= `${i}.bin`;
      resources[buffer.uri || GLB_BUFFER] = new Uint8Array(data);
    }
    const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    return await io.readJSON({ json: json as GLTF.IGLTF, resources });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = (error as Error).message.replace(/[\0- ]+/g, ' ').replace(/\.$/, '');
    throw new InputError(file, `this is not valid glTF 2.0: ${reason}`, EXPORT_AGAIN);
  }
}

/** The JSON of a .gltf or .glb file, unchecked. */
export function readGltfJson(bytes: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(unpack(bytes).text));
}

/** Whether a decoded URI names a file relative to the one that holds it. */
export const isBeside = (path: string): boolean => !/^([a-z][a-z\d+.-]*:|[\\/])/i.test(path);

function demand(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

/** A GLB is a 12-byte header, then the JSON and the binary data, each after 8 bytes that start with its length. */
function unpack(bytes: Uint8Array): { text: Uint8Array; binary: Uint8Array } {
  if (String.fromCharCode(...bytes.subarray(0, 4)) !== 'glTF') return { text: bytes, binary: new Uint8Array() };
  const textEnd = 20 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(12, true);
  demand(textEnd <= bytes.length, 'the file is cut short');
  return { text: bytes.subarray(20, textEnd), binary: bytes.subarray(textEnd + 8) };
}

function parse(parts: z.ZodType<Json>, text: Uint8Array, file: string): Json {
  const { data, error } = parts.safeParse(JSON.parse(new TextDecoder().decode(text)));
  if (data) return data;
  throw new InputError(`${file} /${error.issues[0].path.join('/')}`, error.issues[0].message, EXPORT_AGAIN);
}

async function readUri(uri: string, file: string, readSibling?: ReadSibling): Promise<Uint8Array> {
  if (uri.startsWith('data:')) return BufferUtils.createBufferFromDataURI(uri);
  const path = decodeURIComponent(uri);
  if (readSibling && isBeside(path)) return readSibling(path);
  throw new InputError(file, `its buffer ${JSON.stringify(uri)} is not a file beside it`, 'Export one .glb file.');
}

type Geometry = Omit<Json, 'extensionsRequired'>;

function checkReferences(json: Geometry): void {
  const check = (kind: 'accessors' | 'meshes' | 'nodes' | 'skins' | 'scenes', indices: (number | undefined)[]) => {
    for (const i of indices) demand(i === undefined || i < json[kind].length, `there is no /${kind}/${i}`);
  };
  const primitives = json.meshes.flatMap((mesh) => mesh.primitives);
  check(
    'accessors',
    primitives.flatMap(({ attributes, indices }) => [...Object.values(attributes), indices]),
  );
  check(
    'accessors',
    json.skins.map((skin) => skin.inverseBindMatrices),
  );
  check(
    'meshes',
    json.nodes.map((node) => node.mesh),
  );
  check(
    'skins',
    json.nodes.map((node) => node.skin),
  );
  check(
    'nodes',
    [
      ...json.nodes.map((node) => node.children),
      ...json.scenes.map((scene) => scene.nodes),
      ...json.skins.map((skin) => skin.joints),
    ].flat(),
  );
  check('scenes', [json.scene]);
  const parents: (number | undefined)[] = [];
  for (const [parent, { children }] of json.nodes.entries()) {
    for (const child of children) {
      demand(parents[child] === undefined, `node ${child} has two parents`);
      parents[child] = parent;
    }
  }
  for (const node of json.nodes.keys()) {
    let depth = 0;
    for (let above = parents[node]; above !== undefined && depth <= DEEPEST_NODE; above = parents[above]) depth++;
    demand(depth <= DEEPEST_NODE, `node ${node} is in a loop, or over ${DEEPEST_NODE} deep`);
  }
}

function checkAccessors({ buffers, bufferViews, accessors }: Geometry): void {
  for (const [i, { buffer, byteOffset, byteLength }] of bufferViews.entries()) {
    demand(byteOffset + byteLength <= buffers[buffer]?.byteLength, `buffer view ${i} lies outside its buffer`);
  }
  const fits = (at: { bufferView?: number; byteOffset: number }, count: number, size: number) => {
    if (at.bufferView === undefined) return true;
    const view = bufferViews[at.bufferView];
    return at.byteOffset + (count - 1) * (view?.byteStride ?? size) + size <= view?.byteLength;
  };
  let total = 0;
  for (const [i, accessor] of accessors.entries()) {
    const { count, type, sparse } = accessor;
    const size = COMPONENTS[type] * COMPONENT_BYTES[accessor.componentType];
    const sparseFits =
      !sparse ||
      (fits(sparse.values, sparse.count, size) &&
        fits(sparse.indices, sparse.count, COMPONENT_BYTES[sparse.indices.componentType]));
    demand(fits(accessor, count, size) && sparseFits, `accessor ${i} lies outside its buffer view`);
    total += count * COMPONENTS[type];
  }
  demand(total <= MOST_GLTF_NUMBERS, `it holds over ${MOST_GLTF_NUMBERS / 1e6} million numbers`);
}
