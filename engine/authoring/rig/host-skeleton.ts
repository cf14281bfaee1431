import { mat4n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import type { HostPose } from '../../simulation/follow/pose-stream.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { restPosture } from '../../simulation/skeleton/kinematics.ts';
import { hasLegs } from './calibrate.ts';
import { Landmarks } from './directions.ts';
import { matchForFigure, Retarget } from './retarget.ts';
import { type Placement, placementOf } from './rig.ts';
import type { JointMap } from './roles.ts';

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
  }[];
  /** The inverses of the bones' matrices in the bind pose. Without them, it must be standing at rest when it is given. */
  readonly boneInverses?: readonly HostMatrix[];
}

/** A host's legs may be this many times longer or shorter than the figure's. */
const MOST_SCALE = 10;

/** Learns a host's rig, and gives the function that reads its pose. @param place Names it in messages. */
export function readHost(figure: Figure, skeleton: HostSkeleton, place: string, map?: JointMap): HostPose {
  if (!Array.isArray(skeleton?.bones) || !skeleton.bones.every((bone) => bone?.matrixWorld?.elements?.length === 16)) {
    throw new InputError(
      place,
      'it was given no `bones` with a `matrixWorld` each',
      "Give a skinned mesh's `skeleton`.",
    );
  }
  const { bones, boneInverses }: HostSkeleton = skeleton;
  const rest = bones.map(({ matrixWorld }, i) =>
    placementOf(boneInverses?.[i] ? mat4n.inverse(Array.from(boneInverses[i].elements)) : matrixWorld.elements),
  );
  const humanoid = matchForFigure(figure, { joints: jointsOf(bones, place), rest }, place, map);
  const retarget = new Retarget(figure, humanoid, rest, place);
  const used = Object.values(humanoid);
  const pose: Placement[] = [...rest];
  const marks = new Landmarks(humanoid, pose);
  const stands = figure.bones[0].joint.type === 'free' && hasLegs(marks);
  const posture = restPosture(figure);
  const look = () => {
    for (const joint of used) pose[joint] = placementOf(bones[joint].matrixWorld.elements);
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
    return { name: `${bone.name}`, parent: indices.get(parent as object) ?? -1 };
  });
}
