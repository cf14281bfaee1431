import { mat4n, quatn, vec3n } from 'wgpu-matrix';
import { nodePlatform } from '../../api/node/platform.ts';
import { Runtime } from '../../api/runtime.ts';
import type { Scene } from '../../api/scene.ts';
import type { NodeAnimation } from '../../engine/authoring/rig/skinned-skeleton.ts';
import { placementOf } from '../../engine/authoring/rig/source.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { nodeAnimation } from '../../engine/formats/gltf-keys.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { warn, withProgress } from '../cli/terminal.ts';
import { prepareSkins } from '../run/skins.ts';
import type { CharacterFile } from './character-file.ts';
import type { BakedClip, Shape, ShapeRecorder } from './recording.ts';

/** Ticks before a clip's first, in which the muscles take up their load: the end of a loop, or else its first pose. */
const RUN_UP = 24;
/** A clip loops if no joint ends further than this from how it began, radians. */
const LOOP_GAP = 0.2;

/**
 * Plays a character's own animations as a game would, with the muscles following its skeleton.
 * @param names Each is a name or an index. A file's only animation needs neither.
 */
export async function recordOwnClips(
  scene: Scene,
  file: CharacterFile,
  names: readonly (string | number | undefined)[],
  recorder: ShapeRecorder,
  options: SceneOptions,
): Promise<BakedClip[]> {
  const animations = new Map<number, NodeAnimation>();
  for (const name of names) {
    const { index, document } = await file.readAnimation(name);
    animations.set(index, nodeAnimation(document, file.model.name));
  }
  if (animations.size === 0) return [];
  const addSkins = await prepareSkins(options);
  // Each clip's skeleton is matched anew, and would say the same again.
  const said = new Set<string>();
  const onWarning = (message: string) => said.has(message) || (said.add(message) && warn(message));
  const runtime = new Runtime(nodePlatform, { onWarning });
  try {
    const alone = { ...scene, characters: scene.characters.slice(0, 1) };
    const [character] = await withProgress('preparing', (onProgress) => runtime.load(alone, { onProgress }));
    const [skin] = await addSkins([character]);
    const clips: BakedClip[] = [];
    await withProgress('running', async (progress) => {
      for (const [animation, source] of animations) {
        const { skeleton, pose, ticks, timeOf, loops } = hostOf(source, skin.scale, options.loop);
        const last = Math.min(ticks, Math.round((options.seconds ?? Number.POSITIVE_INFINITY) / TICK_SECONDS));
        recorder.expect(skin, last + 1);
        await character.follow(skeleton, { ...options.map, ...options.characterMap });
        const frames: Shape[] = [];
        for (let tick = -RUN_UP; tick <= last; tick++) {
          pose(tick);
          skin.drawn = tick >= 0;
          runtime.step();
          await runtime.finish();
          if (runtime.backend?.kind === 'gpu') await skin.refresh();
          if (tick >= 0) frames.push(recorder.read(skin));
          progress((clips.length + (tick + RUN_UP) / (last + RUN_UP)) / animations.size);
          // Lets Ctrl-C be heard.
          await new Promise(setImmediate);
        }
        const times = Float32Array.from(frames, (_, tick) => timeOf(tick));
        clips.push({ animation, times, frames, loops: loops && last === ticks });
      }
    });
    return clips;
  } finally {
    runtime.dispose();
  }
}

/** The animation as a host's skeleton, `scale` times its size. Its ticks are stretched a little, to end as it does. */
function hostOf(
  { joints, bound, meshes, start, frameTime, frameCount, matricesAt }: NodeAnimation,
  scale: number,
  loop?: boolean,
) {
  const seconds = frameTime * (frameCount - 1);
  const ticks = Math.ceil(seconds / TICK_SECONDS - 0.5) || Math.ceil(seconds);
  const timeOf = (tick: number) => start + (seconds * tick) / (ticks || 1);
  const [first, last] = [0, ticks].map((tick) => matricesAt(timeOf(tick)).map(placementOf));
  const endsAsItBegan = first.every(
    ({ rotation }, i) => Math.abs(quatn.dot(rotation, last[i].rotation)) > Math.cos(LOOP_GAP / 2),
  );
  const loops = ticks > 0 && (loop ?? endsAsItBegan);
  const travel = vec3n.subtract(last[last.length - 1].position, first[first.length - 1].position);

  const bones = joints.map(({ name, role }) => ({
    name,
    parent: undefined as object | undefined,
    userData: { humanBone: role },
    matrixWorld: { elements: mat4n.identity() },
  }));
  for (const [i, bone] of bones.entries()) bone.parent = bones[joints[i].parent];
  const boneInverses = bound.map((matrix) => ({ elements: mat4n.inverse(Array.from(matrix)) }));
  const pose = (tick: number) => {
    const passes = loops && tick < 0 ? Math.floor(tick / ticks) : 0;
    const toWorld = mat4n.translate(mat4n.uniformScaling(scale), vec3n.scale(travel, passes));
    for (const [i, matrix] of matricesAt(timeOf(tick - passes * ticks)).entries()) {
      mat4n.multiply(toWorld, matrix, bones[i].matrixWorld.elements);
    }
  };
  pose(0);
  return { skeleton: { bones, boneInverses, meshes }, pose, ticks, timeOf, loops };
}
