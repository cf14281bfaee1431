import type { WebIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';

/** A module of its own, so that the decoder is fetched only for a file that needs it. */
export async function addDracoDecoder(io: WebIO): Promise<void> {
  io.registerExtensions([KHRDracoMeshCompression]);
  io.registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule() });
}
