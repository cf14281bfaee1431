import { query } from 'bitecs';
import { InputError } from '../../engine/core/errors.ts';
import { writeVtk } from '../../engine/formats/vtk.ts';
import type { Save } from '../cli/output.ts';
import type { RunOptions } from './options.ts';
import { type Recorder, type Run, tickName } from './recorder.ts';

/** All characters' fine lattices as one mesh, their muscles numbered in order. */
export function recordTets({ runtime: { world } }: Run, save: Save, { every = 1 }: RunOptions): Recorder {
  const { Anatomy } = world.components;
  const characters = [...query(world, [Anatomy])];
  if (characters.length === 0) {
    throw new InputError(
      '--save tets',
      'this run has no tissue',
      'Leave out --no-tissue and --quality learned, and give the character an anatomy.',
    );
  }
  const lattices = characters.flatMap((character) => Anatomy.body[character].muscles.map(({ lattice }) => lattice));
  const rest = join(
    Float32Array,
    lattices.map(({ positions }) => positions),
  );
  let firstVertex = 0;
  const pooledTets = lattices.map(({ tets, positions }) => {
    const pooled = tets.map((vertex) => firstVertex + vertex);
    firstVertex += positions.length / 3;
    return pooled;
  });
  const cells = {
    tets: join(Uint32Array, pooledTets),
    fill: join(
      Float32Array,
      lattices.map(({ fill }) => fill),
    ),
    muscle: join(
      Int32Array,
      lattices.map(({ fill }, muscle) => new Int32Array(fill.length).fill(muscle)),
    ),
  };
  return {
    async record(tick) {
      if (tick % every !== 0) return;
      const shapes = await Promise.all(characters.map((character) => Anatomy.tissue[character].readShape()));
      const positions = join(
        Float32Array,
        shapes.map((shape) => shape.positions),
      );
      await save(`tets/${tickName(tick)}.vtk`, writeVtk({ ...cells, positions }));
    },
    finish: () => save('tets/rest.vtk', writeVtk({ ...cells, positions: rest })),
  };
}

function join<Values extends Float32Array | Uint32Array | Int32Array>(
  Kind: new (length: number) => Values,
  parts: readonly ArrayLike<number>[],
): Values {
  const whole = new Kind(parts.reduce((length, part) => length + part.length, 0));
  let next = 0;
  for (const part of parts) {
    whole.set(part, next);
    next += part.length;
  }
  return whole;
}
