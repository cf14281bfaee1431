import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { packagePath } from '../../api/node/package-path.ts';
import { QUALITIES } from '../../engine/simulation/tissue/quality.ts';
import { buildBodyFile } from './build-body.ts';
import type { ServerEvent } from './protocol.ts';
import type { ServedScene } from './served-scene.ts';

const PAGE_TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export interface ServerState {
  /** By their names on the menu. */
  readonly scenes: ReadonlyMap<string, ServedScene>;
  announce(event: ServerEvent): void;
}

interface Reply {
  readonly type: string;
  readonly content: string | Uint8Array;
}

/** No path in a request is ever opened: it only picks from lists that the server made. Undefined is "not found". */
export async function route(
  state: ServerState,
  { pathname, searchParams }: URL,
  signal: AbortSignal,
): Promise<Reply | undefined> {
  const name = searchParams.get('scene') ?? '';
  const scene = state.scenes.get(name);
  switch (pathname) {
    case '/menu':
      return json([...state.scenes.keys()]);
    case '/manifest':
      return scene && json(await scene.load());
    case '/file':
      return binary(await scene?.read(searchParams.get('path') ?? ''));
    case '/body': {
      const recipe = scene?.recipes[Number(searchParams.get('index'))];
      const quality = QUALITIES.find((known) => known === searchParams.get('quality'));
      if (!recipe || !quality) return undefined;
      return binary(
        await buildBodyFile({ recipe, quality }, signal, (event) => state.announce({ scene: name, ...event })),
      );
    }
    default:
      return pageFile(pathname.slice(1) || 'index.html');
  }
}

async function pageFile(name: string): Promise<Reply | undefined> {
  if (!(await readdir(packagePath('dist', 'view'))).includes(name)) return undefined;
  const type = `${PAGE_TYPES[extname(name)] ?? 'text/plain'}; charset=utf-8`;
  return { type, content: await readFile(packagePath('dist', 'view', name)) };
}

const json = (value: unknown): Reply => ({ type: 'application/json', content: JSON.stringify(value) });

const binary = (content: Uint8Array | undefined): Reply | undefined =>
  content && { type: 'application/octet-stream', content };
