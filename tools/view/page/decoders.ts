import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { unpack } from '../../../api/browser/embedded.ts';
import { readGltfJson } from '../../../engine/formats/gltf-document.ts';

/** Gives a loader the decoders that a file needs, which are fetched only then. Returns the function that frees them. */
export async function addDecoders(loader: GLTFLoader, bytes: Uint8Array): Promise<() => void> {
  const used = `${(readGltfJson(bytes) as { extensionsUsed?: string[] }).extensionsUsed}`;
  if (/meshopt/.test(used)) loader.setMeshoptDecoder((await import('meshoptimizer/decoder')).MeshoptDecoder);
  if (!/draco/.test(used)) return () => {};
  const { DRACOLoader } = await import('three/addons/loaders/DRACOLoader.js');
  const files = await Promise.all([
    import('embedded:file/node_modules/three/examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js').then(unpack),
    import('embedded:file/node_modules/three/examples/jsm/libs/draco/gltf/draco_decoder.wasm').then(unpack),
  ]);
  const [js, wasm] = files.map((file) => URL.createObjectURL(new Blob([file])));
  const draco = new DRACOLoader().setDecoderPath({ js, wasm });
  loader.setDRACOLoader(draco);
  return () => {
    draco.dispose();
    for (const url of [js, wasm]) URL.revokeObjectURL(url);
  };
}
