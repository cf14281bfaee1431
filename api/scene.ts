import type { JointMap, UpAxis } from '../engine/authoring/rig/roles.ts';
import { InputError } from '../engine/core/errors.ts';
import { readJson } from '../engine/formats/json.ts';
import type { ColliderDescription } from '../engine/simulation/level/description.ts';
import { clipSeconds } from '../engine/simulation/motion/clip.ts';
import type { Motion } from '../engine/simulation/motion/motion.ts';
import { applyLoads, scaleStrength } from '../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { BackendChoice } from '../engine/simulation/tissue/backend.ts';
import type { Tier } from '../engine/simulation/tissue/quality.ts';
import type { TissueSettings } from '../engine/simulation/tissue/settings.ts';
import {
  type CharacterDescription,
  sceneSchema,
  type TrainingDescription,
  type WrittenCharacter,
} from '../scenes/schema.ts';
import { MAX_MEGABYTES } from './limits.ts';
import { loadFigure } from './load-figure.ts';
import { type ClipBytes, loadMotion, resolveClip } from './load-motion.ts';
import { type Platform, readText, SHIPPED } from './platform.ts';

/** A scene file with its figures and clips read in. Nothing is simulated yet. */
export interface Scene {
  readonly file: string;
  readonly seconds: number;
  /** For the characters that have no controller, which would bring its own. */
  readonly physicsRevision: number;
  readonly characters: readonly SceneCharacter[];
  /** Whether the default floor stays. */
  readonly floor: boolean;
  readonly colliders: readonly ColliderDescription[];
  readonly training: TrainingDescription;
  readonly quality: Tier;
  readonly backend: BackendChoice;
  readonly threads: number | undefined;
  /** `settings` holds what differs from the quality's own. */
  readonly tissue: { readonly enabled: boolean; readonly settings: Partial<TissueSettings> };
}

export interface SceneCharacter {
  readonly description: CharacterDescription;
  /** The figure as its source gives it, mended. Characters of one description share it. */
  readonly unloaded: Figure;
  /** The figure to simulate: in its medium, with its loads, at the strength asked for. */
  readonly figure: Figure;
  readonly motion: Motion;
  /** As it would be without the loads, where that matters: to a controller. */
  readonly unloadedMotion: Motion;
  readonly controllerFile: string | undefined;
  readonly learnedFile: string | undefined;
  readonly anatomyFile: string | undefined;
  readonly getUpFiles: readonly string[] | undefined;
}

/** Each takes the place of what the scene file says, for every character. Paths are not relative to it. */
export interface SceneOverrides {
  readonly seconds?: number;
  /** Scales every muscle's peak force. */
  readonly strength?: number;
  /** A path or URL, with `#NAME` to pick one of a glTF file's animations. */
  readonly clip?: string | ClipBytes;
  /** The first and last frames to use. */
  readonly range?: [number, number];
  /** False keeps a recording's own place and heights. */
  readonly ground?: boolean;
  /** Whether the clip repeats. */
  readonly loop?: boolean;
  /** The clip's joint names by role, for those that are not found unaided. */
  readonly map?: JointMap;
  /** Which of the clip's axes is up, if that is not plain. */
  readonly up?: UpAxis;
  /** The clip's frames a second, in place of what its file says. */
  readonly fps?: number;
  /** `posed` and `assisted` also drop the scene's controller. */
  readonly skeleton?: CharacterDescription['skeleton'];
  readonly getUp?: readonly string[];
  readonly controller?: string;
  readonly learnedModel?: string;
  readonly quality?: Tier;
  readonly backend?: BackendChoice;
  readonly threads?: number;
  /** False runs the skeleton and line muscles alone. Settings are laid over the scene's. */
  readonly tissue?: boolean | Partial<TissueSettings>;
}

