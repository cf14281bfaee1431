import { z } from 'zod';
import type { Quality } from './quality.ts';

const positive = z.number().positive();

/** A scene's `tissue` section. docs/reference/scenes.md explains each key. */
export const tissueSettingsSchema = z.strictObject({
  /** V-cycles a tick. */
  substeps: z.int().min(1).max(2000),
  multigrid: z.boolean(),
  collision: z.boolean(),
  fibres: z.boolean(),
  /** kg/m³. */
  density: positive,
  /** m/s², downwards. */
  gravity: z.number(),
  /** Pa. */
  shearModulus: positive,
  /** Pa, against a change in one tet's volume. */
  bulkModulus: positive,
  /** The share of a whole muscle's volume error that is taken back each tick. */
  volumeFeedback: z.number().min(0).max(1),
  /** Pa, along the fibre, in tension. */
  tendonModulus: positive,
  /** Peak stresses for each optimal length that an active fibre strays from its muscle's mean. */
  fibreCohesion: z.number().min(0),
  /** Pa for each metre of depth in bone. */
  contactStiffness: positive,
  /** Ticks between a contact's searches for its bone. */
  contactPeriod: z.int().min(1).max(60),
  /** 1/s, of motion relative to the skeleton. */
  damping: z.number().min(0),
  /** Pa. Detail finer than the cage is made just heavy enough for one sweep to resolve this stiffness. */
  detailStiffness: positive,
  /** The share of that detail's velocity that is lost each substep. */
  detailDamping: z.number().min(0).max(1),
  /** How much the cage's step damps by itself: 0 is leapfrog, and 1, as when it is left out, is backward Euler. */
  stepDamping: z.number().min(0).max(1).optional(),
});

export type TissueSettings = z.infer<typeof tissueSettingsSchema>;

const SUBSTEPS: Record<Quality, number> = { low: 3, medium: 6, high: 12 };
/** With fewer, plain XPBD is too soft to hold a tense muscle, which crushes itself and flies off its bones. */
const PLAIN_SUBSTEPS: Record<Quality, number> = { low: 64, medium: 110, high: 160 };

export function tissueSettings(quality: Quality, overrides: Partial<TissueSettings> = {}): TissueSettings {
  return {
    substeps: (overrides.multigrid === false ? PLAIN_SUBSTEPS : SUBSTEPS)[quality],
    multigrid: true,
    collision: true,
    fibres: true,
    density: 1060,
    gravity: 9.81,
    shearModulus: 15e3,
    bulkModulus: 300e3,
    volumeFeedback: 0.5,
    tendonModulus: 30e6,
    fibreCohesion: 2,
    contactStiffness: 1e9,
    contactPeriod: quality === 'low' ? 4 : 1,
    damping: 15,
    detailStiffness: 6e6,
    detailDamping: 0.15,
    ...overrides,
  };
}
