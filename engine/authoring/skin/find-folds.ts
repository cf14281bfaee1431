import { vec3d, vec3n } from 'wgpu-matrix';
import { POSE_STRIDE } from '../../core/geometry/poses.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import { type Fold, type FoldSide, openingOf } from '../../simulation/skin/folds.ts';
import { SIDES } from '../rig/roles.ts';
import type { Fit } from './fit.ts';
import { addShares, PARTS, partOf } from './physique.ts';
import { Address } from './sleeve.ts';

interface SideEntry {
  readonly bone: string;
  readonly joint: string;
  /** The joint that its axis runs to; or for the trunk, its direction in the T-pose and its length in metres. */
  readonly towards: string | readonly [x: number, y: number, z: number];
}

interface FoldEntry {
  readonly sides: readonly [SideEntry, SideEntry];
  /** In the T-pose. */
  readonly inward: readonly number[];
  /** Degrees, as `Fold.closing`. */
  readonly closing: readonly [number, number];
  /** Limb radii from the joint, between which skin begins to take part. A hinge's does at once. */
  readonly from: readonly [number, number];
}

const HINGE = [-1, -0.5] as const;

/** Knees, elbows, armpits, the fronts of the hips, and the groin. */
const FOLDS: readonly FoldEntry[] = [
  ...SIDES.flatMap((body): FoldEntry[] => {
    const side = (bone: string, joint: string, towards: string) => ({
      bone: body + bone,
      joint: body + joint,
      towards: body + towards,
    });
    const hinge = (upper: string, lower: string, end: string, inward: number[]): FoldEntry => {
      return { sides: [side(upper, lower, upper), side(lower, lower, end)], inward, closing: [120, 70], from: HINGE };
    };
    const [arm, thigh] = [side('UpperArm', 'UpperArm', 'LowerArm'), side('UpperLeg', 'UpperLeg', 'LowerLeg')];
    const chest = { bone: 'chest', joint: arm.joint, towards: [0, -0.3, 0] } as const;
    const belly = { bone: 'spine', joint: thigh.joint, towards: [0, 0.35, 0] } as const;
    return [
      hinge('UpperLeg', 'LowerLeg', 'Foot', [0, 0, -1]),
      hinge('UpperArm', 'LowerArm', 'Hand', [0, 0, 1]),
      { sides: [chest, arm], inward: [body === 'left' ? 1 : -1, 0, 0], closing: [25, 5], from: [1.5, 3] },
      { sides: [belly, thigh], inward: [0, 0, 1], closing: [55, 30], from: [0.5, 1.5] },
    ];
  }),
  {
    sides: [
      { bone: 'leftUpperLeg', joint: 'leftUpperLeg', towards: 'leftLowerLeg' },
      { bone: 'rightUpperLeg', joint: 'rightUpperLeg', towards: 'rightLowerLeg' },
    ],
    inward: [-1, 0, 0],
    closing: [8, 0],
    from: [0.8, 1.6],
  },
];

export interface FoundFold extends Fold {
  /** How much a vertex takes part, 0 to 1, and less than 0 on the second side. */
  weightOf(vertex: number): number;
}

/** Those of the body's folds that a character has. */
export function findFolds(fit: Fit, boundModel: BoundModel): FoundFold[] {
  return FOLDS.flatMap((entry) => {
    const names = entry.sides.flatMap(({ bone, joint, towards }) => [bone, joint, towards]);
    const isWhole =
      names.every((name) => typeof name !== 'string' || fit.character.centres.has(name)) &&
      entry.sides.every(({ bone }) => fit.theirs[partOf(bone)]);
    return isWhole ? [placeFold(entry, fit, boundModel)] : [];
  });
}

