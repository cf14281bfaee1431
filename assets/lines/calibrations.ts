import type { Triple } from '../human/tables.ts';

// Controllers record the revision of the physics that they were trained under: a change to these numbers needs a new one.

/** How far a line's last point before a joint moves, and its first point after. */
type Moves = readonly [before: Triple, after: Triple];

/** For each line of a muscle of the left leg, in the T-pose's axes and in millimetres. */
export interface Calibration {
  readonly hip?: Moves;
  readonly knee?: Moves;
  readonly ankle?: Moves;
  /** A point that is added, on that bone, from the knee's centre. It stands for the sheath that holds a tendon there. */
  readonly thighVia?: Triple;
  readonly shankVia?: Triple;
  /** Lengthens its fibres, where a rigid tendon would leave them too short to pull in a deep bend. */
  readonly fibre?: number;
  /** Scales its peak force, towards its share of its group's cross-section in Ward et al. 2009. */
  readonly force?: number;
  /** The normalised fibre length at which passive force sets in. */
  readonly slack?: number;
  /** As in `Recruitment`. Least effort alone leans too hard on muscles that cross two joints. */
  readonly cost?: number;
  /** Its share of vastus lateralis' drive: these accept weight as one module (Clark et al. 2010). */
  readonly withVasti?: number;
}

/**
 * Unless a muscle gives its own. A line on a rigid tendon is stretched further than the fibres that it stands for: at 1,
 * the back's muscles would resist a boxer's guard with 60 N m, and a shoulder's with 14 N m.
 */
export const SLACK = { legs: 1.15, above: 1.25 };
/** These are taut in a hanging arm, which they help to hold, and stay as the tables have them. */
export const TAUT =
  /^deltoid_(clavicular|acromial)|^supraspinatus|^biceps_brachii|^brachi|pronator|supinator|carpi|pollicis/;

/** The Achilles tendon passes inside the subtalar axis, so a push-off inverts the foot and the peronei balance it (Klein et al. 1996). */
// biome-ignore format: a pair
const ACHILLES: Moves = [[0, 0, 0], [-11, 0, 0]];

/**
 * The least moves that bring each muscle near to the moment arms of Rajagopal et al. (IEEE Trans. Biomed. Eng. 63, 2016),
 * whose model has wrapping surfaces. Slack makes a stretched hip's front, thigh and calf resist.
 */
// biome-ignore format: a table
export const CALIBRATIONS: Readonly<Record<string, Calibration>> = {
  gluteus_maximus: { hip: [[12, -13, -9], [-19, 18, -36]], slack: 1.3, fibre: 1.15 },
  gluteus_medius: { hip: [[0, 1, -2], [7, -6, -14]], cost: 1.3 },
  piriformis: { hip: [[10, 17, 8], [1, 2, -9]] },
  iliacus: { hip: [[10, 8, 8], [17, -19, -12]], slack: 0.8, fibre: 1.25, force: 1.3 },
  psoas_major: { hip: [[7, 8, -8], [-4, -3, -8]], slack: 0.8, fibre: 1.1, force: 1.3 },
  tensor_fasciae_latae: { hip: [[17, -13, 3], [20, -6, 5]], fibre: 1.3, cost: 4, withVasti: 0.6 },
  adductor_brevis: { hip: [[3, 12, 2], [3, 2, -2]] },
  adductor_longus: { hip: [[1, 8, 3], [2, 0, -2]] },
  adductor_magnus: { hip: [[3, 11, 0], [0, 0, -2]] },
  gracilis: { hip: [[15, -21, -31], [0, -21, 2]], thighVia: [-38, 69, -30] },
  sartorius: { hip: [[-2, -7, -13], [-5, 1, -10]], knee: [[-5, 1, -12], [0, -19, -19]] },
  rectus_femoris: { hip: [[-5, 12, -3], [-1, -3, -1]], knee: [[0, 0, 0], [-1, 0, 0]], slack: 1, fibre: 1.3, cost: 4, withVasti: 0.25 },
  vastus_lateralis: { knee: [[1, -3, -7], [1, 1, -5]], slack: 1, fibre: 1.3 },
  vastus_medialis: { knee: [[1, -2, -6], [-1, 1, -5]], slack: 1, fibre: 1.3 },
  vastus_intermedius: { knee: [[0, -3, -4], [-1, 3, -4]], slack: 1, fibre: 1.3 },
  biceps_femoris_long_head: { hip: [[8, -4, -5], [3, -24, 8]], thighVia: [30, 85, -43], fibre: 1.15 },
  biceps_femoris_short_head: { knee: [[0, 0, 0], [0, -14, 8]], thighVia: [35, 72, -32] },
  semitendinosus: { hip: [[8, -11, -3], [0, -16, -3]], thighVia: [-31, 113, -31], fibre: 1.2 },
  semimembranosus: { hip: [[14, -5, 2], [-13, -16, 1]], thighVia: [-23, 101, -33], fibre: 1.25 },
  gastrocnemius_medial_head: { knee: [[0, 13, 16], [0, 0, -7]], shankVia: [-15, -51, -30], ankle: ACHILLES, slack: 0.95, cost: 1.5 },
  gastrocnemius_lateral_head: { knee: [[-11, 20, 8], [0, -3, -6]], shankVia: [23, -43, -36], ankle: ACHILLES, slack: 0.95, cost: 1.5 },
  tibialis_anterior: { ankle: [[-4, 3, 3], [0, -2, 9]] },
  tibialis_posterior: { ankle: [[-1, -5, -13], [-2, -12, 4]] },
  fibularis_longus: { ankle: [[-5, 2, 9], [1, 1, -1]] },
  extensor_digitorum_longus: { ankle: [[-2, 7, -4], [0, 0, -1]] },
  extensor_hallucis_longus: { ankle: [[0, 8, -4], [1, -2, -2]] },
  soleus: { ankle: ACHILLES, slack: 0.85, force: 1.2 },
};
