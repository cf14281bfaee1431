import { mat4n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import type { HostPose } from '../../simulation/follow/pose-stream.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { restPosture } from '../../simulation/skeleton/kinematics.ts';
import { hasLegs } from './calibrate.ts';
import { Landmarks } from './directions.ts';
import type { MatchOptions } from './match-humanoid.ts';
import { matchForFigure, Retarget } from './retarget.ts';
import { isMirrored, type SkinWeights, skinnedSkeleton } from './skinned-skeleton.ts';
import { readPlacement, type SourceSkeleton } from './source.ts';

/** Sixteen numbers, column by column. */
interface HostMatrix {
  readonly elements: ArrayLike<number>;
}

/** A skeleton that the host animates. A three.js `Skeleton` is one as it stands. */
export interface HostSkeleton {
  readonly bones: readonly {
    readonly name: string;
    /** Another of the bones, or any other object, whose own `parent` is then tried. */
    readonly parent?: object | null;
    /** In the runtime's world: metres, with +Y up. */
    readonly matrixWorld: HostMatrix;
    /** `humanBone` is the VRM humanoid bone that it is, such as `leftUpperArm`. This outranks its name. */
    readonly userData?: { readonly humanBone?: string };
  }[];
  /** The inverses of the bones' matrices in the bind pose. Without them, it must be standing at rest when it is given. */
  readonly boneInverses?: readonly HostMatrix[];
  /** @internal What it moves, where no scene graph shows that. */
  readonly meshes?: readonly SkinWeights[];
  /** Is called before the bones are read, to bring their matrices up to date. */
  beforeRead?(): void;
}

type HostBone = HostSkeleton['bones'][number];

/** A host's legs may be this many times longer or shorter than the figure's. */
const MOST_SCALE = 10;

/** Learns a host's rig, and gives the function that reads its pose. @param place Names it in messages. */
export function readHost(figure: Figure, skeleton: HostSkeleton, place: string, options: MatchOptions = {}): HostPose {
  if (!Array.isArray(skeleton?.bones) || !skeleton.bones.every((bone) => bone?.matrixWorld?.elements?.length === 16)) {
    throw new InputError(
      place,
      'it was given no `bones` with a `matrixWorld` each',
      "Give a skinned mesh's `skeleton`.",
    );
  }
  skeleton.beforeRead?.();
  const { bones, bound, meshes } = armatureOf(skeleton);
  const posed = () => bones.map(({ matrixWorld }) => Array.from<number>(matrixWorld.elements));
  const joints = jointsOf(bones, place);
  const learn = (given: MatchOptions) =>
    poseReader(figure, bones, skinnedSkeleton(joints, bound, posed(), meshes), place, given);
  // A game may flip its character at any time, to face the other way.
  const handedness = () => Number(isMirrored(bones[0].matrixWorld.elements));
  const readers: HostPose[] = [];
  const first = learn(options);
  readers[handedness()] = first;
  return (out) => {
    skeleton.beforeRead?.();
    const hand = handedness();
    readers[hand] ??= learn({ map: options.map });
    readers[hand](out);
  };
}

function poseReader(
  figure: Figure,
  bones: readonly HostBone[],
  source: SourceSkeleton,
  place: string,
  options: MatchOptions,
): HostPose {
  const { rest } = source;
  const humanoid = matchForFigure(figure, source, place, options);
  const retarget = new Retarget(figure, humanoid, rest, place);
  const used = Object.values(humanoid);
  const pose = structuredClone(rest);
  const marks = new Landmarks(humanoid, pose);
  const stands = figure.bones[0].joint.type === 'free' && hasLegs(marks);
  const posture = restPosture(figure);
  const look = () => {
    for (const joint of used) readPlacement(bones[joint].matrixWorld.elements, pose[joint]);
    return retarget.scaleOf(pose);
  };
  const isInMetres = (scale: number) => scale < MOST_SCALE && scale > 1 / MOST_SCALE;
  if (!isInMetres(look())) {
    const remedy = 'Scale it to metres, and bring its world matrices up to date, first.';
    throw new InputError(place, `its legs are ${marks.legLength.toPrecision(3)} long`, remedy);
  }
  return (out) => {
    const scale = look();
    if (!isInMetres(scale)) return;
    posture.set(out);
    retarget.posture(pose, 1, posture);
    // The hips are over the host's, and as high as brings the figure's own legs down to its lower foot.
    if (stands)
      posture[1] +=
        (scale - 1) * (marks.between('UpperLeg')[1] - Math.min(marks.at('leftFoot')[1], marks.at('rightFoot')[1]));
    if (posture.every(Number.isFinite)) out.set(posture);
  };
}

function jointsOf(bones: readonly HostBone[], place: string) {
  const indices = new Map<object, number>(bones.map((bone, index) => [bone, index]));
  return bones.map((bone) => {
    const line = new Set<object>([bone]);
    for (let above = bone.parent; above; above = (above as { parent?: object }).parent) {
      if (line.has(above)) throw new InputError(place, `the bone "${bone.name}" hangs from a loop`, 'Give a tree.');
      line.add(above);
    }
    const parent = [...line].slice(1).find((above) => indices.has(above));
    return { name: `${bone.name}`, parent: indices.get(parent as object) ?? -1, role: bone.userData?.humanBone };
  });
}

/** As much of a three.js object as tells which bones carry skin. */
interface HostObject {
  readonly parent?: HostObject | null;
  readonly children?: readonly HostObject[];
  readonly skeleton?: HostSkeleton;
  readonly bindMatrix?: HostMatrix;
  readonly geometry?: { readonly attributes: Readonly<Record<string, HostAttribute | undefined>> };
}

interface HostAttribute {
  readonly count: number;
  getComponent(vertex: number, component: number): number;
}

/**
 * A skeleton's bones and bind pose, and the skinned meshes that they move, if those are in the same scene graph.
 * Each part of a model may list only the bones that it uses, so every skeleton that shares a bone is taken in.
 */
function armatureOf(skeleton: HostSkeleton) {
  const bound = bindPoseOf(skeleton);
  const waiting = new Set(
    skeleton.meshes ? [] : sceneOf(skeleton.bones[0] as HostObject).filter((object) => object.skeleton),
  );
  const parts: HostObject[] = [];
  for (const shared of bound.keys()) {
    for (const part of waiting) {
      if (!part.skeleton?.bones.includes(shared)) continue;
      const own = bindPoseOf(part.skeleton);
      // Each may be bound in a space of its own, as a quantised mesh is.
      const change = mat4n.multiply(bound.get(shared) as number[], mat4n.inverse(own.get(shared) as number[]));
      for (const [bone, matrix] of own) if (!bound.has(bone)) bound.set(bone, mat4n.multiply(change, matrix));
      waiting.delete(part);
      parts.push(part);
    }
  }
  const bones = [...bound.keys()];
  return { bones, bound: [...bound.values()], meshes: skeleton.meshes ?? parts.map((part) => weightsOf(part, bones)) };
}

function bindPoseOf({ bones, boneInverses }: HostSkeleton): Map<HostBone, number[]> {
  return new Map(
    bones.map((bone, i) => [
      bone,
      boneInverses?.[i] ? mat4n.inverse(Array.from(boneInverses[i].elements)) : Array.from(bone.matrixWorld.elements),
    ]),
  );
}

/** Every object in the scene graph that `object` is in. */
function sceneOf(object: HostObject | undefined): HostObject[] {
  const objects = new Set(object ? [object] : []);
  for (const { parent, children = [] } of objects) {
    for (const next of [parent, ...children]) if (next) objects.add(next);
  }
  return [...objects];
}

function weightsOf({ skeleton, geometry, bindMatrix }: HostObject, bones: readonly HostBone[]): SkinWeights {
  const read = (from: HostAttribute | undefined, width: number) => {
    const out = new Float32Array(width * (from?.count ?? 0));
    for (let i = 0; from && i < out.length; i++) out[i] = from.getComponent(Math.floor(i / width), i % width);
    return out;
  };
  const bind = Array.from(bindMatrix?.elements ?? mat4n.identity());
  return {
    positions: read(geometry?.attributes.position, 3),
    joints: new Uint16Array(read(geometry?.attributes.skinIndex, 4)),
    weights: read(geometry?.attributes.skinWeight, 4),
    skeleton: skeleton?.bones.map((bone) => bones.indexOf(bone)) ?? [],
    inverseBinds: skeleton?.boneInverses?.map(({ elements }) => mat4n.multiply(Array.from(elements), bind)) ?? [],
  };
}
