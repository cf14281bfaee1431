import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { splitClipName } from '../../api/load-motion.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import { sum } from '../../engine/core/math.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { writeOutput } from '../cli/output.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { printResult, warn } from '../cli/terminal.ts';
import { recordTracking } from '../run/record-tracking.ts';
import type { Recorder, Run } from '../run/recorder.ts';
import { checkCharacterKind } from '../run/skins.ts';
import { stepScene } from '../run/step-scene.ts';
import { addMorphs, affordableVertices } from './add-morphs.ts';
import { type CharacterFile, openCharacter, readCharacterFile } from './character-file.ts';
import { builtInGlb } from './documents.ts';
import { addJointAnimation, nodeMatrices } from './joint-tracks.ts';
import { type BakeErrors, findMorphs, measureErrors } from './morphs.ts';
import { recordOwnClips } from './own-clips.ts';
import { type BakedClip, type Shape, ShapeRecorder } from './recording.ts';

export interface BakeOptions extends Omit<SceneOptions, 'clip'> {
  readonly clip?: readonly string[];
  readonly allClips?: boolean;
  readonly out: string;
  readonly targets?: number;
  /** Millimetres. */
  readonly error: number;
  /** The most to add to the file. */
  readonly megabytes?: number;
}

/** The most morph targets by default, for one clip and for several. */
const TARGETS = { one: 32, several: 64 };
/** What may be added by default: this much, or so much a clip if that is more. */
const MEGABYTES = { least: 4, aClip: 0.4 };

