import { z } from 'zod';
import { CHANNEL_NAMES } from '../engine/authoring/emg/channels.ts';
import { humanOptionsSchema } from '../engine/authoring/human/options.ts';
import { ROLES, UP_AXES } from '../engine/authoring/rig/roles.ts';
import { PHYSICS_REVISION } from '../engine/core/physics-revision.ts';
import { colliderSchema } from '../engine/simulation/level/description.ts';
import { loadSchema, mendSchema } from '../engine/simulation/skeleton/edits.ts';
import { BACKEND_CHOICES } from '../engine/simulation/tissue/backend.ts';
import { TIERS } from '../engine/simulation/tissue/quality.ts';
import { tissueSettingsSchema } from '../engine/simulation/tissue/settings.ts';

// docs/reference/scenes.md describes each key.

/** Moved by its muscles; put where its clip or the host says; or moved by its muscles and a capped assist on its root. */
export const SKELETONS = ['simulated', 'posed', 'assisted'] as const;
export const MAX_SECONDS = 3600;
export const MAX_THREADS = 256;

/** Relative to the file that holds it, or starting with `$FASCICLE_DATA/`. */
const path = z.string().min(1);

export const figureSchema = z.discriminatedUnion('source', [
  humanOptionsSchema.extend({ source: z.literal('human') }),
  z.strictObject({ source: z.literal('mass'), skeleton: path, muscles: path, mends: z.array(mendSchema).default([]) }),
]);

const frame = z.int().nonnegative();
const metres = z.number().min(-1000).max(1000);

export const FPS = { least: 1, most: 10_000 };
export const fpsSchema = z.number().min(FPS.least).max(FPS.most);

const clipSchema = z.strictObject({
  file: path,
  range: z.tuple([frame, frame]).optional(),
  loop: z.boolean().optional(),
  symmetric: z.boolean().optional(),
  map: z.partialRecord(z.enum(ROLES), z.string()).optional(),
  up: z.enum(UP_AXES).optional(),
  fps: fpsSchema.optional(),
  retarget: z.boolean().optional(),
  ground: z.boolean().optional(),
  easePivots: z.boolean().optional(),
});

const emgSchema = z.strictObject({
  file: path.optional(),
  events: z.union([path, z.array(z.number()).max(10_000)]).optional(),
  channels: z.partialRecord(z.enum(CHANNEL_NAMES), z.string().min(1)).optional(),
  prior: z.boolean().default(true),
});

const characterSchema = z.strictObject({
  name: z.string().min(1),
  figure: figureSchema,
  clip: clipSchema.optional(),
  playable: z.boolean().default(false),
  skeleton: z.enum(SKELETONS).default('simulated'),
  getUp: z.array(path).min(1).max(8).optional(),
  controller: path.optional(),
  anatomy: path.optional(),
  learnedModel: path.optional(),
  position: z.tuple([metres, metres]).default([0, 0]),
  start: z.number().min(0).max(MAX_SECONDS).default(0),
  loads: z.array(loadSchema).default([]),
  medium: z.enum(['air', 'water']).default('air'),
  emg: emgSchema.optional(),
});

const physicsRevision = z.int().min(1).max(PHYSICS_REVISION).default(PHYSICS_REVISION);

export const trainingSchema = z.strictObject({
  physicsRevision,
  samples: z.int().positive().default(1_500_000),
  polishSamples: z.int().nonnegative().default(200_000),
  refineSamples: z.int().nonnegative().default(0),
  assistSamples: z.int().nonnegative().default(0),
  lenient: z.boolean().default(false),
  balance: z.boolean().optional(),
  steer: z.boolean().default(false),
  push: z.number().min(0).max(10_000).default(0),
  load: z.number().min(0).max(1000).default(0),
  groundForce: z.number().min(1).optional(),
  emgHold: z.number().min(1).max(100).default(4),
});

export const sceneSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1),
  physicsRevision,
  description: z.string().optional(),
  seconds: z.number().positive().max(MAX_SECONDS).optional(),
  quality: z.enum(TIERS).default('low'),
  backend: z.enum(BACKEND_CHOICES).default('auto'),
  threads: z.int().min(1).max(MAX_THREADS).optional(),
  tissue: tissueSettingsSchema
    .partial()
    .extend({ enabled: z.boolean().default(true) })
    .prefault({}),
  characters: z.array(characterSchema).min(1).max(256),
  floor: z.boolean().default(true),
  colliders: z.array(colliderSchema).max(10_000).default([]),
  training: trainingSchema.prefault({}),
});

export type FigureDescription = z.output<typeof figureSchema>;
export type ClipDescription = z.output<typeof clipSchema>;
export type EmgDescription = z.output<typeof emgSchema>;
export type WrittenCharacter = z.output<typeof characterSchema>;
export type CharacterDescription = WrittenCharacter & { clip: ClipDescription };
export type TrainingDescription = z.output<typeof trainingSchema>;
