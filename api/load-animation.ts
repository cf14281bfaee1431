import { animationFromBvh } from '../engine/authoring/motion/bvh-source.ts';
import { animationFromNodes } from '../engine/authoring/rig/skinned-skeleton.ts';
import type { SourceAnimation } from '../engine/authoring/rig/source.ts';
import { readBvh } from '../engine/formats/bvh.ts';
import type { ReadSibling } from '../engine/formats/mesh-parts.ts';
import { decodeText } from '../engine/formats/text.ts';

export { recordedClip } from '../engine/authoring/motion/recorded-clip.ts';

/** @param fps In place of its own frame time. */
export function readBvhSource(bytes: Uint8Array, file: string, fps?: number): SourceAnimation {
  return animationFromBvh(readBvh(decodeText(bytes, file), file, fps));
}

/** @param name Which of its animations. */
export async function readGltfSource(bytes: Uint8Array, file: string, name?: string, readSibling?: ReadSibling) {
  const { readGltfAnimation } = await import('../engine/formats/gltf-animation.ts');
  return animationFromNodes(await readGltfAnimation(bytes, file, name, readSibling));
}
