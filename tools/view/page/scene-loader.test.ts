import { expect, test } from 'vitest';
import { SceneLoader } from './scene-loader.ts';

test('of changes that overtake one another, only the one at fault is lost', async () => {
  const changes = [{ backend: 'gpu' }, { quality: 'high' }, { fat: 0.01 }] as const;
  for (const first of changes.keys()) {
    const [shown, errors]: unknown[][] = [[], []];
    const open = async (options, signal) => {
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      if (options.backend) throw 'no adapter';
      shown.push(options);
    };
    const loader = new SceneLoader({ scene: 'walk' }, open, (error) => errors.push(error));
    await Promise.all([...changes.slice(first), ...changes.slice(0, first)].map((change) => loader.load(change)));
    const kept = { scene: 'walk', quality: 'high', fat: 0.01 };
    expect([shown.at(-1), loader.options, errors, loader.isLoading]).toEqual([kept, kept, ['no adapter'], false]);
  }
});
