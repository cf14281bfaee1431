import type { EntityId } from 'bitecs';
import type { Runtime } from '../../api/runtime.ts';
import type { Scene } from '../../api/scene.ts';
import type { Skin } from '../../api/skin.ts';
import { TICKS_PER_ACTION } from '../../engine/core/time.ts';
import type { Report } from './report.ts';

/** A scene that is being stepped. */
export interface Run {
  readonly scene: Scene;
  readonly runtime: Runtime;
  /** In the scene's order. */
  readonly characters: readonly EntityId[];
  /** One for each character, or none. */
  readonly skins: readonly Skin[];
}

/** Watches a run, to write a file or to add to the report. It changes nothing in the world. */
export interface Recorder {
  /** Called with 0 before the first tick, then after each with the number done. */
  record?(tick: number): void | Promise<void>;
  finish?(report: Report): void | Promise<void>;
}

/** The instants that are scored, and that the BVH and CSV files have rows for. */
export function endsAction(tick: number): boolean {
  return tick > 0 && tick % TICKS_PER_ACTION === 0;
}

/** As in `tets/00012.vtk`. */
export const tickName = (tick: number): string => `${tick}`.padStart(5, '0');

/** The first character's files have the plain names, and the others are numbered: `motion.bvh`, `motion-2.bvh`. */
export function fileOf(character: number, name: string): string {
  return character === 0 ? name : name.replace('.', `-${character + 1}.`);
}
