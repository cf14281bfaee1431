// The playable character's gains, found by a search with the policy's output at zero. Its controller was trained on them, so
// to change one is a new revision of the physics.

export const TUNING = {
  /** How fast its pace may rise and fall (m/s²), and how far it may be above its real speed, below it, and further in a stop (m/s). */
  pace: { rise: 1.7, fall: 3, lead: 0.7, lag: 0.22, braking: 0.6 },
  turn: {
    /** At most this fast (rad/s), and this hard in a walk and in a run (m/s² sideways). */
    rate: 1.9,
    walking: 2.3,
    running: 1.3,
    /** Steps quicken by this share for a rad/s, and feet turn out by this share of a step's turn. */
    haste: 0.053,
    splay: 0.3,
  },
  /** The speed's error, up to `error` m/s, is summed at this rate, to move the capture point by at most this, metres. */
  trim: { rate: 0.14, error: 0.4, most: 0.15 },
  step: {
    /** This much of the capture point's error is left to the ankles, metres. */
    across: 0.013,
    along: 0.016,
    /** The next step takes this share of the rest: towards the other foot, away from it, and along. */
    gainIn: 0.7,
    gainOut: 0.78,
    gainAlong: 0.82,
    /** It lands within this of the centre of mass, metres. */
    reach: 0.46,
    /** A landing moves in a tick by at most this times the square of the seconds left. */
    agility: 3,
    /** A foot meets the ground at this share of the pace. */
    landingSpeed: 0.14,
  },
  haste: {
    /** Steps quicken by `gain` for each metre that one has to be moved past `from`, up to `most` times, at `rate` a second. */
    from: 0.059,
    gain: 1.6,
    most: 1.7,
    rate: 25,
    /** The cycle slows to this share while a foot that is due has yet to touch. */
    late: 0.6,
    /** The share of the quickening that a run takes. */
    running: 0.4,
  },
  pressure: {
    /** The centre of pressure moves this many times the capture point's error. */
    across: 2.9,
    along: 2,
    /** It keeps within these shares of the sole, and goes this far inward at the ball, metres. */
    width: 0.66,
    heel: 0.13,
    toe: 1.1,
    medial: 0.008,
    /** Loads are asked for this early, since muscles lag, seconds. */
    lead: 0.021,
    /** It moves forward by this for each radian that the heel is late in rising, metres. */
    roll: 0.19,
  },
  /** On the hips' height, N/kg for a metre and for a m/s; how fast it follows the ground, rad/s; and a leg's reach, in its length. */
  height: { stiffness: 21, damping: 9.6, follow: 8.3, reach: 0.997 },
  trunk: {
    /** On the pelvis's tilt and on its yaw, N m/kg for a radian and for a rad/s. */
    tilt: 4.3,
    spin: 0.13,
    yaw: 0.87,
    yawSpin: 0.54,
    /** How fast its tilt is undone by the hips (rad/s), and the share of that moment which the ankles make up for. */
    rate: 6.5,
    byAnkle: 0.94,
    /** The most that a sole twists the ground with, for a newton on it: inward, inward late in stance, and outward. Metres. */
    twistIn: 0.047,
    twistLate: 0.018,
    twistOut: 0.032,
    /** The yaw moment that meets a swinging leg's, N m/kg for a m/s, and the phase at which it peaks. */
    windUp: 0.19,
    windAt: -0.067,
    /** Two feet make this share of the yaw moment that is left, by pushing opposite ways with up to `grip` of their loads. */
    couple: 0.38,
    grip: 0.14,
    /** The share of its clip's roll that the pelvis has, and of its own error in yaw that the reference gives way to. */
    pelvisRoll: 0.43,
    give: 0.4,
  },
  inertia: {
    /** The share of the reference's accelerations that is asked for, and the most, rad/s². */
    share: 0.76,
    most: 140,
    /** How fast a joint's error is undone (rad/s), and the damping ratio. */
    swingRate: 14,
    stanceRate: 7.9,
    trunkRate: 7.1,
    damping: 0.61,
    /** The most that a swing may ask of its hip, N m. */
    hipTorque: 92,
  },
  swing: {
    /** The shares of the pelvis's errors that a swinging leg makes up for, and of the root's own speed in the reference's. */
    tilt: 0.67,
    height: 0.76,
    rootSpeed: 0.009,
    /** How fast its path is drawn to where the foot really is, a second. */
    pull: 7.5,
  },
  knee: {
    /** A knee nears straight over about this much of 1 − cos(flexion), which softens a landing. */
    ease: 0.13,
    /** A heel rises to keep it bent by `least` radians, then by more on this power of time, eased over `rounding` radians. */
    least: 0.021,
    curve: 4.4,
    rounding: 0.3,
  },
  recruit: {
    /** What these errors of torque weigh, over their joints' own weights. */
    hipTwist: 1.4,
    ankleRoll: 1.2,
    /** The most that a hip is asked to turn in with, N m. */
    mostIn: 62,
    /** What a line's squared activation costs, and how many times more where a person's is at rest. */
    effort: 1.4,
    offBeat: 16,
  },
  /** The least activation that each group of muscles has at the peak of its pattern. */
  peaks: { vastusLateralis: 0.2, bicepsFemoris: 0.2, tibialisAnterior: 0.35, gastrocnemiusLateralis: 0.3 },
  /** Three multiples of the gait's stiffness, then as in `PdTuning`. */
  joints: { swingLeg: 0.88, ankle: 1.4, hipTwist: 0.44, dampingTime: 0.03, contactTrust: 0.02 },
  stand: {
    /** It steps when its capture point is this far from between its feet (m), looking this far ahead (s). */
    across: 0.055,
    along: 0.087,
    ahead: 0.07,
    /** It steps to the side if the error across is more than this share of that along. */
    sideStep: 0.79,
  },
};
