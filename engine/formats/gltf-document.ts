import { BufferUtils, type Document, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import type { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { DRACO, type GltfJson, gltfSchema, humanBonesOf } from './gltf-schema.ts';
import type { ReadSibling } from './mesh-parts.ts';
import { EXPORT_AGAIN } from './scanner.ts';

// glTF-Transform trusts its input: it reads past short buffers, takes compressed geometry for zeros and follows cycles
// of nodes for ever. So the parts that hold geometry are checked first, and the rest is left out.

export const MOST_GLTF_NUMBERS = 1e8;
const DEEPEST_NODE = 1000;
const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 } as const;
const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;

/** The nodes, meshes and skins of a .gltf or .glb file, without its materials, images or animations. */
export function readGltfGeometry(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<Document> {
  return readGltfParts(gltfSchema, bytes, file, readSibling);
}

/** @param parts `gltfSchema`, or one made from it that keeps other parts of the file. */
export async function readGltfParts(
  parts: z.ZodType<GltfJson>,
  bytes: Uint8Array,
  file: string,
  readSibling?: ReadSibling,
) {
  try {
    const { text, binary } = unpackGltf(bytes);
    const { extensionsRequired, extensions, ...json } = parse(parts, text, file);
    const instancing = extensionsRequired.find((extension) => /instancing/i.test(extension));
    if (instancing) throw new InputError(file, `the geometry needs ${instancing}`, 'Export it without that.');
    checkReferences(json);
    checkAccessors(json);
    const views = await readViews(json, (uri) => (uri ? readUri(uri, file, readSibling) : binary));
    const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    const usesDraco = dracoViews(json).length > 0;
    if (usesDraco) await (await import('./gltf-draco.ts')).addDracoDecoder(io);
    const bones = humanBonesOf(extensions);
    // Each view gets a buffer of its own, as it may have been decoded.
    const plain = {
      ...json,
      extensionsUsed: usesDraco ? [DRACO] : [],
      buffers: views.map(({ length }, i) => ({ uri: `${i}.bin`, byteLength: length })),
      bufferViews: json.bufferViews.map(({ byteStride }, i) => ({
        buffer: i,
        byteLength: views[i].length,
        byteStride,
      })),
      nodes: json.nodes.map((node, i) => ({ ...node, extras: { humanBone: bones.get(i) } })),
    };
    const resources = Object.fromEntries(views.map((bytes, i) => [`${i}.bin`, bytes]));
    return await io.readJSON({ json: plain as GLTF.IGLTF, resources });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = (error as Error).message.replace(/[\0- ]+/g, ' ').replace(/\.$/, '');
    throw new InputError(file, `this is not valid glTF 2.0: ${reason}`, EXPORT_AGAIN);
  }
}

/** The JSON of a .gltf or .glb file, unchecked. */
export function readGltfJson(bytes: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(unpackGltf(bytes).text));
}

/** Whether a decoded URI names a file relative to the one that holds it. */
export const isBeside = (path: string): boolean => !/^([a-z][a-z\d+.-]*:|[\\/])/i.test(path);

function demand(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

/** A GLB is a 12-byte header, then the JSON and the binary data, each after 8 bytes that start with its length. */
export function unpackGltf(bytes: Uint8Array): { text: Uint8Array; binary: Uint8Array } {
  if (String.fromCharCode(...bytes.subarray(0, 4)) !== 'glTF') return { text: bytes, binary: new Uint8Array() };
  const textEnd = 20 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(12, true);
  demand(textEnd <= bytes.length, 'the file is cut short');
  return { text: bytes.subarray(20, textEnd), binary: bytes.subarray(textEnd + 8) };
}

function parse(parts: z.ZodType<GltfJson>, text: Uint8Array, file: string): GltfJson {
  const { data, error } = parts.safeParse(JSON.parse(new TextDecoder().decode(text)));
  if (data) return data;
  throw new InputError(`${file} /${error.issues[0].path.join('/')}`, error.issues[0].message, EXPORT_AGAIN);
}

export async function readUri(uri: string, file: string, readSibling?: ReadSibling): Promise<Uint8Array> {
  if (uri.startsWith('data:')) return BufferUtils.createBufferFromDataURI(uri);
  const path = decodeURIComponent(uri);
  if (readSibling && isBeside(path)) return readSibling(path);
  throw new InputError(file, `${JSON.stringify(uri)} is not a file beside it`, 'Export one .glb file.');
}

type Geometry = Omit<GltfJson, 'extensionsRequired' | 'extensions'>;

const dracoViews = ({ meshes }: Geometry): number[] =>
  meshes.flatMap(({ primitives }) => primitives.flatMap(({ extensions }) => extensions?.[DRACO]?.bufferView ?? []));

/** The bytes of each buffer view that is used, with meshopt's compression undone. The others are left empty. */
async function readViews(json: Geometry, read: (uri?: string) => Uint8Array | Promise<Uint8Array>) {
  const buffers: Uint8Array[] = [];
  const copy = async ({ buffer, byteOffset, byteLength }: Geometry['bufferViews'][number]) => {
    demand(byteOffset + byteLength <= json.buffers[buffer]?.byteLength, `a view lies outside buffer ${buffer}`);
    const { uri, byteLength: stated } = json.buffers[buffer];
    buffers[buffer] ??= await read(uri);
    demand(buffers[buffer].length >= stated, `buffer ${buffer} has ${buffers[buffer].length} of its ${stated} bytes`);
    return new Uint8Array(buffers[buffer].subarray(byteOffset, byteOffset + byteLength));
  };
  const used = new Set([
    ...dracoViews(json),
    ...json.accessors.flatMap(({ bufferView, sparse }) => [
      bufferView,
      sparse?.indices.bufferView,
      sparse?.values.bufferView,
    ]),
  ]);
  const size = json.bufferViews.reduce((sum, { byteLength }, i) => sum + (used.has(i) ? byteLength : 0), 0);
  demand(size <= 8 * MOST_GLTF_NUMBERS, `its buffer views come to ${Math.round(size / 1e6)} MB`);
  const views: Uint8Array<ArrayBuffer>[] = [];
  for (const [i, view] of json.bufferViews.entries()) {
    const packed = view.extensions?.EXT_meshopt_compression ?? view.extensions?.KHR_meshopt_compression;
    if (!used.has(i)) views.push(new Uint8Array());
    else if (!packed) views.push(await copy(view));
    else {
      const { count, byteStride, mode, filter } = packed;
      demand(count * byteStride === view.byteLength, `buffer view ${i} does not unpack to its own length`);
      const { MeshoptDecoder } = await import('meshoptimizer/decoder');
      await MeshoptDecoder.ready;
      views.push(new Uint8Array(view.byteLength));
      MeshoptDecoder.decodeGltfBuffer(views[i], count, byteStride, await copy(packed), mode, filter);
    }
  }
  return views;
}

function checkReferences(json: Geometry): void {
  const check = (
    kind: 'accessors' | 'meshes' | 'nodes' | 'skins' | 'scenes' | 'bufferViews',
    indices: (number | undefined)[],
  ) => {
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
  check('bufferViews', dracoViews(json));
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
