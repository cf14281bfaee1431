// Fixed numbers that both sets of kernels use.

/** Targets blend linear skinning with this share of dual quaternions, which alone would hang hamstrings in loops. */
export const DUAL_QUATERNION_SHARE = 0.4;
/** m/s². Above any footfall, so that only a glitch in the pose is cut off. */
export const MAX_ACCELERATION = 150.0;

/**
 * A belly rises as a (1 + k) / (a + k), with this k: tendons and sheaths give most while they are slack, so two thirds
 * of the change comes by 30 % effort, as ultrasound shows (Hodges et al. 2003). The springs lag their goal when soft.
 */
export const RISE_SATURATION = 0.12;
/** A belly rises more when it is short, as 1 / stretch², but by no more than this. */
export const MAX_RISE = 1.45;
/** A slack belly bunches up unaided: by this much of a full rise for each share of its length, and at most by the second. */
export const SLACK_RISE = 5.5;
export const MAX_SLACK_RISE = 0.8;
/** The activation with which a relaxed muscle takes up slack, for each share of its belly's length that has gone slack. */
export const TONE = 0.18;
/** The share of the way that the active state follows activation in a tick: a time constant of 24 ms. */
export const ACTIVE_STATE_RATE = 0.5;
/** Nearer than this it has arrived, so that it never decays into denormal numbers, which are slow. */
export const ACTIVE_STATE_TOLERANCE = 0.0001;
/** A path that skinning has shortened by this share at a corner is surely on the inside of the joint. */
export const CORNER_SHORTENING = 0.1;
/** The belly's length over its rest length is taken to stay between these. */
export const SHORTEST_BELLY = 0.55;
export const LONGEST_BELLY = 1.5;

/** Metres. A probe this near a bone gets a contact plane for the tick. */
export const CONTACT_MARGIN = 0.003;
/**
 * Metres. Within this gap a contact adds all its stiffness to the cage, and beyond it less, by the gap squared. Were it
 * all or nothing, tissue near a bone would either creep or bounce.
 */
export const TOUCHING_GAP = 0.0003;
/** Metres. A probe must be this much deeper than an earlier one to stand for its tet, or rounding would settle a tie. */
export const PROBE_TIE = 0.00002;
/** Metres a tick: deeper probes come out over several ticks. */
export const MAX_CONTACT_PUSH = 0.006;
/** A contact sleeps until it could have met a bone: at its present speed times this, plus this many metres a tick. */
export const SPEED_ALLOWANCE = 1.5;
export const LEAST_CLOSING_SPEED = 0.001;
export const MAX_SLEEP_TICKS = 10.0;
/** Metres that a distance field is known to reach beyond its bone. */
export const FIELD_PADDING = 0.008;
/** Metres off a field's grid, past which its samples say no more than the distance to the grid does. */
export const FIELD_REACH = 0.024;
/** How much a tet's probes may spread as it deforms, for the broad phase. */
export const PROBE_SPREAD = 1.25;

/** Newton steps towards the sum of F's singular values. Two leave it within 10⁻⁵ at a stretch of 0.7. */
export const ROTATION_STEPS = 2;
/** A tet that is crushed to a line has no nearest rotation. R fades out within about this share of its size from there. */
export const ROTATION_FADE = 0.001;
/** cof F grows with the square of a stretch. Past this sum of stretches it is scaled back, so that a scrambled tet contracts. */
export const COFACTOR_RANGE = 5.0;
/** The most that pressure changes F in a substep. With bigger steps the tets of a crushed body kick each other at random. */
export const MAX_STRAIN_STEP = 0.25;
/** A tet's three constraints act at once. Together they take back at most this many times an error; 2 would diverge. */
export const MAX_JOINT_GAIN = 1.7;
/** The most that a muscle's tets are asked to swell or shrink in order to hold its volume. */
export const MAX_SWELL = 0.25;