export async function bakeScene(name: string, options: BakeOptions): Promise<void> {
  const { character } = options;
  if (character !== undefined) checkCharacterKind(character);
  let file = character === undefined ? undefined : await readCharacterFile(character);
  const shared = { ...options, clip: undefined, skin: true };
  const scene = await loadScene(nodePlatform, name, { ...shared, range: undefined, fps: undefined, map: undefined });
  const [{ description }, ...others] = scene.characters;
  if (others.length > 0) warn(`${name} has ${others.length + 1} characters, and only "${description.name}" is baked.`);
  const { own, retargeted } = await sortClips(file, description.skeleton === 'posed', options);

  const recorder = new ShapeRecorder();
  const clips = file ? await recordOwnClips(scene, file, own, recorder, shared) : [];
  let fell = false;
  for (const clip of retargeted) {
    const run = await recordScene(name, { ...shared, clip }, recorder);
    // The built-in skin's nodes are written in its own order.
    file ??= { ...(await openCharacter(await builtInGlb(run.skin), name)), nodes: [...run.skin.model.nodes.keys()] };
    const times = Float32Array.from(run.frames, (_, tick) => tick * TICK_SECONDS);
    const title = basename(clip ?? name).replace(/^.*#|\.\w+$/g, '');
    const animation = addJointAnimation(file, title, run.skin, times, run.poses);
    clips.push({ animation, times, frames: run.frames, loops: false });
    fell ||= run.fell;
  }
  await writeBake(file as CharacterFile, recorder, clips, fell, options);
}

/** The character's own animations, which keep their tracks, and the clips that get new ones. Undefined is the scene's. */
async function sortClips(file: CharacterFile | undefined, isPosed: boolean, options: BakeOptions) {
  const { character, clip: clips = [], allClips, range, fps } = options;
  const playsAsItIs = isPosed && !range && !fps;
  const own: (string | number | undefined)[] = [];
  const retargeted: (string | undefined)[] = [];
  if (allClips) {
    if (!file) throw new InputError('--all-clips', 'there is no character', 'Add --character FILE.');
    if (!playsAsItIs) {
      const remedy = 'Give the scene `follow`, without --range or --fps.';
      throw new InputError('--all-clips', "it plays a character's clips as they are, on a posed skeleton", remedy);
    }
    const joints = new Set(file.model.meshes.flatMap(({ skeleton }) => skeleton.map((joint) => file.nodes[joint])));
    for (const [index, { name, channels }] of (file.gltf.json.animations ?? []).entries()) {
      if (channels?.some(({ target }) => joints.has(target?.node as number))) own.push(index);
      else warn(`${character}: ${JSON.stringify(name ?? index)} moves no joint, and is left as it is.`);
    }
    if (own.length === 0)
      throw new InputError(`${character}`, 'no animation moves its joints', 'Give one with --clip.');
  }
  const real = (path = '') => realpath(nodePlatform.resolve(path, '')).catch(() => path);
  for (const clip of new Set(clips)) {
    const { path, name } = splitClipName(clip);
    if (file && playsAsItIs && (await real(path)) === (await real(character))) own.push(name);
    else retargeted.push(clip);
  }
  return { own, retargeted: allClips || clips.length > 0 ? retargeted : [undefined] };
}

async function recordScene(name: string, options: SceneOptions, recorder: ShapeRecorder) {
  const frames: Shape[] = [];
  const poses: Float64Array[][] = [];
  const runs: Run[] = [];
  const record = (run: Run): Recorder => {
    const [skin] = run.skins;
    runs.push(run);
    recorder.expect(skin, 1 + run.scene.seconds / TICK_SECONDS);
    return { record: () => void (frames.push(recorder.read(skin)) && poses.push(nodeMatrices(skin))) };
  };
  const [first] = (await stepScene(name, options, [record], [recordTracking])).report.characters;
  if (first.fell) warn(`"${first.name}" fell, and the fall is baked.`);
  return { skin: runs[0].skins[0], frames, poses, fell: first.fell };
}

async function writeBake(
  file: CharacterFile,
  recorder: ShapeRecorder,
  clips: BakedClip[],
  fell: boolean,
  options: BakeOptions,
) {
  const { megabytes = Math.max(MEGABYTES.least, MEGABYTES.aClip * clips.length) } = options;
  const room = 1e6 * megabytes - (file.gltf.toGlb().length - file.byteLength);
  const morphs = findMorphs(clips, {
    targets: options.targets ?? TARGETS[clips.length > 1 ? 'several' : 'one'],
    error: options.error / 1000,
    vertices: (targets) => affordableVertices(file, clips, targets, room),
  });
  if (affordableVertices(file, clips, 1, room) < 1) {
    throw new InputError('--megabytes', `${megabytes} leaves no room for muscles`, 'Give more, or bake fewer clips.');
  }
  await addMorphs(file, recorder.ranges, clips, morphs);
  const bytes = file.gltf.toGlb();
  await writeOutput(options.out, bytes);

  const rows = measureErrors(clips, morphs).map((errors, i) => {
    const { animation, times } = clips[i];
    const name = file.gltf.json.animations?.[animation].name ?? `${animation}`;
    return { name, frames: times.length, seconds: times[times.length - 1] - times[0], ...errors };
  });
  const frames = sum(rows.map((row) => row.frames));
  const pooled = (key: keyof BakeErrors) => Math.sqrt(sum(rows.map((row) => row.frames * row[key] ** 2)) / frames);
  const result = {
    file: options.out,
    bytes: bytes.length,
    addedBytes: bytes.length - file.byteLength,
    vertices: recorder.length / 3,
    targets: morphs.targets.length,
    frames,
    seconds: sum(rows.map((row) => row.seconds)),
    fell,
    rmsMm: pooled('rmsMm'),
    maxMm: Math.max(...rows.map((row) => row.maxMm)),
    plainRmsMm: pooled('plainRmsMm'),
    clips: rows,
  };
  const inMegabytes = (count: number) => `${(count / 1e6).toFixed(1)} MB`;
  const describe = ({ rmsMm, maxMm, plainRmsMm }: BakeErrors) =>
    `${rmsMm.toFixed(2)} mm rms and ${maxMm.toFixed(1)} mm at most; plain skinning is ${plainRmsMm.toFixed(2)} mm rms`;
  const text = [
    `${options.out}: ${inMegabytes(result.bytes)} (${inMegabytes(result.addedBytes)} added), ${result.vertices} vertices, ${result.targets} morph targets, ${frames} frames`,
    `from the simulation: ${describe(result)}`,
    ...(rows.length > 1 ? rows.map((row) => `  ${row.name}: ${describe(row)}`) : []),
  ];
  printResult(result, text.join('\n'), options.json);
}
