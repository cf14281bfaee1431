import { z } from 'zod';
import { type JointMap, ROLES, UP_AXES, type UpAxis } from '../engine/authoring/rig/roles.ts';
import type { Profiler } from '../engine/core/profiler.ts';
import { checkValue } from '../engine/formats/json.ts';
import type { CharacterState } from '../engine/simulation/assist/falls.ts';
import { BACKEND_CHOICES, type BackendChoice } from '../engine/simulation/tissue/backend.ts';
import { TIERS, type Tier } from '../engine/simulation/tissue/quality.ts';
import { type TissueSettings, tissueSettingsSchema } from '../engine/simulation/tissue/settings.ts';
import { fpsSchema, MAX_SECONDS, MAX_THREADS, SKELETONS } from '../scenes/schema.ts';
import type { Character } from './character.ts';
import type { ClipBytes } from './load-motion.ts';

export interface RuntimeOptions {
  /** Runs the tissue on this device, so that a renderer can draw from its buffers. It is never destroyed. */
  readonly device?: GPUDevice;
  /**
   * `auto` takes `device`, else a hardware adapter in Node, else the CPU. `gpu` without a `device` opens one.
   * Left out, it is `gpu` with a `device`, and otherwise the first scene with tissue decides.
   */
  readonly backend?: BackendChoice;
  /** For the CPU back end; the default is one a core. A page that is not cross-origin isolated always has one. */
  readonly threads?: number;
  /**
   * Builds in workers, and steps the CPU back end and its skins in another. The tissue then shows a frame or two late,
   * and skips ticks if it cannot keep up. A GPU's tissue stays on its device.
   */
  readonly worker?: boolean;
  /** Milliseconds that a frame of one tick may take. Over that, characters step down in quality, as far as `learned`. */
  readonly frameBudgetMs?: number;
  readonly profiler?: Profiler;
  /** The default is `console.warn`. */
  readonly onWarning?: (message: string) => void;
  /** Is told of what went wrong while running, once it has been put right. The default is `onWarning`. */
  readonly onFault?: (fault: Fault) => void;
  /** Is called at the end of a frame, for each change of a character's `state` in it. */
  readonly onStateChange?: (change: StateChange) => void;
}

export interface StateChange {
  readonly character: Character;
  readonly state: CharacterState;
  readonly previous: CharacterState;
  readonly tick: number;
}

export type Fault = { readonly tick: number; readonly message: string } & (
  | { readonly code: 'DIVERGED' | 'OUT_OF_MEMORY'; readonly character: Character }
  | { readonly code: 'DEVICE_LOST' | 'WORKER_LOST'; readonly character?: undefined }
);

/** What is left out is as the scene has it. */
export interface SpawnOptions {
  /** A shift across the floor, as x and z, which is added to the scene's. */
  readonly position?: readonly [number, number];
  /** Radians about +Y: 0 is along +Z, and π/2 along +X. */
  readonly heading?: number;
  /** Seconds into its clip at which it begins, which keeps a crowd out of step. */
  readonly start?: number;
  /** `learned` needs no solver and no body, and moves skins alone. */
  readonly quality?: Tier;
  /** False leaves the skeleton and line muscles alone, and builds no body. Settings are laid over the scene's. */
  readonly tissue?: boolean | Partial<TissueSettings>;
  /** Another clip: its path or URL, or its name and bytes. `#NAME` at the end picks one of a glTF file's animations. */
  readonly clip?: string | URL | ClipBytes;
  /** The clip's first and last frames to use. */
  readonly range?: readonly [number, number];
  /** Whether the clip repeats. */
  readonly loop?: boolean;
  /** The clip's joint names by role, for those that are not found unaided. */
  readonly map?: JointMap;
  /** Which of the clip's axes is up, if that is not plain. */
  readonly up?: UpAxis;
  /** The clip's frames a second, in place of what its file says. */
  readonly fps?: number;
  /** False keeps a recording's own place and heights, for stairs and slopes. */
  readonly ground?: boolean;
  /** `assisted` puts physics over any clip or host skeleton. It and `posed` drop the scene's controller. */
  readonly skeleton?: (typeof SKELETONS)[number];
  /** Paths or URLs of clips that get an assisted character up, in place of the built-in two. */
  readonly getUp?: readonly string[];
  /** The path or URL of another controller. */
  readonly controller?: string;
  /** The path or URL of a model from `fascicle distill`, for the quality `learned`. */
  readonly learnedModel?: string;
  /** Is called while a body is built, which is on its first use. `share` grows from 0 to 1. */
  readonly onProgress?: (share: number, step: string) => void;
}

const anything = z.unknown().optional();
const frame = z.int().nonnegative();

const runtimeOptionsSchema = z.strictObject({
  device: anything,
  backend: z.enum(BACKEND_CHOICES).optional(),
  threads: z.int().min(1).max(MAX_THREADS).optional(),
  worker: z.boolean().optional(),
  frameBudgetMs: z.number().positive().optional(),
  profiler: anything,
  onWarning: anything,
  onFault: anything,
  onStateChange: anything,
} satisfies Record<keyof RuntimeOptions, z.ZodType>);

const spawnOptionsSchema = z.strictObject({
  position: z.tuple([z.number(), z.number()]).optional(),
  heading: z.number().optional(),
  start: z.number().min(0).max(MAX_SECONDS).optional(),
  quality: z.enum(TIERS).optional(),
  tissue: z.preprocess(
    (tissue) => (typeof tissue === 'boolean' ? {} : tissue),
    tissueSettingsSchema.partial().optional(),
  ),
  clip: z
    .union([z.string(), z.instanceof(URL), z.strictObject({ name: z.string(), bytes: z.instanceof(Uint8Array) })])
    .optional(),
  loop: z.boolean().optional(),
  map: z.partialRecord(z.enum(ROLES), z.string()).optional(),
  up: z.enum(UP_AXES).optional(),
  fps: fpsSchema.optional(),
  ground: z.boolean().optional(),
  range: z.tuple([frame, frame]).optional(),
  skeleton: z.enum(SKELETONS).optional(),
  getUp: z.array(z.string()).min(1).max(8).optional(),
  controller: z.string().optional(),
  learnedModel: z.string().optional(),
  onProgress: anything,
} satisfies Record<keyof SpawnOptions, z.ZodType>);

/** @internal */
export const checkRuntimeOptions = (options: RuntimeOptions, place = 'createRuntime'): void =>
  void checkValue(options, place, runtimeOptionsSchema);

/** @internal */
export const checkSpawnOptions = (options: SpawnOptions): void => void checkValue(options, 'spawn', spawnOptionsSchema);
