import { takeFromBvh } from '../engine/authoring/motion/bvh-take.ts';
import type { Take } from '../engine/authoring/rig/rig.ts';
import { readBvh } from '../engine/formats/bvh.ts';
import type { ReadSibling } from '../engine/formats/mesh-parts.ts';
import { decodeText } from '../engine/formats/text.ts';

export { recordedClip } from '../engine/authoring/motion/recorded-clip.ts';

export function readBvhTake(bytes: Uint8Array, file: string): Take {
  return takeFromBvh(readBvh(decodeText(bytes, file), file));
}

/** @param name Which of its animations. */
export async function readGltfTake(bytes: Uint8Array, file: string, name?: string, readSibling?: ReadSibling) {
  const { readGltfAnimation } = await import('../engine/formats/gltf-animation.ts');
  const { takeFromGltf } = await import('../engine/authoring/motion/gltf-take.ts');
  return takeFromGltf(await readGltfAnimation(bytes, file, name, readSibling), file);
}
