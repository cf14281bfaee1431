import { keyedClipSchema, solveKeys } from '../engine/authoring/motion/keyed-clip.ts';
import { type MotionOptions, prepareMotion } from '../engine/authoring/motion/prepare.ts';
import type { MatchOptions } from '../engine/authoring/rig/match-humanoid.ts';
import { InputError } from '../engine/core/errors.ts';
import { runPausing } from '../engine/core/pause.ts';
import { readJson } from '../engine/formats/json.ts';
import { decodeText } from '../engine/formats/text.ts';
import type { Clip } from '../engine/simulation/motion/clip.ts';
import type { Motion } from '../engine/simulation/motion/motion.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { ClipDescription } from '../scenes/schema.ts';
import { MAX_MEGABYTES } from './limits.ts';
import { checkSize, type Platform } from './platform.ts';

/** A clip that is already in memory, such as a dropped file. Its name gives its format, and may end in `#NAME`. */
export interface ClipBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

type ClipSettings = ClipDescription & Pick<MotionOptions, 'posed'> & Pick<MatchOptions, 'onWarning'>;

/** The most of a clip that is played at once: its frames, and the seconds that they span. */
const MOST = { frames: 75_000, seconds: 600 };
const CLIP_NAME = /^(?<path>.*?\.(?<format>bvh|json|glb|gltf|vrma?)(?:\?[^#/]*)?)(?:#(?<name>.*))?$/is;

/** A clip's file, its format, and the name that follows `#`. All are undefined for a file of no known kind. */
export const splitClipName = (reference: string): Partial<Record<'path' | 'format' | 'name', string>> =>
  reference.match(CLIP_NAME)?.groups ?? {};

/** As `platform.resolve`, leaving the name after `#` as it is written. */
export function resolveClip(platform: Platform, reference: string, from: string): string {
  const { path = reference } = splitClipName(reference);
  return platform.resolve(path, from) + reference.slice(path.length);
}

/** @param description With its file already resolved. @param bytes The file's, if they are not to be read. */
export async function loadMotion(
  platform: Platform,
  figure: Figure,
  description: ClipSettings,
  bytes?: Uint8Array,
): Promise<Motion> {
  return prepareMotion(figure, ...(await readClip(platform, figure, description, bytes)));
}

async function readClip(
  platform: Platform,
  figure: Figure,
  description: ClipSettings,
  given?: Uint8Array,
): Promise<[Clip, ClipSettings]> {
  const { file, fps } = description;
  const { path, format, name } = splitClipName(file);
  if (!path || !format) {
    const remedy = 'Give a .bvh, .glb or .gltf file, or key poses as .json. Blender converts FBX and others to these.';
    throw new InputError(file, 'clips of this kind are not read', remedy);
  }
  const isGltf = !/bvh|json/i.test(format);
  if (name !== undefined && !isGltf) throw new InputError(file, 'such a file holds one clip', `Leave out #${name}.`);
  const limit = isGltf ? MAX_MEGABYTES.mesh : MAX_MEGABYTES.clip;
  const bytes = given ?? (await platform.read(path, limit));
  checkSize(path, bytes.length, limit);
  if (/json/i.test(format)) {
    if (fps) throw new InputError(file, 'key poses have times, not frames', 'Leave out --fps, or `fps` in the scene.');
    const clip = await runPausing(solveKeys(figure, readJson(decodeText(bytes, path), path, keyedClipSchema), path));
    const [first, last] = checkRange(description, clip.frames.length, clip.frameTime);
    return [{ ...clip, frames: clip.frames.slice(first, last + 1) }, description];
  }
  const { readBvhSource, readGltfSource, recordedClip } = await import('./load-animation.ts');
  const readSibling = given ? undefined : (sibling: string) => platform.read(platform.resolve(sibling, path), limit);
  const read = isGltf ? await readGltfSource(bytes, path, name, readSibling) : readBvhSource(bytes, path, fps);
  const source = fps ? { ...read, frameTime: 1 / fps } : read;
  const clip = recordedClip(
    figure,
    source,
    checkRange(description, source.frameCount, source.frameTime),
    file,
    description,
  );
  return [clip, { ...description, loop: clip.loop }];
}

function checkRange({ file, range }: ClipSettings, count: number, frameTime: number): [number, number] {
  if (count < 2) throw new InputError(file, 'it has fewer than two frames', 'Give a motion, not a pose.');
  const [first, last] = range ?? [0, count - 1];
  if (!(first >= 0 && first < last && last < count)) {
    const remedy = `Pick at least two of its frames, 0 to ${count - 1}.`;
    throw new InputError(file, `the range ${first}:${last} does not fit it`, remedy);
  }
  const seconds = Math.round((last - first) * frameTime);
  if (last - first >= MOST.frames || seconds > MOST.seconds) {
    const remedy = `Pick at most ${MOST.frames} frames and ${MOST.seconds} s with --range, or \`range\` in the scene.`;
    throw new InputError(file, `it runs for ${last - first + 1} frames and ${seconds} s`, remedy);
  }
  return [first, last];
}
