import fallBackward from '../assets/clips/fall-backward.json';
import fallForward from '../assets/clips/fall-forward.json';
import fallLeft from '../assets/clips/fall-left.json';
import getUpBack from '../assets/clips/get-up-back.json';
import getUpFront from '../assets/clips/get-up-front.json';
import { prepareGetUp } from '../engine/authoring/motion/get-up.ts';
import { clipFromKeys, keyedClipSchema } from '../engine/authoring/motion/keyed-clip.ts';
import type { Reflexes } from '../engine/simulation/modes.ts';
import type { Clip } from '../engine/simulation/motion/clip.ts';
import { type Figure, standsOnFloor } from '../engine/simulation/skeleton/figure.ts';
import { loadMotion } from './load-motion.ts';
import type { Platform } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

/** How a character breaks a fall, and how it gets up: by the built-in key poses, or by its own `getUp` clips. */
export async function loadReflexes(
  platform: Platform,
  { figure, getUpFiles }: SceneCharacter,
): Promise<Omit<Reflexes, 'model'>> {
  if (!standsOnFloor(figure)) return { falls: [], rises: [] };
  const read = async (file: string) => {
    const { reference } = await loadMotion(platform, figure, { file, loop: false, retarget: true, posed: true });
    return prepareGetUp(figure, reference, file);
  };
  const rises = getUpFiles
    ? await Promise.all(getUpFiles.map(read))
    : [getUpFront, getUpBack].map((keys) => prepareGetUp(figure, builtIn(figure, keys), 'reflexes'));
  const falls = [fallForward, fallBackward, fallLeft, mirrored(fallLeft)].map((keys) => builtIn(figure, keys));
  return { falls, rises };
}

/** Leaves out the joints that the figure lacks. */
function builtIn(figure: Figure, keys: { joints: object }): Clip {
  const joints = Object.entries(keys.joints).filter(([role]) => figure.bones.some((bone) => bone.role === role));
  return clipFromKeys(figure, keyedClipSchema.parse({ ...keys, joints: Object.fromEntries(joints) }), 'reflexes');
}

function mirrored(keys: { joints: Record<string, number[][]> }): { joints: object } {
  const joints = Object.entries(keys.joints).map(([role, track]) => [
    role.replace(/^(left|right)/, (side) => (side === 'left' ? 'right' : 'left')),
    track.map(([phase, x, y, z]) => [phase, x, -y, -z]),
  ]);
  return { ...keys, joints: Object.fromEntries(joints) };
}
