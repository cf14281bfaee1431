import { type Command, Option } from 'commander';
import { nodePlatform } from '../../api/node/platform.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { QUALITIES, type Quality } from '../../engine/simulation/tissue/quality.ts';
import { writeOutput } from './output.ts';
import { printResult, warn, withProgress } from './terminal.ts';

interface BuildCommandOptions {
  readonly out: string;
  readonly quality: Quality;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command('build')
    .description('turn an anatomy description and its meshes into a body that is ready to simulate')
    .argument('<anatomy>', 'a JSON anatomy description')
    .requiredOption('--out <file>', 'the body file to write')
    .addOption(new Option('--quality <level>', 'how finely to mesh it').choices(QUALITIES).default('low'))
    .option('--json', 'print one JSON object, and nothing else')
    .action(build);
}

async function build(file: string, { out, quality, json }: BuildCommandOptions): Promise<void> {
  const [{ loadAnatomy }, { buildBody }, { writeBody }] = await Promise.all([
    import('../../api/load-anatomy.ts'),
    import('../../engine/authoring/anatomy/build.ts'),
    import('../../engine/formats/body-file.ts'),
  ]);
  const source = await loadAnatomy(nodePlatform, file);
  const warnings: string[] = [];
  const body = await withProgress('building', (onProgress) =>
    buildBody({ ...source, quality, onProgress, onWarning: (message) => warnings.push(message) }),
  );
  for (const message of warnings) warn(message);
  await writeOutput(out, writeBody(body));
  const counts = countParts(body);
  const summary = `${counts.muscles} muscles in ${counts.tets} tets, on ${counts.bones} bones`;
  printResult({ out, quality, counts, warnings }, `Wrote ${out}: ${summary}.`, json);
}

function countParts({ rig, muscles, links }: Body) {
  const total = <Item>(items: readonly Item[], size: (item: Item) => number) =>
    items.reduce((sum, item) => sum + size(item), 0);
  return {
    bones: rig.bones.length,
    muscles: muscles.length,
    tets: total(muscles, ({ lattice }) => lattice.fill.length),
    cageTets: total(muscles, ({ lattice }) => lattice.cage.tets.length / 4),
    pins: total(muscles, ({ pins }) => pins.tets.length),
    probes: total(muscles, ({ probes }) => probes.tets.length),
    springs: total(links, ({ points }) => points[0].tets.length),
    triangles: total(muscles, ({ surface }) => surface.triangles.length / 3),
  };
}
