import { POSE_STRIDE } from '../../core/geometry/poses.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { INFLUENCES, unitNormals } from '../../simulation/skin/skinning.ts';
import { fatShareOf } from './physique.ts';

/**
 * A finished skin at another size, for when there is no body to make one to measure.
 * @param moreFat Metres on the trunk, beyond what it was made with.
 */
export function resizeSkin(skin: Envelope, scale: number, moreFat: number): Envelope {
  const { positions, triangles, joints, weights, rig } = skin;
  const shares = rig.bones.map(({ name }) => fatShareOf(name));
  const normals = unitNormals(positions, triangles);
  const resized = positions.map((x) => scale * x);
  for (let slot = 0; slot < weights.length && moreFat !== 0; slot++) {
    const at = 3 * Math.floor(slot / INFLUENCES);
    for (let i = at; i < at + 3; i++) resized[i] += moreFat * weights[slot] * shares[joints[slot]] * normals[i];
  }
  const [bindPoses, figurePoses] = [skin.bindPoses, skin.figurePoses].map((poses) =>
    poses.map((x, i) => (i % POSE_STRIDE < 3 ? scale * x : x)),
  );
  const bones = rig.bones.map((bone) => {
    const [x, y, z] = bone.centre;
    return { ...bone, centre: [scale * x, scale * y, scale * z] as const };
  });
  return { ...skin, positions: resized, rig: { ...rig, bones }, bindPoses, figurePoses };
}
