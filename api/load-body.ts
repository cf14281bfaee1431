import type { BuildOptions } from '../engine/authoring/anatomy/build.ts';
import { readBody } from '../engine/formats/body-file.ts';
import type { Body } from '../engine/simulation/anatomy/body.ts';
import { MAX_MEGABYTES } from './limits.ts';
import type { BodyWorkers, Platform } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

/**
 * A character's volumetric body: the one that it names, or else the built-in human's, or none.
 * A built body is read as it is; any other is built on first use.
 */
export async function loadBody(
  platform: Platform,
  character: SceneCharacter,
  options: BuildOptions,
  workers?: BodyWorkers,
): Promise<Body | undefined> {
  const { anatomyFile: file, description, unloaded: figure } = character;
  if (file === undefined) {
    if (description.figure.source !== 'human') return undefined;
    const { source: _, ...human } = description.figure;
    return platform.buildBody({ human }, options, workers);
  }
  if (/\.json$/i.test(file)) return platform.buildBody({ file, figure }, options, workers);
  const body = await (workers ?? { readBody }).readBody(await platform.read(file, MAX_MEGABYTES.body), file);
  if (body.quality !== options.quality) {
    options.onWarning?.(
      `${file} was built at ${body.quality} quality, so it runs at that and not at ${options.quality}.`,
    );
  }
  return body;
}
