import { type GLTF, MathUtils, type mat4, type vec3, type vec4 } from '@gltf-transform/core';
import { mat4d, quatn } from 'wgpu-matrix';
import type { Skin } from '../../api/skin.ts';
import { NodePoser } from '../../engine/simulation/skin/node-poser.ts';
import type { CharacterFile } from './character-file.ts';

const AT_REST = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
/** Values that differ by less than this share of the largest need no keys to tell them apart. */
const SAME = 1e-6;

export function decompose(matrix: ArrayLike<number>) {
  const parts = { translation: [0, 0, 0] as vec3, rotation: [0, 0, 0, 1] as vec4, scale: [1, 1, 1] as vec3 };
  MathUtils.decompose(Array.from(matrix) as mat4, parts.translation, parts.rotation, parts.scale);
  quatn.normalize(parts.rotation, parts.rotation);
  return parts;
}

/** Each node in the world, at the model's own size. */
export function nodeMatrices({ matrices, scale }: Skin): Float64Array[] {
  return matrices.map((matrix) => mat4d.multiply(mat4d.uniformScaling(1 / scale), matrix));
}

/** Adds an animation of the joints, after the file's own, and gives its index. @param frames From `nodeMatrices`. */
export function addJointAnimation(
  file: CharacterFile,
  name: string,
  skin: Skin,
  times: Float32Array,
  frames: Float64Array[][],
) {
  const { gltf } = file;
  const animations = gltf.json.animations ?? [];
  let unique = name;
  for (let copy = 2; animations.some((other) => other.name === unique); copy++) unique = `${name} ${copy}`;
  const animation: GLTF.IAnimation = { name: unique, channels: [], samplers: [] };
  const [everyFrame, once] = [times, times.subarray(0, 1)].map((keys) => {
    let input: number | undefined;
    return () => (input ??= gltf.addTimes(keys));
  });
  const poser = new NodePoser(skin.boundModel);
  for (const joint of poser.placed) {
    const node = gltf.json.nodes?.[file.nodes[joint]] as GLTF.INode;
    // glTF animates no node that is given by a matrix.
    if (node.matrix) Object.assign(node, decompose(node.matrix), { matrix: undefined });
    const keys = (poser.moving.includes(joint) ? frames : [frames[0]]).map((matrices) =>
      decompose(poser.local(joint, matrices)),
    );
    for (const [i, { rotation }] of keys.entries()) {
      // Some players blend the long way round between keys of opposite sign.
      if (quatn.dot(rotation, keys[i - 1]?.rotation ?? node.rotation ?? AT_REST.rotation) < 0)
        quatn.scale(rotation, -1, rotation);
    }
    for (const path of ['translation', 'rotation', 'scale'] as const) {
      const isAlways = (value: number[]) => {
        const within = SAME * Math.max(1, ...value.map(Math.abs));
        return keys.every((key) => key[path].every((x, k) => Math.abs(x - value[k]) < within));
      };
      const isStill = isAlways(keys[0][path]);
      if (isAlways(node[path] ?? AT_REST[path]) && !(path === 'rotation' && poser.moving.includes(joint))) continue;
      const values = Float32Array.from((isStill ? [keys[0]] : keys).flatMap((key) => key[path]));
      const output = gltf.addAccessor(path === 'rotation' ? 'VEC4' : 'VEC3', values);
      const sampler = animation.samplers.push({ input: (isStill ? once : everyFrame)(), output }) - 1;
      animation.channels.push({ sampler, target: { node: file.nodes[joint], path } });
    }
  }
  gltf.json.animations = [...animations, animation];
  return animations.length;
}