/** @param name The path of a scene file, or the name of a shipped scene. */
export async function loadScene(
  platform: Platform,
  name: string,
  overrides: SceneOverrides = {},
  onWarning?: (message: string) => void,
): Promise<Scene> {
  const file = platform.findScene(name);
  const scene = readJson(await readText(platform, file, MAX_MEGABYTES.scene), file, sceneSchema);
  const shared = new Map<string, unknown>();
  const share = async <Value>(source: unknown, make: () => Value | Promise<Value>) => {
    const key = JSON.stringify(source);
    if (!shared.has(key)) shared.set(key, await make());
    return shared.get(key) as Value;
  };
  const characters: SceneCharacter[] = [];
  for (const [index, written] of scene.characters.entries()) {
    const place = `${file} characters[${index}]`;
    const description = overrideSkeleton(settlePlayable(written, overrides, place), overrides, place);
    const { figure: source, loads, medium } = description;
    const unloaded = await share(source, () => loadFigure(platform, source, file));
    const figure = await share([source, loads, medium], () => {
      const loaded = applyLoads(unloaded, loads, `${place}.loads`);
      return { ...scaleStrength(loaded, overrides.strength ?? 1), submerged: medium === 'water' };
    });
    const playing = overrideClip(platform, description, file, overrides);
    const bytes = typeof overrides.clip === 'object' ? overrides.clip.bytes : undefined;
    const motion = await share([source, loads, medium, playing], () =>
      loadMotion(platform, figure, { ...playing, onWarning }, bytes),
    );
    const fileOf = (key: 'controller' | 'learnedModel') =>
      overrides[key]
        ? platform.resolve(overrides[key], '')
        : description[key] && platform.resolve(description[key], file);
    const [controllerFile, learnedFile] = [fileOf('controller'), fileOf('learnedModel')];
    const bare = { ...figure, bones: unloaded.bones };
    const unloadedMotion =
      controllerFile && !description.playable
        ? await share([source, [], medium, playing], () => loadMotion(platform, bare, playing, bytes))
        : motion;
    const anatomyFile = description.anatomy && platform.resolve(description.anatomy, file);
    characters.push({
      description,
      unloaded,
      figure,
      motion,
      unloadedMotion,
      controllerFile,
      learnedFile,
      anatomyFile,
      getUpFiles: (overrides.getUp ?? description.getUp)?.map((clip) =>
        resolveClip(platform, clip, overrides.getUp ? '' : file),
      ),
    });
  }
  const longestPass = Math.max(...characters.map(({ motion }) => clipSeconds(motion.reference)));
  const { enabled, ...settings } = scene.tissue;
  const loaded = {
    file,
    seconds: overrides.seconds ?? scene.seconds ?? longestPass,
    physicsRevision: scene.physicsRevision,
    characters,
    floor: scene.floor,
    colliders: scene.colliders,
    training: scene.training,
    quality: scene.quality,
    backend: overrides.backend ?? scene.backend,
    threads: overrides.threads ?? scene.threads,
    tissue: { enabled, settings },
  };
  return overrideTissue(loaded, overrides);
}

/** These overrides touch no figure or clip, so one loaded scene serves for all of them. */
export function overrideTissue(scene: Scene, { quality, tissue }: Pick<SceneOverrides, 'quality' | 'tissue'>): Scene {
  const settings = { ...scene.tissue.settings, ...(typeof tissue === 'object' && tissue) };
  const enabled = scene.tissue.enabled && tissue !== false;
  return { ...scene, quality: quality ?? scene.quality, tissue: { enabled, settings } };
}

/** What the scene says of its own clip does not hold for another, nor what it says of its frames for others. */
function overrideClip(
  platform: Platform,
  { clip, skeleton }: CharacterDescription,
  from: string,
  overrides: SceneOverrides,
) {
  const other = overrides.clip;
  const posed = skeleton !== 'simulated';
  const rig = other ? undefined : clip;
  const frames = other || overrides.range ? undefined : clip;
  return {
    ...frames,
    file: typeof other === 'object' ? other.name : resolveClip(platform, other || clip.file, other ? '' : from),
    range: overrides.range ?? frames?.range,
    loop: overrides.loop ?? (posed && !frames ? false : frames?.loop),
    map: { ...rig?.map, ...overrides.map },
    up: overrides.up ?? rig?.up,
    fps: overrides.fps ?? rig?.fps,
    retarget: clip.retarget ?? posed,
    ground: overrides.ground ?? clip.ground,
    posed,
  };
}

/** A playable character has no clip of its own. Made posed or assisted, it plays the walk that its gait is based on. */
function settlePlayable(written: WrittenCharacter, overrides: SceneOverrides, place: string): CharacterDescription {
  const { clip, figure, skeleton, medium, controller = `${SHIPPED}assets/controllers/play.safetensors` } = written;
  if (!written.playable) {
    if (clip) return { ...written, clip };
    throw new InputError(`${place}.clip`, 'it is missing', 'Give a clip, or make the character `playable`.');
  }
  const playable = (overrides.skeleton ?? skeleton) === 'simulated';
  const refuse = (problem: string, remedy: string) => new InputError(place, `a playable character ${problem}`, remedy);
  if (clip || (playable && overrides.clip)) throw refuse('makes its own steps', 'Leave out the clip.');
  if (skeleton !== 'simulated') throw refuse(`cannot be ${skeleton}`, 'Leave out `skeleton`.');
  if (medium !== 'air') throw refuse('cannot swim', 'Leave out `medium`.');
  if (figure.source !== 'human' || figure.region !== 'whole') {
    throw refuse('must be a whole built-in human', 'Give that as its `figure`, of any build.');
  }
  return { ...written, playable, controller, clip: { file: `${SHIPPED}assets/clips/walk.json` } };
}

function overrideSkeleton(
  written: CharacterDescription,
  overrides: SceneOverrides,
  place: string,
): CharacterDescription {
  const { skeleton = written.skeleton } = overrides;
  if (skeleton === 'simulated') return { ...written, skeleton };
  if (overrides.controller || (written.controller && !overrides.skeleton)) {
    throw new InputError(
      place,
      `${skeleton === 'posed' ? 'a' : 'an'} ${skeleton} skeleton has no use for a controller`,
      'Leave it out, or make the skeleton simulated.',
    );
  }
  return { ...written, skeleton, controller: undefined };
}
