import { InputError } from './errors.ts';
import type { Profiler } from './profiler.ts';
import type { World } from './world.ts';

export interface System {
  /** As reports and traces show it. */
  readonly name: string;
  run(world: World): void;
}

/** Systems that run in turn several times a tick. `world.substep` counts the passes. */
export interface Substeps {
  readonly count: number;
  readonly systems: readonly System[];
}

export type Schedule = readonly (System | Substeps)[];

/** Where a system goes: next to the one of this name, and so within its group of substeps, if it is in one. */
export type Place = { readonly before: string } | { readonly after: string };

export function withSystem(schedule: Schedule, system: System, place: Place): Schedule {
  const name = 'before' in place ? place.before : place.after;
  const names = schedule.flatMap((entry) => ('run' in entry ? entry : entry.systems)).map((known) => known.name);
  if (!names.includes(name)) {
    throw new InputError(`system ${system.name}`, `there is no system "${name}"`, `Use one of ${names.join(', ')}.`);
  }
  if (names.includes(system.name)) {
    throw new InputError(`system ${system.name}`, 'another has this name', 'Give each system its own.');
  }
  const beside = (known: System) => ('before' in place ? [system, known] : [known, system]);
  return replaceSystems(schedule, (known) => (known.name === name ? beside(known) : [known]));
}

export function withoutSystem(schedule: Schedule, system: System): Schedule {
  return replaceSystems(schedule, (known) => (known === system ? [] : [known]));
}

function replaceSystems(schedule: Schedule, replace: (system: System) => System[]): Schedule {
  return schedule.flatMap<System | Substeps>((entry) =>
    'run' in entry ? replace(entry) : { ...entry, systems: entry.systems.flatMap(replace) },
  );
}

/** @param tick What the profiler files the times under. */
export function runSchedule(world: World, schedule: Schedule, tick: number, profiler?: Profiler): void {
  for (const entry of schedule) {
    if ('run' in entry) runSystem(world, entry, tick, profiler);
    else runSubsteps(world, entry, tick, profiler);
  }
}

function runSubsteps(world: World, { count, systems }: Substeps, tick: number, profiler?: Profiler): void {
  for (world.substep = 0; world.substep < count; world.substep++) {
    for (const system of systems) runSystem(world, system, tick, profiler);
  }
  world.substep = 0;
}

function runSystem(world: World, system: System, tick: number, profiler?: Profiler): void {
  const startMs = profiler ? performance.now() : 0;
  system.run(world);
  profiler?.record({ name: system.name, tick, startMs, ms: performance.now() - startMs });
}
