import { afterAll, type TestContext } from 'vitest';
import { openBackend } from '../../api/node/backends.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import { skipWithout } from './needs.ts';

export const BACKEND_KINDS = ['cpu', 'gpu'] as const;

/** Returns a function that opens each back end once for the test file, as compiling shaders is slow in software. */
export function sharedBackends(): (context: TestContext, kind: TissueBackend['kind']) => Promise<TissueBackend> {
  const opened = new Map<string, TissueBackend>();
  afterAll(() => {
    for (const backend of opened.values()) backend.dispose();
  });
  return async (context, kind) => {
    try {
      const backend = opened.get(kind) ?? (await openBackend(kind, 1));
      opened.set(kind, backend);
      return backend;
    } catch (error) {
      if (error instanceof InputError) skipWithout(context, 'needs a WebGPU adapter, such as a Vulkan driver');
      throw error;
    }
  };
}
