import { InputError } from './errors.ts';
import type { Profiler } from './profiler.ts';

export interface System<World> {
  /** As reports and traces show it. */
  readonly name: string;
  run(world: World): void;
}

/** Systems that run in turn several times a tick. `world.substep` counts the passes. */
export interface Substeps<World> {
  readonly count: number;
  readonly systems: readonly System<World>[];
}

export type Schedule<World> = readonly (System<World> | Substeps<World>)[];

/** All that running a schedule needs of a world. */
interface Stepped {
  substep: number;
}

/** Where a system goes: next to the one of this name, and so within its group of substeps, if it is in one. */
export type Place = { readonly before: string } | { readonly after: string };

export function systemNames<W>(schedule: Schedule<W>): string[] {
  return schedule.flatMap((entry) => ('run' in entry ? entry : entry.systems)).map(({ name }) => name);
}

/** @param whole All that runs, if `schedule` is only a part: the place may be in another part, which changes nothing here. */
export function withSystem<W>(schedule: Schedule<W>, system: System<W>, place: Place, whole = schedule): Schedule<W> {
  const name = 'before' in place ? place.before : place.after;
  const names = systemNames(whole);
  if (!names.includes(name)) {
    throw new InputError(`system ${system.name}`, `there is no system "${name}"`, `Use one of ${names.join(', ')}.`);
  }
  if (names.includes(system.name)) {
    throw new InputError(`system ${system.name}`, 'another has this name', 'Give each system its own.');
  }
  const beside = (known: System<W>) => ('before' in place ? [system, known] : [known, system]);
  return replaceSystems(schedule, (known) => (known.name === name ? beside(known) : [known]));
}

export function withoutSystem<W>(schedule: Schedule<W>, system: System<W>): Schedule<W> {
  return replaceSystems(schedule, (known) => (known === system ? [] : [known]));
}

function replaceSystems<W>(schedule: Schedule<W>, replace: (system: System<W>) => System<W>[]): Schedule<W> {
  return schedule.flatMap<System<W> | Substeps<W>>((entry) =>
    'run' in entry ? replace(entry) : { ...entry, systems: entry.systems.flatMap(replace) },
  );
}

/** @param tick What the profiler files the times under. */
export function runSchedule<W extends Stepped>(
  world: W,
  schedule: Schedule<W>,
  tick: number,
  profiler?: Profiler,
): void {
  for (const entry of schedule) {
    if ('run' in entry) runSystem(world, entry, tick, profiler);
    else runSubsteps(world, entry, tick, profiler);
  }
}

function runSubsteps<W extends Stepped>(world: W, group: Substeps<W>, tick: number, profiler?: Profiler): void {
  for (world.substep = 0; world.substep < group.count; world.substep++) {
    for (const system of group.systems) runSystem(world, system, tick, profiler);
  }
  world.substep = 0;
}

function runSystem<W>(world: W, system: System<W>, tick: number, profiler?: Profiler): void {
  const startMs = profiler ? performance.now() : 0;
  system.run(world);
  profiler?.record({ name: system.name, tick, startMs, ms: performance.now() - startMs });
}
