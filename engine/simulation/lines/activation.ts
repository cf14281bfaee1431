/** The time constants of activation, seconds (Millard et al. 2013). */
export const ACTIVATION_TIME = { rise: 0.01, fall: 0.04 };

/** The share of a gap that a first-order lag with this time constant leaves after `seconds`. */
export const remaining = (seconds: number, timeConstant: number): number => Math.exp(-seconds / timeConstant);
