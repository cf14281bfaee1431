import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { bindImports } from './tools/testing/bind-imports.ts';

export default defineConfig({
  plugins: [bindImports],
  test: {
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: Math.min(availableParallelism(), 6),
  },
});
