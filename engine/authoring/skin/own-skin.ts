import { mat4d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import type { Deform, Outfit } from '../../simulation/skin/outfit.ts';
import { add, applyEach, matrixOfPose, normaliseEach, unitNormals } from '../../simulation/skin/skinning.ts';
import { Contact } from './contact.ts';
import type { Envelope } from './envelope.ts';
import { fleshOf, gather, poseBonePoints } from './flesh.ts';
import { amplify, Riding } from './riding.ts';
import { Tension } from './tension.ts';

/** The built-in human's own skin, which stays outside the flesh. */
export function ownSkin(envelope: Envelope): Outfit {
  const { rig, bindPoses, positions, triangles, joints, weights } = envelope;
  const nodes = rig.bones.map(({ name, parent, centre }, bone) => {
    return { name, parent, matrix: mat4d.translation(posePoint(bindPoses, bone, centre, [0, 0, 0])) };
  });
  const mesh = {
    positions,
    normals: unitNormals(positions, triangles),
    triangles,
    joints,
    weights,
    skeleton: [...nodes.keys()],
    inverseBinds: nodes.map(({ matrix }) => mat4d.inverse(matrix)),
  };
  return {
    model: { name: 'skin', nodes, meshes: [mesh] },
    scale: 1,
    rig,
    joints: [...nodes.keys()],
    carriers: [...nodes.keys()],
    restMatrices: nodes.map(({ matrix }, bone) => mat4d.multiply(mat4d.inverse(matrixOfPose(bindPoses, bone)), matrix)),
    bindMatrices: nodes.map(({ matrix }) => matrix),
    bind: async (body) => drape(envelope, body),
  };
}

function drape(envelope: Envelope, body: Body): Deform {
  const { positions: rest } = envelope;
  const flesh = fleshOf(body, envelope.bindPoses);
  const riding = new Riding(envelope, flesh);
  const contact = new Contact(envelope, flesh, riding);
  const tension = new Tension(riding.neighbours);
  const bonePoints = Uint32Array.from(new Set([...riding.under.corners, ...contact.probes.corners])).filter(
    (carrier) => carrier >= flesh.latticeCount,
  );
  const restUnder = gather(riding.under, flesh.boundCarriers);
  const carried = new Float32Array(flesh.boundCarriers.length);
  const [motion, spare, world] = Array.from({ length: 3 }, () => new Float32Array(rest.length));

  return ({ shape, poses, presence }, gain, [out]) => {
    riding.pose(poses);
    carried.set(shape.positions);
    poseBonePoints(flesh, bonePoints, poses, carried);
    // All that skinning misses counts, so joints keep their bulk.
    gather(riding.under, carried, motion);
    add(motion, applyEach(riding.skinning, restUnder, 1, spare), -1);
    riding.follow(motion);
    world.set(rest);
    applyEach(riding.skinning, add(world, motion, 1), 1, world);
    tension.pull(world, riding.skinning, motion);
    const normals = contact.lift(world, carried);
    if (gain > 1) {
      // Only the muscles' own share of that is exaggerated.
      riding.follow(riding.offsets(shape.offsets, motion));
      amplify(motion, gain - 1);
      unitNormals(add(world, applyEach(riding.skinning, motion, 0, motion), 1), envelope.triangles, normals);
    }

    const share = Math.min(gain, 1) * presence;
    add(world, applyEach(riding.skinning, rest, 1, spare), -1);
    out.positions.set(rest);
    add(out.positions, applyEach(riding.unskinning, world, 0, motion), share);
    if (!out.normals) return;
    normaliseEach(applyEach(riding.unskinning, normals, 0, out.normals));
    if (share < 1) normaliseEach(add(add(out.normals, out.normals, share - 1), riding.normals, 1 - share));
  };
}
