import { onTestFinished } from 'vitest';
import { runSchedule } from '../../engine/core/schedule.ts';
import type { Clip } from '../../engine/simulation/motion/clip.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { restPosture } from '../../engine/simulation/skeleton/kinematics.ts';
import { compileMultibody } from '../../engine/simulation/skeleton/multibody.ts';
import { type CharacterParts, despawnCharacter, spawnCharacter } from '../../engine/simulation/spawn.ts';
import { createWorld, type Schedule } from '../../engine/simulation/world.ts';
import { CONTROL_SCHEDULE } from '../../systems/schedule.ts';

/** A world of one simulated character that is to keep its rest pose, unless `parts` say otherwise. */
export async function worldOf(figure: Figure, parts: Partial<CharacterParts> = {}) {
  const still: Clip = { frameTime: 1, frames: [restPosture(figure), restPosture(figure)], loop: true, driven: [] };
  const motion = { reference: still, target: still, symmetric: false };
  const world = createWorld();
  const physics = await compileMultibody(figure);
  const character = spawnCharacter(world, { name: 'subject', figure, motion, physics, ...parts });
  onTestFinished(() => despawnCharacter(world, character));
  const step = (ticks: number, schedule: Schedule = CONTROL_SCHEDULE): void => {
    for (const end = world.tick + ticks; world.tick < end; world.tick++) runSchedule(world, schedule, world.tick);
  };
  return { world, character, physics, step };
}
