import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';

/** Skips a test whose outside needs are not met, with the reason. CI has everything, so there it fails instead. */
export function skipWithout(context: TestContext, reason: string): never {
  if (process.env.FASCICLE_NO_SKIP) throw new Error(`This test may not skip here: ${reason}`);
  return context.skip(reason);
}

/** The path of a third-party file under FASCICLE_DATA. */
export function dataFile(context: TestContext, relativePath: string): string {
  const root = process.env.FASCICLE_DATA;
  const path = root && join(root, relativePath);
  return path && existsSync(path) ? path : skipWithout(context, `needs ${relativePath} under FASCICLE_DATA`);
}

export const dataFor = (context: TestContext) => (relativePath: string) => dataFile(context, relativePath);
