/**
 * One rigid motion a bone, `POSE_STRIDE` numbers each: a translation t, then a unit quaternion R as x, y, z, w.
 * It takes a point p of the rest pose to `R p + t`, both in world space, so the rest pose is the identity.
 */
export type Poses = Float64Array;

export const POSE_STRIDE = 7;

export function restPoses(boneCount: number): Poses {
  return Float64Array.from({ length: boneCount * POSE_STRIDE }, (_, i) => (i % POSE_STRIDE === 6 ? 1 : 0));
}

type Triple = { [index: number]: number };

/** Writes where `bone` has carried the rest point `p` into `out`, which may be `p`. */
export function posePoint<Out extends Triple>(poses: Poses, bone: number, p: ArrayLike<number>, out: Out): Out {
  const o = bone * POSE_STRIDE;
  return rotateAndShift(poses, o, 1, p[0], p[1], p[2], poses[o], poses[o + 1], poses[o + 2], out);
}

/** The inverse of `posePoint`: where the world point `p` lies in the rest pose of `bone`. */
export function unposePoint<Out extends Triple>(poses: Poses, bone: number, p: ArrayLike<number>, out: Out): Out {
  const o = bone * POSE_STRIDE;
  return rotateAndShift(poses, o, -1, p[0] - poses[o], p[1] - poses[o + 1], p[2] - poses[o + 2], 0, 0, 0, out);
}

function rotateAndShift<Out extends Triple>(
  poses: Poses,
  o: number,
  sense: 1 | -1,
  x: number,
  y: number,
  z: number,
  tx: number,
  ty: number,
  tz: number,
  out: Out,
): Out {
  const qx = poses[o + 3];
  const qy = poses[o + 4];
  const qz = poses[o + 5];
  const qw = poses[o + 6] * sense;
  const cx = 2 * (qy * z - qz * y);
  const cy = 2 * (qz * x - qx * z);
  const cz = 2 * (qx * y - qy * x);
  out[0] = x + qw * cx + qy * cz - qz * cy + tx;
  out[1] = y + qw * cy + qz * cx - qx * cz + ty;
  out[2] = z + qw * cz + qx * cy - qy * cx + tz;
  return out;
}
