/** The largest file of each kind that is read. All are well above real use. */
export const MAX_MEGABYTES = {
  scene: 4,
  figure: 16,
  clip: 64,
  controller: 64,
  learned: 64,
  emg: 32,
  mesh: 512,
  body: 512,
  character: 256,
} as const;

/** Metres of fat, and the factors on effort and on sway. All start at 0. */
export const SKIN_RANGES = {
  fat: { usual: 0.004, most: 0.03 },
  gain: { usual: 1, most: 10 },
  jiggle: { usual: 1, most: 4 },
} as const;
