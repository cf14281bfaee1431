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
  const { bones, boneInverses }: HostSkeleton = skeleton;
  skeleton.beforeRead?.();
  const posed = () => bones.map(({ matrixWorld }) => Array.from<number>(matrixWorld.elements));
  const bound = posed().map((matrix, i): number[] =>
    boneInverses?.[i] ? mat4n.inverse(Array.from(boneInverses[i].elements)) : matrix,
  );
  const joints = jointsOf(bones, place);
  const meshes = skeleton.meshes ?? meshesOn(skeleton, bound);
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
  bones: HostSkeleton['bones'],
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

function jointsOf(bones: HostSkeleton['bones'], place: string) {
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
  readonly skeleton?: Pick<HostSkeleton, 'bones'>;
  readonly bindMatrix?: HostMatrix;
  readonly geometry?: { readonly attributes: Readonly<Record<string, HostAttribute | undefined>> };
}

interface HostAttribute {
  readonly count: number;
  getComponent(vertex: number, component: number): number;
}

/** The skinned meshes that a skeleton moves, if they are in the same scene graph. */
function meshesOn(skeleton: HostSkeleton, bound: readonly number[][]): SkinWeights[] {
  let root = skeleton.bones[0] as HostObject | undefined;
  while (root?.parent) root = root.parent;
  const objects = new Set(root ? [root] : []);
  for (const { children = [] } of objects) for (const child of children) objects.add(child);
  const read = (from: HostAttribute | undefined, width: number) => {
    const out = new Float32Array(width * (from?.count ?? 0));
    for (let i = 0; from && i < out.length; i++) out[i] = from.getComponent(Math.floor(i / width), i % width);
    return out;
  };
  return [...objects]
    .filter((object) => object.skeleton?.bones === skeleton.bones)
    .map(({ geometry, bindMatrix }) => ({
      positions: read(geometry?.attributes.position, 3),
      joints: new Uint16Array(read(geometry?.attributes.skinIndex, 4)),
      weights: read(geometry?.attributes.skinWeight, 4),
      skeleton: [...bound.keys()],
      inverseBinds: bound.map((matrix) =>
        mat4n.multiply(mat4n.inverse(matrix), Array.from(bindMatrix?.elements ?? mat4n.identity())),
      ),
    }));
}
