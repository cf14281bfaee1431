import { MeshoptSimplifier } from 'meshoptimizer';
import { mat4d } from 'wgpu-matrix';
import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import { createRetargeter } from '../../simulation/anatomy/retarget.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { SkinModel } from '../../simulation/skin/model.ts';
import type { Outfit, SkinMesh } from '../../simulation/skin/outfit.ts';
import { add, unitNormals } from '../../simulation/skin/skinning.ts';
import type { TissueShape } from '../../simulation/tissue/tissue.ts';
import type { Envelope } from './envelope.ts';
import { Fit, TAPS, type Transfer } from './fit.ts';
import { fleshOf } from './flesh.ts';
import { weld } from './pieces.ts';
import { amplify, Riding } from './riding.ts';
import type { Stance } from './stance.ts';

/** A user's character keeps its own skinning, and gains what the muscles have done since they lay in its bind pose. */
export async function characterSkin(
  model: SkinModel,
  stance: Stance,
  envelope: Envelope,
  figure: Figure,
): Promise<Outfit> {
  await MeshoptSimplifier.ready;
  const welded = weld(stance.surface);
  const fit = new Fit(envelope, figure, stance, welded);
  const displace = displacer(model, stance, fit.transfer(), welded);
  const { rig, joints, carriers, matrices, scale } = stance;

  const bind: Outfit['bind'] = async (body, settle) => {
    const riding = new Riding(envelope, fleshOf(body, envelope.bindPoses));
    const ride = ({ offsets }: TissueShape, poses: Poses, out: Float32Array): Float32Array => {
      riding.pose(poses);
      riding.follow(riding.offsets(offsets, out));
      return out;
    };
    const bindPoses = restPoses(body.rig.bones.length);
    createRetargeter(body, figure)(stance.figurePoses, bindPoses);
    const atRest = ride(await settle(bindPoses), bindPoses, envelope.positions.slice());
    const motion = atRest.slice();
    return ({ shape, poses, presence }, gain, out) => {
      amplify(add(ride(shape, poses, motion), atRest, -presence), gain);
      displace(motion, out);
    };
  };
  const placeFlesh = (body: Body) => fit.placeFlesh(fleshOf(body, envelope.bindPoses));
  return {
    model,
    scale,
    rig,
    joints,
    carriers,
    restMatrices: matrices,
    bindMatrices: matrices,
    bind,
    fitted: { stance, placeFlesh },
  };
}

/** Returns a function that writes the model's meshes, given the motion of the envelope's vertices. */
function displacer({ meshes }: SkinModel, { surface, meshMatrices }: Stance, transfer: Transfer, welded: Uint32Array) {
  const triangles = surface.triangles.map((vertex) => welded[vertex]);
  const restNormals = unitNormals(surface.positions, triangles);
  const [moves, moved, normals] = Array.from({ length: 3 }, () => new Float32Array(surface.positions.length));
  const toMeshes = meshMatrices.map((matrix) => mat4d.inverse(matrix));
  return (motion: Float32Array, out: readonly SkinMesh[]): void => {
    blend(transfer, motion, moves);
    moved.set(surface.positions);
    unitNormals(add(moved, moves, 1), triangles, normals);
    let first = 0;
    for (const [index, mesh] of meshes.entries()) {
      const m = toMeshes[index];
      const unscale = 1 / Math.cbrt(Math.abs(mat4d.determinant(m)));
      const { positions, normals: outNormals } = out[index];
      for (let i = 0; i < positions.length; i += 3) {
        const at = first + i;
        const shared = 3 * welded[at / 3];
        // The artist's normal turns as the surface does, whichever way its triangles are wound.
        let facing = 0;
        for (let axis = 0; axis < 3; axis++) {
          positions[i + axis] = mesh.positions[i + axis] + along(m, axis, moves, at);
          if (mesh.normals) facing += mesh.normals[i + axis] * unscale * along(m, axis, restNormals, shared);
        }
        for (let axis = 0; outNormals && mesh.normals && axis < 3; axis++) {
          const turn = along(m, axis, normals, shared) - along(m, axis, restNormals, shared);
          outNormals[i + axis] = mesh.normals[i + axis] + facing * unscale * turn;
        }
      }
      first += positions.length;
    }
  };
}

/** One row of a matrix, times the direction at `v[at]`. */
const along = (m: Float64Array, row: number, v: Float32Array, at: number): number =>
  m[row] * v[at] + m[4 + row] * v[at + 1] + m[8 + row] * v[at + 2];

function blend({ vertices, sources, shares, maps }: Transfer, motion: Float32Array, out: Float32Array): void {
  for (let i = 0; i < vertices.length; i++) {
    let [x, y, z] = [0, 0, 0];
    for (let tap = TAPS * i; tap < TAPS * (i + 1); tap++) {
      x += shares[tap] * motion[3 * sources[tap]];
      y += shares[tap] * motion[3 * sources[tap] + 1];
      z += shares[tap] * motion[3 * sources[tap] + 2];
    }
    for (let row = 0, m = 9 * i; row < 3; row++, m += 3) {
      out[3 * vertices[i] + row] = maps[m] * x + maps[m + 1] * y + maps[m + 2] * z;
    }
  }
}
