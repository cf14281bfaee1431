import type { mat4, vec3, vec4 } from '@gltf-transform/core';
import { type Accessor, type Document, type GLTF, MathUtils, type Mesh, type Node } from '@gltf-transform/core';
import { quatn } from 'wgpu-matrix';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import type { GltfCharacter } from '../../engine/formats/gltf-character.ts';
import { NodePoser } from '../../engine/simulation/skin/node-poser.ts';
import { addAccessor } from './documents.ts';
import type { Morphs } from './morphs.ts';
import type { Recording } from './recording.ts';

/** The document's own objects for the recorded skin's nodes and meshes. */
export type Cast = Pick<GltfCharacter, 'nodes' | 'parts'>;

type AddTrack = (node: Node, path: GLTF.AnimationChannelTargetPath, values: Accessor) => void;

/** Adds one animation, of the joints and of the morph targets' weights, and adds those targets. */
export function animate(document: Document, name: string, cast: Cast, recording: Recording, morphs: Morphs): void {
  const animation = document.createAnimation(name);
  const times = Float32Array.from(recording.frames, (_, tick) => tick * TICK_SECONDS);
  const input = addAccessor(document, 'SCALAR', times);
  const addTrack: AddTrack = (node, path, values) => {
    const sampler = document.createAnimationSampler().setInput(input).setOutput(values);
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  };
  animateJoints(document, cast, recording, addTrack);
  if (morphs.targets.length === 0) return;
  for (const node of new Set(cast.parts.map((part) => part.node))) {
    const own = addTargets(document, node, cast, recording, morphs);
    const weights = Float32Array.from(morphs.weights.flatMap((ours) => [...own, ...ours]));
    addTrack(node, 'weights', addAccessor(document, 'SCALAR', weights));
  }
}

/** Without the animation, the model stands in its bind pose. */
function animateJoints(document: Document, { nodes }: Cast, { skin, frames }: Recording, addTrack: AddTrack): void {
  const poser = new NodePoser(skin.outfit);
  const local = (node: number, matrices: readonly Float64Array[]) => {
    const parts = { translation: [0, 0, 0] as vec3, rotation: [0, 0, 0, 1] as vec4, scale: [1, 1, 1] as vec3 };
    MathUtils.decompose([...poser.local(node, matrices)] as mat4, parts.translation, parts.rotation, parts.scale);
    quatn.normalize(parts.rotation, parts.rotation);
    return parts;
  };
  const bindPose = skin.outfit.bindMatrices.map((matrix) => matrix.map((x, i) => (i % 4 < 3 ? x / skin.scale : x)));
  for (const node of poser.placed) {
    const { translation, rotation, scale } = local(node, bindPose);
    nodes[node].setTranslation(translation).setRotation(rotation).setScale(scale);
  }
  for (const node of poser.moving) {
    const keys = frames.map(({ matrices }) => local(node, matrices));
    for (const [i, { rotation }] of keys.entries()) {
      // Some players blend the long way round between keys of opposite sign.
      if (i > 0 && quatn.dot(rotation, keys[i - 1].rotation) < 0) quatn.scale(rotation, -1, rotation);
    }
    const track = (path: 'translation' | 'rotation') => Float32Array.from(keys.flatMap((key) => key[path]));
    addTrack(nodes[node], 'rotation', addAccessor(document, 'VEC4', track('rotation')));
    const rest = nodes[node].getTranslation();
    if (track('translation').some((value, i) => Math.abs(value - rest[i % 3]) > 1e-6)) {
      addTrack(nodes[node], 'translation', addAccessor(document, 'VEC3', track('translation')));
    }
  }
}

/** Gives the node a mesh of its own, with our targets after any that it had. Returns the weights of those. */
function addTargets(document: Document, node: Node, { parts }: Cast, { ranges }: Recording, { targets }: Morphs) {
  const shared = node.getMesh() as Mesh;
  const primitives = shared.listPrimitives();
  const given = [...(node.getWeights().length > 0 ? node : shared).getWeights()];
  const own = primitives[0].listTargets().map((_, target) => given[target] ?? 0);
  const mesh = shared.clone().setWeights([...own, ...targets.map(() => 0)]);
  for (const original of primitives) {
    const primitive = original.clone();
    mesh.removePrimitive(original).addPrimitive(primitive);
    const length = 3 * (primitive.getAttribute('POSITION')?.getCount() ?? 0);
    const range = ranges[parts.findIndex((part) => part.node === node && part.primitive === original)];
    // Lines and points stay still, but glTF wants as many targets on every primitive.
    const shifts = (values: Float32Array, scale: number) =>
      addAccessor(
        document,
        'VEC3',
        new Float32Array(length).map((_, i) => (range ? scale * values[range.start + i] : 0)),
      );
    for (const [index, { moves, turns }] of targets.entries()) {
      const target = document.createPrimitiveTarget(`muscles_${index + 1}`);
      target.setAttribute('POSITION', shifts(moves, 1 / range?.unit));
      if (primitive.getAttribute('NORMAL')) target.setAttribute('NORMAL', shifts(turns, 1));
      primitive.addTarget(target);
    }
  }
  node.setMesh(mesh).setWeights([]);
  if (shared.listParents().length === 1) shared.dispose();
  return own;
}
