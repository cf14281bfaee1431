import type { BuildOptions } from '../engine/authoring/anatomy/build.ts';
import { readBody } from '../engine/formats/body-file.ts';
import type { Body } from '../engine/simulation/anatomy/body.ts';
import { MAX_MEGABYTES } from './limits.ts';
import type { Platform } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

/**
 * A character's volumetric body: the one that it names, or else the built-in human's, or none.
 * A built body is read as it is; any other is built on first use.
 */
export async function loadBody(
  platform: Platform,
  character: SceneCharacter,
  options: BuildOptions,
  builder: Pick<Platform, 'buildBody'> = platform,
): Promise<Body | undefined> {
  const { anatomyFile: file, description, unloaded: figure } = character;
  if (file === undefined) {
    if (description.figure.source !== 'human') return undefined;
    const { source: _, ...human } = description.figure;
    return builder.buildBody({ human }, options);
  }
  if (/\.json$/i.test(file)) return builder.buildBody({ file, figure }, options);
  const body = readBody(await platform.read(file, MAX_MEGABYTES.body), file);
  if (body.quality !== options.quality) {
    options.onWarning?.(
      `${file} was built at ${body.quality} quality, so it runs at that and not at ${options.quality}.`,
    );
  }
  return body;
}
