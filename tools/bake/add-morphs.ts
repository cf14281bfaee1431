import type { GLTF } from '@gltf-transform/core';
import { type CharacterFile, TARGET_NAME, targetNamesOf } from './character-file.ts';
import { type Morphs, squaredLength } from './morphs.ts';
import type { BakedClip, ShapeRecorder } from './recording.ts';
import { joinTracks, readWeightTrack, type WeightTrack } from './weight-track.ts';

type Ranges = ShapeRecorder['ranges'];

/** The most that a target costs beside its vertices, for each primitive: two accessors and three views, as JSON. */
const TARGET_JSON_BYTES = 1100;

/** How many vertices so many targets can move in all, for so many bytes more. */
export function affordableVertices(file: CharacterFile, clips: readonly BakedClip[], targets: number, bytes: number) {
  const { nodes = [], meshes = [] } = file.gltf.json;
  const skinned = skinnedNodes(file).map((node) => meshes[nodes[node].mesh as number]);
  const primitives = skinned.flatMap((mesh) => mesh.primitives);
  // Meshes with no targets of their own share their weights. The others' may be splines, with three numbers a key.
  const weightsPerKey = skinned.reduce(
    (count, mesh) => count + (ownTargets(mesh) && 3 * (ownTargets(mesh) + targets)),
    targets,
  );
  const tracks = clips.reduce(
    (total, { times }) => total + 4 * times.length * (weightsPerKey + 1) + 400 * skinned.length,
    0,
  );
  const indexBytes = file.model.meshes.every(({ positions }) => positions.length < 3 * 2 ** 16) ? 2 : 4;
  return (bytes - tracks - targets * primitives.length * TARGET_JSON_BYTES) / (24 + indexBytes);
}

/** Gives each skinned mesh the targets, after its own, and each clip a track of their weights. */
export async function addMorphs(file: CharacterFile, ranges: Ranges, clips: readonly BakedClip[], morphs: Morphs) {
  if (morphs.targets.length === 0) return;
  const { gltf } = file;
  const defaults = new Map(skinnedNodes(file).map((node) => [node, addTargets(file, node, ranges, morphs)]));
  const addSampler = ({ interpolation, times, rows }: WeightTrack) => ({
    input: gltf.addTimes(Float32Array.from(times)),
    output: gltf.addAccessor('SCALAR', Float32Array.from(rows.flat())),
    interpolation,
  });
  for (const [index, { channels, samplers }] of (gltf.json.animations ?? []).entries()) {
    const clip = clips.findIndex(({ animation }) => animation === index);
    const ours: WeightTrack =
      clip < 0
        ? { interpolation: 'LINEAR', times: [], rows: [morphs.targets.map(() => 0)] }
        : { interpolation: 'LINEAR', times: clips[clip].times, rows: morphs.weights[clip] };
    const shared = new Map<string, number>();
    for (const [node, weights] of defaults) {
      const own = channels.findIndex(({ target }) => target.node === node && target.path === 'weights');
      if (own >= 0 && weights.length > 0) {
        const sampler = (await file.readAnimation(index)).animation.listChannels()[own].getSampler();
        const joined = sampler && addSampler(joinTracks(readWeightTrack(sampler, weights.length), ours));
        const { sampler: was } = channels[own];
        const isShared = channels.some((channel, i) => i !== own && channel.sampler === was);
        channels[own].sampler = isShared ? samplers.length : was;
        samplers[channels[own].sampler] = { ...samplers[was], ...joined };
      } else if (clip >= 0) {
        const key = `${weights}`;
        if (!shared.has(key)) {
          const rows = ours.rows.map((row) => [...weights, ...row]);
          shared.set(key, samplers.push(addSampler({ ...ours, rows })) - 1);
        }
        channels.push({ sampler: shared.get(key) as number, target: { node, path: 'weights' } });
      }
    }
  }
}

const skinnedNodes = ({ parts }: CharacterFile): number[] => [...new Set(parts.map(({ node }) => node))];

const ownTargets = (mesh: GLTF.IMesh): number => mesh.primitives[0].targets?.length ?? 0;

/** Returns the weights at which the node's own targets rest. */
function addTargets({ gltf, parts }: CharacterFile, index: number, ranges: Ranges, { targets }: Morphs): number[] {
  const { nodes = [], meshes = [], accessors = [] } = gltf.json;
  const node = nodes[index];
  // Another node that draws the mesh moves in its own way.
  if (nodes.some((other) => other !== node && other.mesh === node.mesh)) {
    node.mesh = meshes.push(structuredClone(meshes[node.mesh as number])) - 1;
  }
  const mesh = meshes[node.mesh as number];
  const resting = Array.from(
    { length: ownTargets(mesh) },
    (_, target) => (node.weights ?? mesh.weights)?.[target] ?? 0,
  );
  for (const holder of [node, mesh]) holder.weights?.push(...targets.map(() => 0));
  if (!targetNamesOf(mesh) && typeof (mesh.extras ?? {}) === 'object') {
    mesh.extras = {
      ...mesh.extras,
      targetNames: targetNamesOf(mesh.primitives[0])?.slice() ?? resting.map((_, i) => `${i}`),
    };
  }
  for (const holder of [mesh, ...mesh.primitives])
    targetNamesOf(holder)?.push(...targets.map((_, i) => TARGET_NAME + (i + 1)));
  for (const [place, primitive] of mesh.primitives.entries()) {
    const { count } = accessors[primitive.attributes.POSITION];
    // Lines and points stay still, but glTF wants as many targets on every primitive.
    const range = ranges[parts.findIndex((part) => part.node === index && part.primitive === place)];
    const first = range ? range.start / 3 : 0;
    primitive.targets ??= [];
    for (const { moves, turns } of targets) {
      const vertices = range
        ? [...Array(count).keys()].filter((vertex) => squaredLength(moves, first + vertex) > 0)
        : [];
      const pick = (values: Float32Array, scale: number) =>
        new Float32Array(3 * vertices.length).map(
          (_, i) => scale * values[3 * (first + vertices[Math.floor(i / 3)]) + (i % 3)],
        );
      const lists = [pick(moves, 1 / range?.unit), ...('NORMAL' in primitive.attributes ? [pick(turns, 1)] : [])];
      const [POSITION, NORMAL] = gltf.addSparse(count, vertices, lists);
      primitive.targets.push({ POSITION, NORMAL });
    }
  }
  return resting;
}
