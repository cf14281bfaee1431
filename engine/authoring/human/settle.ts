import { vec3n } from 'wgpu-matrix';
import { blur } from './blur.ts';
import { BONE_REACH } from './bones.ts';
import { type Core, orient } from './loft.ts';
import { CLAIM_AT_SURFACE, type Space } from './space.ts';

// Moves a core to where its muscle has room. Moves are blurred, so a muscle bridges hollows instead of sinking in.

/** The share of its radius that a core keeps from what lies beneath; the rest of the flesh is pressed flat. */
const CLEARANCE = 0.7;
/** mm. A muscle that finds no room this far out stays where it is. */
const GREATEST_LIFT = 22;
/** mm from either end over which a lift fades, so that the ends stay on their bones. Thick muscles need longer. */
const fadeLength = ({ girth }: Core): number => 12 + 3.5 * girth;
/** Makes up for what blurring takes from a push. */
const OVERSHOOT = 1.2;
const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function pushOffBones(core: Core, space: Space): void {
  const { centres, radii, loft } = core;
  for (let round = 0; round < 3; round++) {
    const pushes = AXES.map(() => new Float32Array(centres.length));
    for (const [i, centre] of centres.entries()) {
      const lack = Math.min(CLEARANCE * radii[i], BONE_REACH - 2) - space.visit(centre).boneDistance();
      if (lack <= 0) continue;
      for (const [axis, along] of AXES.entries()) {
        const rise = space.visit(centre, along, 2).boneDistance() - space.visit(centre, along, -2).boneDistance();
        pushes[axis][i] = (lack * rise) / 4;
      }
    }
    for (const [axis, shifts] of pushes.entries()) {
      blur(shifts, loft.columns, 4);
      for (let i = 0; i < centres.length; i++) centres[i][axis] += OVERSHOOT * shifts[i];
    }
  }
  for (const centre of centres) centre[0] = Math.max(centre[0], 1);
}

/** Lifts a core along its normals until it lies on the bones and on the muscles that `space` holds so far. */
export function drape(core: Core, space: Space): void {
  const { centres, radii, normals, loft } = core;
  const needs = centres.map((centre, i) => {
    const clearance = CLEARANCE * radii[i];
    let lift = 0;
    for (let height = -clearance; height < lift + clearance + 1 && lift <= GREATEST_LIFT; height += 1) {
      space.visit(centre, normals[i], height);
      if (space.boneDistance() < 0.5 || space.rivalClaim(-1) > CLAIM_AT_SURFACE) lift = height + clearance + 1;
    }
    return lift > GREATEST_LIFT ? 0 : lift;
  });
  const lifts = Float32Array.from(needs);
  for (let pass = 0; pass < 20; pass++) {
    blur(lifts, loft.columns, 1);
    for (let i = 0; i < lifts.length; i++) lifts[i] = Math.max(lifts[i], needs[i]);
  }
  blur(lifts, loft.columns, 20);
  for (const [i, centre] of centres.entries()) {
    const u = Math.floor(i / loft.columns) / (loft.rows - 1);
    const fade = Math.min(1, (Math.min(u, 1 - u) * loft.length) / fadeLength(core));
    vec3n.addScaled(centre, normals[i], lifts[i] * fade * (2 - fade), centre);
  }
  orient(core);
}
