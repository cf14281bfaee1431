import { z } from 'zod';

export const ENDS = ['origin', 'insertion'] as const;
export type End = (typeof ENDS)[number];

const name = z.string().min(1);
/** Whole names, in which `*` stands for any run of characters. */
const patterns = z.array(name).min(1);
const point = z.tuple([z.number(), z.number(), z.number()]).readonly();
const axis = point.refine((v) => Math.hypot(...v) > 0, 'An axis may not be zero');
const quaternion = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .readonly()
  .refine((q) => Math.abs(Math.hypot(...q) - 1) < 0.01, 'Expected a unit quaternion, as x, y, z, w');
const share = z.number().gt(0).max(1);

/** How a bone gets from the anatomy's own pose to the figure's T-pose. Left out, it turns as its parent does. */
const tPose = z.union([
  /** The whole turn, in world space. */
  z.strictObject({ rotation: quaternion }),
  /** The least turn that points this bone at the named child's joint as the figure's bone does. */
  z.strictObject({ aim: name }),
  /** The parent's turn, after one of its own about an axis through its joint: a radius that pronates. */
  z.strictObject({ axis, degrees: z.number() }),
]);

const bone = z.strictObject({
  name,
  /** Drawn, and collided with, as one rigid piece. */
  surfaces: z.array(name),
  /** An earlier bone. Only the first bone has none. */
  parent: name.optional(),
  /** The joint with its parent. The first bone's is carried to the joint of the figure bone that it follows. */
  centre: point,
  /** The figure bone, by role or name, whose joint turns this one. Left out, it is fixed to its parent. */
  follows: name.optional(),
  tPose: tPose.optional(),
  /** Turns by `share` of the figure's hinge angle, about an axis of its own that points the same way. */
  hinge: z.strictObject({ axis, share: z.number().default(1) }).optional(),
  /**
   * Also turns about `axis`, by `share` of the angle beyond `fromDegrees` through which the bone `with` has swung
   * from its rest: a scapula under a raised arm. Its children are moved by this, but not turned.
   */
  rhythm: z.strictObject({ with: name, axis, share: z.number(), fromDegrees: z.number().min(0).default(0) }).optional(),
  /** Metres around the joint in which nothing attaches by itself: the capsule of a hip or shoulder. */
  capsule: z.number().positive().optional(),
});

const weld = z.strictObject({
  to: patterns,
  /** Which stretch is welded: wherever the two touch, or one end, which then has no bone unless one is named. */
  at: z.enum(['seam', ...ENDS]).default('seam'),
});

/** Settings for the muscles and tendons that match. A later rule replaces an earlier one's keys, but adds to its welds. */
const rule = z.strictObject({
  muscles: patterns,
  /** The figure's lines that drive it. Left out, they are found by name, then by nearness. */
  lines: patterns.optional(),
  /** Bones. Left out, they come from its lines or, where those were found by nearness, from its two ends. */
  origin: z.array(name).optional(),
  insertion: z.array(name).optional(),
  /** How much of this end's contact attaches: the share that is farthest from the other end. Near 0 it is a pivot. */
  originShare: share.optional(),
  insertionShare: share.optional(),
  /** Lets it attach inside a joint's `capsule`. */
  inCapsule: z.boolean().optional(),
  welds: z.array(weld).optional(),
  /** The ends that are tendon where they are thin. Left out, both are if the fibres run along the muscle. */
  tendonAt: z.array(z.enum(ENDS)).optional(),
  /** Scales its share of the tets. */
  tetWeight: z.number().positive().max(100).optional(),
  /** The bones that carry its belly. Left out, all from its origin to its insertion do, each the part nearest it. */
  rides: z.array(name).min(1).optional(),
  /** Scales the springs that hold it to its skinned place. */
  hold: z.number().min(0).optional(),
});

/**
 * What makes a body of named surfaces. Points and axes are in metres, in the surfaces' own pose.
 * A bone or rule in which a name has two spellings, `femur_{r|l}`, is written for the first and mirrored in x = 0
 * for the second.
 */
export const anatomyDescriptionSchema = z.strictObject({
  version: z.literal(1),
  bones: z.array(bone).min(1).max(255),
  /** Bones that stand on y = 0, to be kept where the figure's are when its legs are of another length. */
  feet: z.array(name).default([]),
  /** Surfaces that belong to a bone or are `tendons` are never muscles. */
  muscles: patterns,
  /** Smaller muscles are left out. */
  minVolumeCm3: z.number().min(0).default(0),
  /** Surfaces that are tendon throughout, and have no lines. */
  tendons: z.array(name).default([]),
  /** Words in the lines' names, and what the surfaces call them: `{ "peroneus": "fibularis" }`. */
  aliases: z.record(name, name).default({}),
  rules: z.array(rule).default([]),
  /** The share of a whole body that this is, which scales each quality's tets and triangles. */
  bodyShare: z.number().positive().max(4).default(1),
});

/** As it is written. */
export type AnatomyDescription = z.input<typeof anatomyDescriptionSchema>;

/** With its defaults filled in. */
export type Anatomy = z.output<typeof anatomyDescriptionSchema>;
export type BoneEntry = z.output<typeof bone>;
export type MuscleRule = z.output<typeof rule>;
export type Weld = z.output<typeof weld>;