function placeFold(entry: FoldEntry, { character, theirs }: Fit, { rig }: BoundModel): FoundFold {
  const { centres, figure, figurePoses, surface } = character;
  const at = POSE_STRIDE * figure.bones.findIndex(({ role }) => role === entry.sides[0].bone);
  const turned = (direction: readonly number[]) =>
    vec3d.transformQuat([...direction], figurePoses.slice(at + 3, at + 7));
  const centreOf = (name: string) => Float64Array.from(centres.get(name) as number[]);
  const joints = entry.sides.map(({ joint }) => centreOf(joint));
  const spans = entry.sides.map(({ towards }, side) =>
    typeof towards === 'string' ? vec3d.subtract(centreOf(towards), joints[side]) : turned(towards),
  );
  const axes = spans.map((span) => vec3d.normalize(span));
  const inward = turned(entry.inward);
  vec3d.normalize(vec3d.addScaled(inward, axes[0], -vec3d.dot(inward, axes[0]), inward), inward);
  const across = vec3d.cross(axes[0], inward);
  const opening = openingOf(axes[0], inward, axes[1]);
  const inwards = [inward, vec3d.normalize(vec3d.cross(axes[1], across))];
  const parts = entry.sides.map(({ bone }) => partOf(bone));

  /** How far the skin that faces the other side is from the axis, a little under half way along. */
  const radiusOf = (side: number): number => {
    const sleeve = theirs[parts[side]] as NonNullable<(typeof theirs)[number]>;
    const middle = vec3d.addScaled(joints[side], spans[side], 0.4);
    const address = sleeve.locate(vec3d.addScaled(middle, inwards[side], 0.08), 0, new Address());
    const skin = vec3d.create();
    sleeve.addPoint(address, sleeve.radius(address), 1, skin);
    return vec3d.dot(vec3d.subtract(skin, middle), inwards[side]);
  };
  const sides = entry.sides.map(({ bone }, side): FoldSide => {
    return { bone: rig.bones.findIndex(({ name }) => name === bone), joint: [...joints[side]], axis: [...axes[side]] };
  });
  const isHinge = entry.from === HINGE;
  const radii = entry.sides.map((_, side) => radiusOf(side));
  const normal = vec3d.subtract(axes[0], axes[1]);
  const level = vec3d.dot(normal, joints[0]);
  const limb = Math.max(radii[1], 0.01);
  const [shares, point] = [new Float32Array(PARTS.length), vec3d.create()];
  // It must not act in the bind pose, however closed that is.
  const bound = (opening * 180) / Math.PI;
  const sooner = Math.max(0, entry.closing[0] - bound);
  return {
    sides: [sides[0], sides[1]],
    inward: [...inward],
    // The thicker side gets more room: by a tilt at a hinge, whose plane must pass through it, and elsewhere by a shift.
    tilt: isHinge ? clamp(radii[0] / (radii[0] + limb), 0.4, 0.6) : 0.5,
    shift: isHinge ? 0 : (radii[1] - radii[0]) / 2,
    closing: vec3n.scale([entry.closing[0] - sooner, entry.closing[1] - sooner, 0], Math.PI / 180).slice(0, 2) as [
      number,
      number,
    ],
    weightOf(vertex) {
      addShares(character, vertex, 1, shares.fill(0));
      const own = smoothstep(0.3, 0.7, shares[parts[0]] + shares[parts[1]]);
      if (own === 0) return 0;
      for (let k = 0; k < 3; k++) point[k] = surface.positions[3 * vertex + k];
      const isFirst = isHinge ? vec3d.dot(point, normal) > level : shares[parts[0]] > shares[parts[1]];
      const side = isFirst ? 0 : 1;
      vec3d.subtract(point, joints[side], point);
      const along = vec3d.dot(point, axes[side]);
      const length = vec3d.length(spans[side]);
      const weight =
        own *
        (isHinge ? 1 : smoothstep(0, 0.6, Math.abs(shares[parts[0]] - shares[parts[1]]))) *
        smoothstep(entry.from[0], entry.from[1], along / limb) *
        smoothstep(length, 0.8 * length, along) *
        smoothstep(-0.8, 0, (vec3d.dot(point, inwards[side]) + Math.max(0, along)) / limb) *
        smoothstep(2.2, 1.4, Math.abs(vec3d.dot(point, across)) / limb);
      return side === 0 ? weight : -weight;
    },
  };
}
