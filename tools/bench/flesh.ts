import { basename, join } from 'node:path';
import { createRuntime, Profiler } from '../../api/node/index.ts';
import { withProgress } from '../cli/terminal.ts';
import { hardwareOf } from '../run/report.ts';
import { readCharacter } from '../run/skins.ts';
import { type Bench, type BenchOptions, percent } from './bench.ts';
import { measureArm, measureDrop, measureKnee, measureNormals } from './flesh-measures.ts';
import { HostModel } from './host-model.ts';

const FIGURES = ['male-muscular', 'male-heavy', 'male', 'female'];
/** Metres of fat in the drop, and the activation that counts as tensed there. */
const [DROP_FAT, DROP_TENSION] = [0.03, 0.8];
const TIMED_TICKS = 30;

/** The files of the characters to measure. Without any, it is the built-in skin. */
export function charactersOf({ character }: BenchOptions): (string | undefined)[] {
  const data = process.env.FASCICLE_DATA;
  if (character || !data) return [character];
  return FIGURES.map((name) => join(data, 'characters', `makehuman-${name}.glb`));
}

/** What a player sees of the muscles under a character that a game poses. */
export const benchFlesh: Bench = async (options) => {
  const { backend, threads, quality } = options;
  const files = charactersOf(options);
  const runtime = await createRuntime({ backend, threads });
  try {
    const characters = await withProgress('measuring', async (progress) => {
      const results = [];
      for (const file of files) {
        const name = file ? basename(file) : 'the built-in skin';
        progress(results.length / files.length, name);
        const character = await runtime.spawn('follow', { quality });
        const { model } = file ? await readCharacter(file) : await character.addSkin({ gain: 0 });
        const lean = await HostModel.create(runtime, character, { model });
        const [arm, normals, calfInside] = [
          await measureArm(lean),
          await measureNormals(lean),
          await measureKnee(lean),
        ];
        const profiler = new Profiler();
        runtime.profiler = profiler;
        for (let tick = 0; tick < TIMED_TICKS; tick++) runtime.step();
        runtime.profiler = undefined;
        const systems = profiler.systems();
        const skinMs = systems['deform-skins'].meanMs + systems['shake-flesh'].meanMs;
        lean.skin.remove();
        const fat = await HostModel.create(runtime, character, { model, fat: DROP_FAT });
        const [drop, tensedDrop] = [await measureDrop(fat, 0), await measureDrop(fat, DROP_TENSION)];
        results.push({ name, arm, normals, ...drop, tensedThigh: tensedDrop.thigh, calfInside, skinMs });
        character.despawn();
      }
      return results;
    });
    const hardware = hardwareOf(runtime.world.backend);
    const sway = ({ peakMm, swingBack, lateMm }: (typeof characters)[number]['belly']) =>
      `${peakMm.toFixed(1)} mm, swings back by ${percent(swingBack, 0)}, ${lateMm.toFixed(2)} mm after 1 s`;
    return {
      figures: { characters, quality, hardware },
      lines: [
        ...characters.flatMap(({ name, arm, normals, belly, thigh, tensedThigh, calfInside, skinMs }) => [
          name,
          `  upper arm ${arm.straightMm.toFixed(0)} mm; bent ${percent(arm.bentGain)} more; bent and tensed ${percent(arm.tensedGain)} more`,
          `  normals turn by ${normals.medianDeg.toFixed(1)}° at the median, and ${normals.p90Deg.toFixed(1)}° at the 90th percentile`,
          `  after a drop, the belly moves ${sway(belly)}`,
          `  the thigh moves ${sway(thigh)}; tensed, ${tensedThigh.peakMm.toFixed(1)} mm`,
          `  ${calfInside} vertices of the calf are inside the thigh; the skin takes ${skinMs.toFixed(2)} ms a frame`,
        ]),
        `${quality} quality, on ${hardware}`,
      ],
    };
  } finally {
    runtime.dispose();
  }
};
