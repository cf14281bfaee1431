import type { BuildOptions } from '../engine/authoring/anatomy/build.ts';
import type { HumanOptions } from '../engine/authoring/human/options.ts';
import { InputError } from '../engine/core/errors.ts';
import { decodeText } from '../engine/formats/text.ts';
import type { Body } from '../engine/simulation/anatomy/body.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { BackendChoice, TissueBackend } from '../engine/simulation/tissue/backend.ts';
import type { StartJobWorker } from './worker/channel.ts';

/** What the runtime needs of the machine that it runs on. Its failures that a user can mend are `InputError`s. */
export interface Platform {
  /** The path of a scene that is given by its path or URL, or by the name of a shipped one. */
  findScene(scene: string): string;
  /** The path of a file that the file `from` names. */
  resolve(reference: string, from: string): string;
  /** Refuses a file of more than `maxMegabytes`. */
  read(path: string, maxMegabytes: number): Promise<Uint8Array>;
  /** Builds a body on first use, and keeps it for later ones. */
  buildBody(recipe: BodyRecipe, options: BuildOptions, workers?: BodyWorkers): Promise<Body>;
  /** @param openCpu Takes the place of the CPU back end on this thread. */
  openBackend(choice: BackendChoice, threads?: number, openCpu?: OpenCpu): Promise<TissueBackend>;
  /** Starts a worker that serves worker/jobs.ts. */
  readonly startJobWorker?: StartJobWorker;
}

/** Takes the slow parts of getting a body off the calling thread. */
export interface BodyWorkers {
  /** Only in Node. */
  buildBody(recipe: BodyRecipe, options: BuildOptions): Promise<Body>;
  readBody(bytes: Uint8Array, file: string): Promise<Body>;
}

export type OpenCpu = (threads: number | undefined) => Promise<TissueBackend>;

/** The built-in human, or an anatomy file and the figure that is to drive it. Plain data. */
export type BodyRecipe = { readonly human: HumanOptions } | { readonly file: string; readonly figure: Figure };

/** Starts the path of a file that ships in this package: `fascicle:/assets/clips/walk.json`. */
export const SHIPPED = 'fascicle:/';

/** More than this wait on the biggest muscle. */
const MAX_USEFUL_THREADS = 16;

export const usefulThreads = (cores: number): number => Math.max(1, Math.min(cores, MAX_USEFUL_THREADS));

export async function readText(platform: Platform, path: string, maxMegabytes: number): Promise<string> {
  return decodeText(await platform.read(path, maxMegabytes), path);
}

export function checkSize(path: string, bytes: number, maxMegabytes: number): void {
  if (bytes <= 1e6 * maxMegabytes) return;
  throw new InputError(path, `it is ${(bytes / 1e6).toFixed(1)} MB`, `Give a file of at most ${maxMegabytes} MB.`);
}

/** What `findScene` gives for a scene: a bare name stands for one of the `shipped` scenes. */
export function sceneReference(scene: string, shipped: readonly string[]): string {
  if (/[./\\:]/.test(scene)) return scene;
  if (shipped.includes(scene)) return `${SHIPPED}scenes/${scene}.json`;
  const remedy = `Give the path of a .json file, or one of: ${shipped.join(', ')}.`;
  throw new InputError(scene, 'no scene has this name', remedy);
}
