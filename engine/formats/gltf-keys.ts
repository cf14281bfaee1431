import type { AnimationSampler, Document, Node } from '@gltf-transform/core';
import { mat4n, quatn, vec3n } from 'wgpu-matrix';
import type { NodeAnimation } from '../authoring/rig/skinned-skeleton.ts';
import { InputError } from '../core/errors.ts';
import { humanBoneOf, skinWeights } from './gltf-character.ts';
import { EXPORT_AGAIN } from './scanner.ts';

type Path = 'translation' | 'rotation' | 'scale';
type Track = (time: number) => number[];

/** Keys come at a frame rate if they come this many times a second. Sparser or denser ones are read at the default. */
const RATES = { least: 15, most: 240, default: 30 };

/** The document's first animation, on the skin that it moves most. */
export function nodeAnimation(document: Document, file: string): NodeAnimation {
  const [animation] = document.getRoot().listAnimations();
  const moved = new Map<Node, Partial<Record<Path, Track>>>();
  const keyTimes: number[][] = [];
  for (const channel of animation.listChannels()) {
    const [node, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()];
    if (!node || !sampler || !path || path === 'weights') continue;
    const { times, track } = readTrack(sampler, path, `${file} node ${JSON.stringify(node.getName())}`);
    moved.set(node, { ...moved.get(node), [path]: track });
    keyTimes.push(times);
  }
  if (moved.size === 0) throw new InputError(file, 'its animation moves no joint', 'Pick another, as FILE#NAME.');

  const skins = document.getRoot().listSkins();
  const movedIn = (joints: Node[]) => joints.filter((joint) => moved.has(joint)).length;
  const [skin] = skins.toSorted((a, b) => movedIn(b.listJoints()) - movedIn(a.listJoints()));
  const nodes = hierarchyOf(skin && movedIn(skin.listJoints()) > 0 ? skin.listJoints() : [...moved.keys()]);
  const indices = new Map(nodes.map((node, index) => [node as Node | null, index]));
  const joints = nodes.map((node) => ({
    name: node.getName(),
    parent: indices.get(node.getParentNode()) ?? -1,
    role: humanBoneOf(node),
  }));
  const place = (local: (node: Node) => number[], known?: Map<Node, number[]>) => {
    const world: number[][] = [];
    for (const [i, node] of nodes.entries()) {
      world.push(known?.get(node) ?? mat4n.multiply(world[joints[i].parent] ?? mat4n.identity(), local(node)));
    }
    return world;
  };
  // Nodes are often saved in whatever pose was showing. The skin knows the pose that the body was made in.
  const inverses = skin?.getInverseBindMatrices();
  const bound = (inverses?.getType() === 'MAT4' ? skin.listJoints().slice(0, inverses.getCount()) : []).map(
    (joint, i): [Node, number[]] => [joint, mat4n.inverse(inverses?.getElement(i, []) ?? [])],
  );
  const { start, ...frames } = frameGrid(keyTimes);
  // A bone's length may be in its keys alone.
  const atRest = (node: Node) => {
    const translation = node.getTranslation().some(Boolean) ? undefined : moved.get(node)?.translation;
    return localMatrix(node, { translation }, start);
  };
  return {
    ...frames,
    start,
    joints,
    bound: place(atRest, new Map(bound)),
    meshes: skinWeights(document, indices),
    matricesAt: (time) => place((node) => localMatrix(node, moved.get(node), time)),
  };
}

/** The nodes with their ancestors and their children, parents first. Exporters leave still joints out of a clip. */
function hierarchyOf(given: readonly Node[]): Node[] {
  const nodes = new Set<Node>();
  const add = (node: Node | null) => {
    if (!node || nodes.has(node)) return;
    add(node.getParentNode());
    nodes.add(node);
  };
  for (const node of given) add(node);
  const below = new Set(given);
  for (const node of below) for (const child of node.listChildren()) if (!child.getMesh()) below.add(child);
  for (const node of below) add(node);
  return [...nodes];
}

function frameGrid(keyTimes: readonly number[][]) {
  const start = keyTimes.reduce((least, times) => Math.min(least, times[0]), Number.POSITIVE_INFINITY);
  const seconds = keyTimes.reduce((most, times) => Math.max(most, times[times.length - 1] - start), 0);
  const densest = keyTimes.reduce((a, b) => (b.length > a.length ? b : a));
  const gaps = densest.slice(1).map((time, i) => time - densest[i]);
  const keyed = 1 / Float64Array.from(gaps).sort()[gaps.length >> 1];
  const rate = keyed >= RATES.least && keyed <= RATES.most ? keyed : RATES.default;
  const steps = seconds > 0 ? Math.max(Math.round(seconds * rate), 1) : 0;
  return { start, frameCount: steps + 1, frameTime: seconds / steps || 1 / rate };
}

function localMatrix(node: Node, tracks: Partial<Record<Path, Track>> | undefined, time: number): number[] {
  const matrix = mat4n.fromQuat(quatn.normalize(tracks?.rotation?.(time) ?? node.getRotation()));
  mat4n.scale(matrix, tracks?.scale?.(time) ?? node.getScale(), matrix);
  return mat4n.setTranslation(matrix, tracks?.translation?.(time) ?? node.getTranslation(), matrix);
}

/** Interpolates as appendix C of the glTF 2.0 specification says. */
function readTrack(sampler: AnimationSampler, path: Path, place: string): { times: number[]; track: Track } {
  const [input, output, kind] = [sampler.getInput(), sampler.getOutput(), sampler.getInterpolation()];
  const times: number[] = Array.from(input?.getArray() ?? []);
  const cubic = kind === 'CUBICSPLINE';
  const fits =
    output?.getCount() === (cubic ? 3 : 1) * times.length && output.getElementSize() === (path === 'rotation' ? 4 : 3);
  if (
    !output ||
    !fits ||
    !times.every((time, i) => Number.isFinite(time) && time >= (times[i - 1] ?? time)) ||
    !times.length
  ) {
    throw new InputError(place, `its ${path} keys are out of order, or do not match their times`, EXPORT_AGAIN);
  }
  const value = (key: number, part = 1): number[] => output.getElement(cubic ? 3 * key + part : key, []);
  const track = (time: number) => {
    let [key, next] = [0, times.length - 1];
    if (time >= times[next]) return value(next);
    if (time <= times[0]) return value(0);
    while (next - key > 1) {
      const middle = (key + next) >> 1;
      // Times are single floats, so a frame may fall just short of its own key.
      if (times[middle] <= time + 1e-5) key = middle;
      else next = middle;
    }
    const span = times[next] - times[key];
    const t = (time - times[key]) / span;
    const [from, to] = [value(key), value(next)];
    if (kind === 'STEP') return from;
    if (!cubic) return path === 'rotation' ? quatn.slerp(from, to, t) : vec3n.lerp(from, to, t);
    const [leaving, arriving] = [value(key, 2), value(next, 0)];
    const ease = t * t * (3 - 2 * t);
    return from.map((x, k) => x + ease * (to[k] - x) + span * t * (1 - t) * ((1 - t) * leaving[k] - t * arriving[k]));
  };
  return { times, track };
}
