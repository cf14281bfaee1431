/** A character whose skeleton is posed. Torques do not move it: it finds those that its motion would need. */
export const createFollowing = <PoseStream, InverseDynamics, Support>() => ({
  stream: [] as PoseStream[],
  dynamics: [] as InverseDynamics[],
  support: [] as Support[],
});
