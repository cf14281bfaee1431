/** A character whose skeleton is posed. Torques do not move it: it finds those that its motion would need. */
export const createFollowing = <PoseStream, InverseDynamics, GroundForces>() => ({
  stream: [] as PoseStream[],
  dynamics: [] as InverseDynamics[],
  /** Undefined for a figure that is fixed, or in water. */
  ground: [] as (GroundForces | undefined)[],
});
