import type { Character, Runtime } from '../../api/node/index.ts';

/** Ticks between the readings of one scene. */
export const INTERVAL = 12;

/** What a program sees of each character, now and after `INTERVAL` ticks more. */
export function readTwice(runtime: Runtime) {
  const now = read(runtime);
  for (let tick = 0; tick < INTERVAL; tick++) runtime.step();
  return [now, read(runtime)];
}

function read({ time, characters }: Runtime) {
  return { time, characters: characters.map(readCharacter) };
}

function readCharacter(character: Character) {
  const { name, heading, figure, muscles } = character;
  return {
    name,
    heading,
    joints: figure.bones.flatMap((bone) => character.jointPosition(bone.name)),
    activations: muscles.map(({ activation }) => activation),
    altered: muscles
      .filter(({ strength, override }) => strength !== 1 || override !== undefined)
      .map(({ name, strength, override }) => `${name} ${strength} ${override}`),
    centres: muscleCentres(character),
  };
}

/** The mean of each volumetric muscle's drawn vertices, by name. */
function muscleCentres({ mesh }: Character): Record<string, number[]> {
  if (!mesh || !('floats' in mesh.vertices)) return {};
  const { floats } = mesh.vertices;
  const centre = (first: number, count: number, axis: number) => {
    let sum = 0;
    for (let vertex = first; vertex < first + count; vertex++) sum += floats[8 * vertex + axis];
    return mesh.origin[axis] + sum / count;
  };
  return Object.fromEntries(
    mesh.muscles.map(({ name, first, count }) => [name, [0, 1, 2].map((axis) => centre(first, count, axis))]),
  );
}

/** Of every 40th vertex of a skin, in a bent pose with its biceps tensed: millimetres from its place in the model. */
export async function readSkin(runtime: Runtime): Promise<number[]> {
  const [character] = runtime.characters;
  const { meshes, model } = await character.addSkin();
  for (const muscle of character.muscles) muscle.override = Number(muscle.name.startsWith('biceps'));
  for (let tick = 0; tick < 30; tick++) runtime.step();
  const moves = meshes[0].positions.map((x, i) => 1000 * (x - model.meshes[0].positions[i]));
  return [...moves].filter((_, i) => i % (3 * 40) < 3);
}
