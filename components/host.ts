/** As much of a host's bone as a tick reads. Its matrix is sixteen numbers, column by column, in the runtime's world. */
export interface HostBone {
  readonly name: string;
  readonly matrixWorld: { readonly elements: ArrayLike<number> };
}

/** A posed or tracking character that takes its pose from the host's skeleton, in place of its clip's. */
export const createHost = <HostPose>() => ({
  read: [] as HostPose[],
  bones: [] as (readonly HostBone[])[],
});
