import { vec3n } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { areaNormal } from '../../core/geometry/triangles.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { INFLUENCES, type SkinnedSurface } from '../../simulation/skin/skinning.ts';
import { SIDES } from '../rig/roles.ts';
import { Sleeve } from './sleeve.ts';

interface Part {
  /** The bones whose skin it is. The first gives its axes. */
  readonly bones: readonly string[];
  /** The joints between which each end of its axis lies. Without them, it is a ball about the middle of its skin. */
  readonly ends?: readonly (readonly string[])[];
  /** A direction across it, in the T-pose. */
  readonly side: readonly number[];
  /** Whether muscles move its skin. */
  readonly isMuscled: boolean;
}

const [X, Z] = [
  [1, 0, 0],
  [0, 0, 1],
];
const both = (part: string) => SIDES.map((side) => side + part);

export const PARTS: readonly Part[] = [
  {
    bones: ['hips', 'spine', 'chest', ...both('Shoulder'), ...both('Scapula')],
    ends: [both('UpperLeg'), both('UpperArm')],
    side: X,
    isMuscled: true,
  },
  { bones: ['neck'], side: X, isMuscled: true },
  { bones: ['head'], side: X, isMuscled: false },
  ...SIDES.flatMap((body): Part[] => {
    const own = (...names: string[]) => names.map((name) => body + name);
    const limb = (bones: string[], next: string, side: number[]) => {
      return { bones: own(...bones), ends: [own(bones[0]), own(next)], side, isMuscled: true };
    };
    return [
      limb(['UpperArm'], 'LowerArm', Z),
      limb(['LowerArm', 'Radius'], 'Hand', Z),
      limb(['UpperLeg', 'Patella'], 'LowerLeg', X),
      limb(['LowerLeg'], 'Foot', X),
      { bones: own('Hand'), side: X, isMuscled: false },
      { bones: own('Foot', 'Toes', 'BigToe'), side: X, isMuscled: false },
    ];
  }),
];

export const partOf = (bone: string): number => PARTS.findIndex(({ bones }) => bones.includes(bone));

/** A humanoid mesh, standing. */
export interface Standing {
  readonly surface: SkinnedSurface;
  /** For each of the surface's joints, one of `PARTS`. */
  readonly parts: readonly number[];
  /** Where the joint of each humanoid role is. */
  readonly centres: ReadonlyMap<string, readonly number[]>;
  readonly figure: Figure;
  readonly figurePoses: Poses;
}

/** A sleeve for each of `PARTS` that has any skin. */
export type Physique = readonly (Sleeve | undefined)[];

/** Metres between the points at which a surface is measured. */
const SAMPLE_SPACING = 0.012;
const MOST_SAMPLES_ALONG_EDGE = 24;
/** Skin with this much of its weight on a part is that part's. */
const LEAST_SHARE = 0.35;
/** Surface that is turned further than this cosine from facing the axis is a rim or a lid, and does not count. */
const LEAST_FACING = 0.3;
/** A piece that moves rigidly is part of the body if it is the innermost in this share of its sleeve. */
const LEAST_COVER = 0.2;

interface Sample {
  readonly point: number[];
  readonly normal: number[];
  readonly area: number;
  readonly piece: number;
}

/** Adds `scale` times a vertex's weight on each of `PARTS` to `shares`. */
export function addShares({ surface, parts }: Standing, vertex: number, scale: number, shares: Float32Array): void {
  for (let slot = INFLUENCES * vertex; slot < INFLUENCES * (vertex + 1); slot++) {
    shares[parts[surface.joints[slot]]] += scale * surface.weights[slot];
  }
}

/**
 * @param pieces For each vertex, the number of the connected piece that it is in if one joint carries all of that,
 * else -1.
 * @returns With the physique, which of those pieces are the body. The others are props.
 */
