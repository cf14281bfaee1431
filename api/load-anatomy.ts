import { z } from 'zod';
import type { BodySource } from '../engine/authoring/anatomy/build.ts';
import { anatomyDescriptionSchema } from '../engine/authoring/anatomy/description.ts';
import { toMetres, UNITS, type Unit } from '../engine/authoring/meshing/checks.ts';
import type { Surface } from '../engine/core/geometry/surface.ts';
import { readJson } from '../engine/formats/json.ts';
import { readSurfaces } from '../engine/formats/surfaces.ts';
import { figureSchema } from '../scenes/schema.ts';
import { MAX_MEGABYTES } from './limits.ts';
import { loadFigure } from './load-figure.ts';
import { type Platform, readText } from './platform.ts';

const meshSchema = z.strictObject({
  file: z.string().min(1),
  units: z.enum(Object.keys(UNITS) as Unit[]).default('m'),
});

const anatomyFileSchema = anatomyDescriptionSchema.extend({
  description: z.string().optional(),
  meshes: z.array(meshSchema).min(1),
  figure: figureSchema,
});

/** Reads an anatomy file, with the meshes and the figure that it names. */
export async function loadAnatomy(platform: Platform, file: string): Promise<BodySource> {
  const text = await readText(platform, file, MAX_MEGABYTES.scene);
  const { meshes, figure, description: _, ...description } = readJson(text, file, anatomyFileSchema);
  const surfaces: Surface[] = [];
  for (const { file: reference, units } of meshes) {
    const path = platform.resolve(reference, file);
    const read = (name: string) => platform.read(name, MAX_MEGABYTES.mesh);
    const inFile = await readSurfaces(await read(path), path, (sibling) => read(platform.resolve(sibling, path)));
    surfaces.push(...inFile.map((surface) => toMetres(surface, units)));
  }
  return { file, description, surfaces, figure: await loadFigure(platform, figure, file) };
}
