/** A posed character that takes its pose from the host's skeleton, in place of its clip's. */
export const createHost = <HostPose>() => ({
  read: [] as HostPose[],
});
