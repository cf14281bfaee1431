import { existsSync } from 'node:fs';

// Succeeds if `prepare` has nothing to do. In a checkout, `npx fascicle` installs a link to it, and so runs `prepare`
// again. This is plain JavaScript so that it starts at once.
process.exitCode = process.env.npm_command === 'exec' && existsSync('dist/cli.js') ? 0 : 1;
