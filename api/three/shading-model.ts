import type { Material } from 'three';

// How effort and grooves change a surface, for both renderers:
//   colour    ×= exp(−effort · FLUSH − groove · GROOVE_SHADOW)
//   roughness ×= exp(−effort · GLOSS + groove · GROOVE_MATTE)
// As absorption, it keeps a map’s contrast at any strength. The numbers were chosen by eye, on a figure 400 pixels high.

/** A `vec2` of effort and groove, each times the strength. */
export const SHADING_ATTRIBUTE = 'muscleShading';

/** For linear red, green and blue. A tense belly stands out of the shade, and blood reddens it. */
export const FLUSH = [-0.14, -0.05, -0.06] as const;
/** Light reaches a furrow through flesh, so its shadow is warm and not grey. */
export const GROOVE_SHADOW = [1, 1.15, 1.15] as const;
/** Taut skin has a tighter highlight, and a furrow has none. */
export const GLOSS = 0.3;
export const GROOVE_MATTE = 0.6;

/** Teaches a material the shading, and returns a function that undoes it. */
export type Patch = (material: Material) => () => void;

/** Sets properties, and returns a function that puts back each one that nobody has set again since. */
export function override(target: object, values: Record<string, unknown>): () => void {
  const before = Object.getOwnPropertyDescriptors(target);
  Object.assign(target, values);
  return () => {
    for (const [key, value] of Object.entries(values)) {
      if (Reflect.get(target, key) !== value) continue;
      if (key in before) Object.defineProperty(target, key, before[key]);
      else Reflect.deleteProperty(target, key);
    }
  };
}
