import { clamp } from '../engine/core/math.ts';

/** Red, green and blue, 0 to 1. */
export type Colour = readonly [number, number, number];

export const BONE_COLOUR: Colour = [0.9, 0.87, 0.76];

export const SKIN_COLOUR: Colour = [0.8, 0.66, 0.56];
export const SKIN_ROUGHNESS = 0.55;

/** Of colliders. */
export const SOLID_COLOUR: Colour = [0.62, 0.67, 0.73];
export const WATER_COLOUR: Colour = [0.3, 0.6, 0.85];

const TENDON_COLOUR: Colour = [0.9, 0.9, 0.94];

/** Rising levels, each with its colour. */
type Ramp = readonly (readonly [number, Colour])[];

/** Half the range of colour goes to the first quarter of activation, where a walk spends its time. */
const HEAT: Ramp = [
  [0, [0.6, 0.11, 0.15]],
  [0.1, [0.8, 0.17, 0.14]],
  [0.25, [0.97, 0.4, 0.11]],
  [0.5, [1, 0.68, 0.14]],
  [1, [1, 0.92, 0.35]],
];

/** The fibre strain, either way, beyond which the colour changes no more. */
export const FULL_STRAIN = 0.3;

const STRETCH: Ramp = [
  [-FULL_STRAIN, [0.85, 0.16, 0.1]],
  [-FULL_STRAIN / 3, [0.95, 0.55, 0.3]],
  [0, [0.66, 0.64, 0.62]],
  [FULL_STRAIN / 3, [0.3, 0.62, 0.85]],
  [FULL_STRAIN, [0.12, 0.25, 0.75]],
];

/** Both run from 0 to 1. */
export function muscleColour(activation: number, tendonShare = 0): Colour {
  return mix(colourAt(HEAT, activation), TENDON_COLOUR, tendonShare);
}

/** Red where fibres are shorter than at rest, and blue where they are longer. */
export function strainColour(strain: number): Colour {
  return colourAt(STRETCH, strain);
}

/** A colour for each vertex of a muscle, from its tendon shares. */
export function muscleColours(activation: number, tendon: Float32Array): Float32Array {
  const belly = muscleColour(activation);
  const colours = new Float32Array(3 * tendon.length);
  for (let vertex = 0; vertex < tendon.length; vertex++)
    colours.set(mix(belly, TENDON_COLOUR, tendon[vertex]), 3 * vertex);
  return colours;
}

function colourAt(ramp: Ramp, value: number): Colour {
  const level = clamp(value || 0, ramp[0][0], ramp[ramp.length - 1][0]);
  const above = ramp.findIndex(([stop], i) => i > 0 && stop >= level);
  const [[low, cool], [high, hot]] = [ramp[above - 1], ramp[above]];
  return mix(cool, hot, (level - low) / (high - low));
}

const mix = (a: Colour, b: Colour, share: number): Colour => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
  a[2] + (b[2] - a[2]) * share,
];
