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
  return transform(poses, bone * POSE_STRIDE, 1, p, out);
}

/** The inverse of `posePoint`: where the world point `p` lies in the rest pose of `bone`. */
export function unposePoint<Out extends Triple>(poses: Poses, bone: number, p: ArrayLike<number>, out: Out): Out {
  return transform(poses, bone * POSE_STRIDE, -1, p, out);
}

function transform<Out extends Triple>(poses: Poses, o: number, sense: 1 | -1, p: ArrayLike<number>, out: Out): Out {
  // The inverse shifts before it turns, and the pose itself afterwards.
  const after = sense > 0 ? 1 : 0;
  const x = p[0] - (1 - after) * poses[o];
  const y = p[1] - (1 - after) * poses[o + 1];
  const z = p[2] - (1 - after) * poses[o + 2];
  const qx = poses[o + 3];
  const qy = poses[o + 4];
  const qz = poses[o + 5];
  const qw = poses[o + 6] * sense;
  const cx = 2 * (qy * z - qz * y);
  const cy = 2 * (qz * x - qx * z);
  const cz = 2 * (qx * y - qy * x);
  out[0] = x + qw * cx + qy * cz - qz * cy + after * poses[o];
  out[1] = y + qw * cy + qz * cx - qx * cz + after * poses[o + 1];
  out[2] = z + qw * cz + qx * cy - qy * cx + after * poses[o + 2];
  return out;
}
