import { vec3d } from 'wgpu-matrix';
import type { Body } from '../../simulation/anatomy/body.ts';
import type { Fit } from './fit.ts';
import { addBoneWeights, fleshOf } from './flesh.ts';
import { PARTS, partOf } from './physique.ts';
import { Address } from './sleeve.ts';

/** The flesh reaches this share of the way to the character's surface at most. */
const FULLEST = 0.92;

/** Where each vertex of a body's muscles, then of its bones, lies in a character. One of a part that it lacks is NaN. */
export function placeAnatomy({ envelope, ours, theirs }: Fit, body: Body): Float32Array {
  const flesh = fleshOf(body, envelope.bindPoses);
  const parts = envelope.rig.bones.map(({ name }) => partOf(name));
  const [weights, shares] = [new Float32Array(parts.length), new Float32Array(PARTS.length)];
  const [address, place] = [new Address(), vec3d.create()];
  const out = new Float32Array(flesh.positions.length);
  for (let point = 0; 3 * point < out.length; point++) {
    addBoneWeights(flesh, point, weights.fill(0));
    shares.fill(0);
    for (const [bone, part] of parts.entries()) shares[part] += weights[bone];
    place.fill(0);
    let total = 0;
    for (const [part, share] of shares.entries()) {
      const [our, their] = [ours[part], theirs[part]];
      if (share <= 0 || !our || !their) continue;
      our.locate(flesh.positions, 3 * point, address);
      const depth = FULLEST * Math.min(1, address.distance / our.radius(address));
      their.addPoint(address, depth * their.radius(address), share, place);
      total += share;
    }
    out.set(vec3d.divScalar(place, total, place), 3 * point);
  }
  return out;
}
