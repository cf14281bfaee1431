import { openBackend } from '../../../api/browser/backends.ts';
import { borrowGpu } from '../../../api/open-gpu.ts';
import type { Platform } from '../../../api/platform.ts';
import { readBody } from '../../../engine/formats/body-file.ts';
import type { SceneOptions } from '../../cli/scene-options.ts';
import { type Manifest, recipeKey, referenceKey, type ServerEvent } from '../protocol.ts';

export async function fetchMenu(): Promise<string[]> {
  return (await ask('menu')).json();
}

export function listen(onEvent: (event: ServerEvent) => void): void {
  new EventSource('news').onmessage = ({ data }) => onEvent(JSON.parse(data));
}

/**
 * A platform whose paths are the server's, and whose bodies the server builds.
 * @param device The renderer's, if it has one.
 */
export async function remotePlatform(
  scene: string,
  device: GPUDevice | undefined,
  signal: AbortSignal,
): Promise<{ platform: Platform; overrides: SceneOptions }> {
  const { file, overrides, paths, bodies }: Manifest = await (await ask('manifest', { scene }, signal)).json();
  const download = async (route: string, query: Record<string, string>) =>
    new Uint8Array(await (await ask(route, { scene, ...query }, signal)).arrayBuffer());
  const platform: Platform = {
    findScene: () => file,
    resolve: (reference, from) => paths[referenceKey(reference, from)] ?? reference,
    read: (path) => download('file', { path }),
    async buildBody(recipe, { quality }) {
      return readBody(await download('body', { index: `${bodies.indexOf(recipeKey(recipe))}`, quality }), scene);
    },
    openBackend(choice, threads) {
      const wantsGpu = choice === 'gpu' || (choice === 'auto' && !device?.adapterInfo.isFallbackAdapter);
      return device && wantsGpu ? borrowGpu(device) : openBackend(choice, threads);
    },
  };
  return { platform, overrides };
}

async function ask(route: string, query: Record<string, string> = {}, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`${route}?${new URLSearchParams(query)}`, { signal }).catch(() => {
    throw new Error('The server does not answer. Start `fascicle view` again.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
