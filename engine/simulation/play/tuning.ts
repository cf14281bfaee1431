// The playable character's gains. They were found by a search, with the policy's output at zero, and its controller was
// trained on them: to change one is a new revision of the physics.

export const TUNING = {
  /** How fast its pace may rise and fall, m/s², and get ahead of its real speed, m/s. */
  pace: { rise: 1.4, fall: 2, lead: 0.7 },
  /** Turning: at most this fast (rad/s), and this hard (m/s² sideways). Steps quicken by this share for a rad/s. */
  turn: { rate: 1.9, sideways: 2.4, haste: 0.05, splay: 0.47 },
  /** The speed's error, up to `error` m/s, is summed at this rate, to move the capture point by at most this, metres. */
  trim: { rate: 0.14, error: 0.4, most: 0.12 },
  /** Of the capture point's error, the ankles are left this much, across and along (m), and a step takes this share of the rest. */
  step: { across: 0.013, along: 0.014, gainAcross: 0.7, gainAlong: 0.95, reach: 0.61, agility: 2, landingSpeed: 0.1 },
  /** Steps quicken by `gain` for each metre that one has to be moved past `from`, and at this rate, a second. */
  haste: { from: 0.13, gain: 1.5, most: 1.4, rate: 20, late: 0.26, running: 0.38 },
  /** The pressure moves this many times the capture point's error, within these shares of the sole. */
  pressure: { across: 2, along: 1.5, width: 0.81, heel: 0.1, toe: 1.1, lead: 0.037, roll: 0.22, medial: 0.007 },
  /** On the hips' height, N/kg for a metre and for a m/s; and how fast it follows the ground, rad/s. */
  height: { stiffness: 24, damping: 5.7, follow: 11, reach: 0.995 },
  /** On the pelvis, N m/kg for a radian and a rad/s; and how fast angular momentum is brought back, a second. */
  trunk: {
    tilt: 2.5,
    spin: 0.097,
    yaw: 0.97,
    yawSpin: 0.39,
    rate: 7.9,
    byAnkle: 0.8,
    twistIn: 0.045,
    twistLate: 0.025,
    twistOut: 0.022,
    windUp: 0.12,
    grip: 0.23,
    windAt: -0.066,
    pelvisYaw: 0.23,
    pelvisRoll: 0.5,
    give: 0.13,
    couple: 0.89,
  },
  /** The share of the reference's accelerations that is asked for, and the most, rad/s². */
  inertia: { share: 0.78, most: 85, swingRate: 15, stanceRate: 11, damping: 0.67, trunkRate: 8.4, hipTorque: 87 },
  /** How far a swinging leg makes up for the pelvis's error of tilt and of height, and takes its speed for the body's. */
  swing: { tilt: 0.81, height: 0.54, rootSpeed: 0.17, pull: 4.6 },
  /** A knee nears straight over about this much of 1 − cos(flexion), and a heel rises to keep it bent by `least`, radians. */
  knee: { ease: 0.034, least: 0.074, curve: 2.5, rounding: 0.32 },
  recruit: { hipTwist: 0.9, ankleRoll: 1.1, mostIn: 56, effort: 1.7 },
  /** The least activation that each group of muscles has at the peak of its pattern. */
  peaks: { vastusLateralis: 0.2, bicepsFemoris: 0.2, tibialisAnterior: 0.35, gastrocnemiusLateralis: 0.3 },
  joints: { stiffening: 1.6, swingLeg: 0.52, ankle: 0.99, hipTwist: 0.38, dampingTime: 0.041, contactTrust: 0.27 },
  /** It steps when its capture point is this far from between its feet (m), looking this far ahead (s). */
  stand: { across: 0.051, along: 0.084, ahead: 0.072, sideStep: 0.79 },
};
