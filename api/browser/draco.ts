import wasm from 'embedded:file/node_modules/draco3dgltf/draco_decoder_gltf.wasm';
import load from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { unpack } from './embedded.ts';

/** Stands in for Draco's own entry point in the browser's bundle, where its .wasm file has no address. */
export default { createDecoderModule: async () => load({ wasmBinary: await unpack({ default: wasm }) }) };
