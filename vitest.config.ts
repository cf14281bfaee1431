import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { bindImports } from './tools/testing/bind-imports.ts';

const FOLDERS = ['api', 'assets', 'components', 'engine', 'examples', 'scenes', 'shaders', 'systems', 'tools'];
/** A file that mocks, weighs the heap, or opens a browser or a GPU gets a process of its own. */
const LEAVES_TRACES = /\bvi\.|node:v8|testing\/(browser|backends|faulty-gpu)|dawn\.ts|backend: 'gpu'/;

const files = FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
).filter((file) => file.endsWith('.test.ts'));
const alone = files.filter((file) => LEAVES_TRACES.test(readFileSync(file, 'utf8')));

/** Vitest leaves the smallest files for last, and some of those train or bench. The engine's are quick, and leave no core idle. */
class EngineLast extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ project, moduleId }: TestSpecification) =>
      Number(project.name === 'shared' && moduleId.includes('/engine/'));
    return (await super.sort(specifications)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  plugins: [bindImports],
  test: {
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // More than the cores, since a worker often waits for a browser or for npm.
    maxWorkers: Math.min(Math.floor(1.5 * availableParallelism()), 6),
    sequence: { sequencer: EngineLast },
    // Optimised, the solver's shaders take lavapipe five times as long to compile, and run only twice as fast.
    env: { GALLIVM_PERF: 'nopt' },
    projects: [
      { extends: true, test: { name: 'alone', include: alone } },
      // Loading and warming up the engine is half the time of most files, so the rest share their processes.
      {
        extends: true,
        test: { name: 'shared', include: files.filter((file) => !alone.includes(file)), isolate: false },
      },
    ],
  },
});
