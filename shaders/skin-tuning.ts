// Fixed numbers that both sets of the skin's kernels use.

/** Metres. A probe further than this from a vertex may be on the far side of a fold. */
export const REACH = 0.05;
/** Metres: a probe that is clear by less than this in one round is looked at again in the next. */
export const NEAR = 0.001;
/** Shares of its area by which skin has shrunk, when it begins to be taut and when it fully is. */
export const SLACK = 0.12;
export const TAUT = 0.45;
/** Bones turned half way round from each other blend to a flat map, which is inverted as if it kept this volume. */
export const LEAST_DETERMINANT = 0.06;
/** Metres either side of a fold's plane over which skin eases on to it. */
export const FOLD_EASE = 0.005;
/** Shares of a vertex's volume that linear skinning would lose, when it begins to be drawn smooth and when it fully is. */
export const CREASED = 0.03;
export const CRUMPLED = 0.16;
