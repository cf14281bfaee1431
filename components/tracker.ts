/** A simulated character that tracks any clip or host with no training, by inverse dynamics and stiff joints. */
export const createTracker = <PoseStream, InverseDynamics, Support>() => ({
  stream: [] as PoseStream[],
  dynamics: [] as InverseDynamics[],
  support: [] as Support[],
  /** The posture that it aimed at in the last tick, without `shift`. */
  aim: [] as Float64Array[],
  /** From where the clip or the host is to where the world has put the character, metres. */
  shift: [] as Float64Array[],
  /** The velocity of the ground under its reference, m/s, which is not zero if that walks on the spot. */
  belt: [] as Float64Array[],
  /** The level normal of a wall or a body that it has walked into. It shrinks once they have parted. */
  obstacle: [] as Float64Array[],
  /** What the motion needs in this tick and the level does not give: a force and a torque on the root, as an assist's. */
  lacking: [] as Float64Array[],
  /** And of each dof, N m. */
  torques: [] as Float64Array[],
  /** How near its muscles have lately been to their limit, from 0 to 1. */
  strain: [] as number[],
  /** Ticks for which its reference has had ground to stand on, and it has not. */
  missedTicks: [] as number[],
  /** Whether it is to be put at its next reference, as when it is given another host. */
  misplaced: [] as boolean[],
});
