export const QUALITIES = ['low', 'medium', 'high'] as const;

export type Quality = (typeof QUALITIES)[number];

/** What moves a character's flesh: the solver at one of its qualities, or a learned model of it. */
export const TIERS = ['learned', ...QUALITIES] as const;

export type Tier = (typeof TIERS)[number];

/** Ticks over which flesh fades in or out. */
export const FADE_TICKS = 16;
