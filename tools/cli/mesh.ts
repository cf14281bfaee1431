import { type Command, Option } from 'commander';
import { UNITS } from '../../engine/authoring/meshing/checks.ts';
import { integerIn } from './numbers.ts';

export function register(program: Command): void {
  program
    .command('mesh')
    .description('cover one surface with tets, or convert a tet mesh')
    .argument('<file>', 'OBJ, STL, PLY, glTF or GLB; or TetGen, Gmsh or legacy VTK tets')
    .requiredOption('--out <file>', 'the .vtk file to write, in metres')
    .option('--tets <n>', 'about how many tets; a tet mesh keeps its own', integerIn(6, 2_000_000), 5000)
    .addOption(new Option('--units <unit>', "the file's unit").choices(Object.keys(UNITS)).default('m'))
    .option('--json', 'print the summary as JSON')
    .action(async (file, options, command) => {
      const { meshFile } = await import('./mesh-file.ts');
      await meshFile(file, { ...options, tetsGiven: command.getOptionValueSource('tets') === 'cli' });
    });
}
