import { existsSync, readFileSync } from 'node:fs';
import { hashSources, SOURCES_FILE } from './sources.js';

// Succeeds if `prepare` has nothing to do. It runs twice for a git URL, again before the tests, and for each
// `npx fascicle` in a checkout, which takes any build as it is. This is plain JavaScript so that it starts at once.
const isBuilt =
  process.env.npm_command === 'exec'
    ? existsSync('dist/cli.js')
    : existsSync(SOURCES_FILE) && readFileSync(SOURCES_FILE, 'utf8') === hashSources();
process.exitCode = isBuilt ? 0 : 1;