export function measurePhysique(standing: Standing, pieces?: Int32Array): { physique: Physique; body: Set<number> } {
  const body = new Set([-1]);
  const physique = sampleParts(standing, pieces).map((samples, part) => {
    if (samples.length === 0) return undefined;
    const { owners } = wrap(sleeveAlongBone(standing, PARTS[part], samples), samples);
    const seen = owners.filter((owner) => owner !== -1);
    for (const owner of new Set(seen)) {
      if (seen.filter((other) => other === owner).length >= LEAST_COVER * seen.length) body.add(owner - 1);
    }
    const own = samples.filter(({ piece }) => body.has(piece));
    const sleeve = wrap(centred(sleeveAlongBone(standing, PARTS[part], own), own), own);
    if (sleeve.owners.every((owner) => owner < 0)) return undefined;
    sleeve.smooth();
    return sleeve;
  });
  return { physique, body };
}

function sampleParts(standing: Standing, pieces?: Int32Array): Sample[][] {
  const { positions, triangles } = standing.surface;
  const samples = PARTS.map((): Sample[] => []);
  const shares = new Float32Array(PARTS.length);
  const normal = new Float64Array(3);
  // Triangles smaller than a sample take turns.
  let owed = 0;
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    const area = areaNormal(standing.surface, triangle, normal);
    owed += area;
    if (!(area > 0) || owed < SAMPLE_SPACING ** 2 / 2) continue;
    const corners = [...triangles.subarray(3 * triangle, 3 * triangle + 3)];
    const points = corners.map((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]);
    const steps = Math.min(MOST_SAMPLES_ALONG_EDGE, Math.ceil(Math.sqrt(2 * area) / SAMPLE_SPACING));
    const common = {
      normal: vec3n.normalize(normal),
      area: (2 * owed) / (steps * (steps + 1)),
      piece: pieces?.[corners[0]] ?? -1,
    };
    owed = 0;
    for (let i = 0; i < steps; i++) {
      for (let j = 0; i + j < steps; j++) {
        const point = [0, 0, 0];
        shares.fill(0);
        for (const [corner, step] of [i, j, steps - 1 - i - j].entries()) {
          vec3n.addScaled(point, points[corner], (step + 1 / 3) / steps, point);
          addShares(standing, corners[corner], (step + 1 / 3) / steps, shares);
        }
        for (let part = 0; part < PARTS.length; part++) {
          if (shares[part] >= LEAST_SHARE) samples[part].push({ point, ...common });
        }
      }
    }
  }
  return samples;
}

function sleeveAlongBone({ centres, figure, figurePoses }: Standing, part: Part, samples: readonly Sample[]): Sleeve {
  const at = POSE_STRIDE * figure.bones.findIndex(({ role }) => role === part.bones[0]);
  const turned = (direction: readonly number[]) =>
    vec3n.transformQuat([...direction], figurePoses.slice(at + 3, at + 7));
  const [from, to] =
    part.ends?.map((roles) => mean(roles.map((role) => ({ point: centres.get(role) ?? [], area: 1 })))) ?? [];
  if (from) return new Sleeve(from, to, turned(part.side));
  const middle = mean(samples);
  return new Sleeve(middle, vec3n.add(middle, turned([0, 0.001, 0])), turned(part.side));
}

/** Shifts the axis sideways to the middle of the skin, as a rig's bones can lie anywhere in it. */
function centred(sleeve: Sleeve, samples: readonly Sample[]): Sleeve {
  const { from, to, side } = sleeve;
  const axis = vec3n.normalize(vec3n.subtract(to, from));
  const offset = vec3n.subtract(mean(samples), from);
  const shift = vec3n.addScaled(offset, axis, -vec3n.dot(offset, axis));
  return new Sleeve(vec3n.add(from, shift), vec3n.add(to, shift), side);
}

/** A cell's owner is one more than the piece that it saw. */
function wrap(sleeve: Sleeve, samples: readonly Sample[]): Sleeve {
  for (const { point, normal, piece } of samples) {
    const address = sleeve.address(point);
    const facing = vec3n.dot(vec3n.transformQuat(address.direction, sleeve.rotation), normal);
    if (Math.abs(facing) > LEAST_FACING) sleeve.see(address, piece + 1);
  }
  return sleeve;
}

function mean(samples: readonly { point: readonly number[]; area: number }[]): number[] {
  const total = samples.reduce((sum, { area }) => sum + area, 0);
  return samples.reduce(
    (sum, { point, area }) => vec3n.addScaled(sum, point as number[], area / total, sum),
    [0, 0, 0],
  );
}
