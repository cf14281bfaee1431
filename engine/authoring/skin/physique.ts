import { vec3d, vec3n } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { areaNormal } from '../../core/geometry/triangles.ts';
import { forEachPausing, pause } from '../../core/pause.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { INFLUENCES, type SkinnedSurface } from '../../simulation/skin/skinning.ts';
import { SIDES } from '../rig/roles.ts';
import { Address, Sleeve } from './sleeve.ts';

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

export const isLimb = (bone: string): boolean => /Arm|Leg|Radius|Patella|Hand|Foot|Toe/.test(bone);

/** How much of the trunk's fat lies over each bone's flesh. Head, hands and feet have none. */
const FAT_SHARES: readonly (readonly [RegExp, number])[] = [
  [/hips|spine/, 1],
  [/chest|Shoulder|Scapula|UpperLeg/, 0.75],
  [/UpperArm/, 0.6],
  [/neck|Lower|Radius|Patella/, 0.3],
];
export const fatShareOf = (bone: string): number => FAT_SHARES.find(([pattern]) => pattern.test(bone))?.[1] ?? 0;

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

/** A sample of a surface is a point, its unit normal, the area that it stands for, and the piece that it is on. */
const [NORMAL, AREA, PIECE, SAMPLE] = [3, 6, 7, 8];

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
export async function measurePhysique(
  standing: Standing,
  pieces?: Int32Array,
): Promise<{ physique: Physique; body: Set<number> }> {
  const body = new Set([-1]);
  const physique: (Sleeve | undefined)[] = [];
  for (const [part, all] of (await sampleParts(standing, pieces)).entries()) {
    let samples = all;
    if (all.some((value, i) => i % SAMPLE === PIECE && value >= 0)) {
      const seen = wrap(sleeveAlongBone(standing, PARTS[part], all), all).owners.filter((owner) => owner !== -1);
      for (const owner of new Set(seen)) {
        if (seen.filter((other) => other === owner).length >= LEAST_COVER * seen.length) body.add(owner - 1);
      }
      samples = all.filter((_, i) => body.has(all[i - (i % SAMPLE) + PIECE]));
    }
    const sleeve = wrap(centred(sleeveAlongBone(standing, PARTS[part], samples), samples), samples);
    const isSeen = sleeve.owners.some((owner) => owner >= 0);
    if (isSeen) sleeve.smooth();
    physique.push(isSeen ? sleeve : undefined);
    await pause();
  }
  return { physique, body };
}

async function sampleParts(standing: Standing, pieces?: Int32Array): Promise<number[][]> {
  const { positions, triangles } = standing.surface;
  const samples = PARTS.map((): number[] => []);
  const shares = new Float32Array(PARTS.length);
  const [normal, point] = [vec3d.create(), vec3d.create()];
  // Triangles smaller than a sample take turns.
  let owed = 0;
  await forEachPausing(triangles.length / 3, (triangle) => {
    const area = areaNormal(standing.surface, triangle, normal);
    owed += area;
    if (!(area > 0) || owed < SAMPLE_SPACING ** 2 / 2) return;
    const steps = Math.min(MOST_SAMPLES_ALONG_EDGE, Math.ceil(Math.sqrt(2 * area) / SAMPLE_SPACING));
    const each = (2 * owed) / (steps * (steps + 1));
    const piece = pieces?.[triangles[3 * triangle]] ?? -1;
    vec3d.normalize(normal, normal);
    owed = 0;
    for (let i = 0; i < steps; i++) {
      for (let j = 0; i + j < steps; j++) {
        point.fill(0);
        shares.fill(0);
        for (let corner = 0; corner < 3; corner++) {
          const vertex = triangles[3 * triangle + corner];
          const weight = ((corner === 0 ? i : corner === 1 ? j : steps - 1 - i - j) + 1 / 3) / steps;
          for (let k = 0; k < 3; k++) point[k] += weight * positions[3 * vertex + k];
          addShares(standing, vertex, weight, shares);
        }
        for (let part = 0; part < PARTS.length; part++) {
          if (shares[part] < LEAST_SHARE) continue;
          samples[part].push(point[0], point[1], point[2], normal[0], normal[1], normal[2], each, piece);
        }
      }
    }
  });
  return samples;
}

function sleeveAlongBone({ centres, figure, figurePoses }: Standing, part: Part, samples: readonly number[]): Sleeve {
  const at =
    POSE_STRIDE *
    Math.max(
      0,
      figure.bones.findIndex(({ role }) => role === part.bones[0]),
    );
  const turned = (direction: readonly number[]) =>
    vec3n.transformQuat([...direction], figurePoses.slice(at + 3, at + 7));
  if (part.ends?.flat().every((role) => centres.has(role))) {
    const [from, to] = part.ends.map((roles) => {
      const [first, last = first] = roles.map((role) => [...(centres.get(role) as number[])]);
      return vec3n.midpoint(first, last);
    });
    return new Sleeve(from, to, turned(part.side));
  }
  const middle = middleOf(samples);
  return new Sleeve(middle, vec3n.add(middle, turned([0, 0.001, 0])), turned(part.side));
}

/** Shifts the axis sideways to the middle of the skin, as a rig's bones can lie anywhere in it. */
function centred({ from, to, side }: Sleeve, samples: readonly number[]): Sleeve {
  const axis = vec3n.normalize(vec3n.subtract(to, from));
  const offset = vec3n.subtract(middleOf(samples), from);
  const shift = vec3n.addScaled(offset, axis, -vec3n.dot(offset, axis));
  return new Sleeve(vec3n.add(from, shift), vec3n.add(to, shift), side);
}

/** A cell's owner is one more than the piece that it saw. */
function wrap(sleeve: Sleeve, samples: readonly number[]): Sleeve {
  const [address, normal] = [new Address(), vec3d.create()];
  for (let at = 0; at < samples.length; at += SAMPLE) {
    for (let k = 0; k < 3; k++) normal[k] = samples[at + NORMAL + k];
    const facing = vec3d.dot(sleeve.locate(samples, at, address).direction, sleeve.toFrame(normal));
    if (Math.abs(facing) > LEAST_FACING) sleeve.see(address, samples[at + PIECE] + 1);
  }
  return sleeve;
}

function middleOf(samples: readonly number[]): number[] {
  const sums = [0, 0, 0];
  let area = 0;
  for (let at = 0; at < samples.length; at += SAMPLE) {
    for (let k = 0; k < 3; k++) sums[k] += samples[at + AREA] * samples[at + k];
    area += samples[at + AREA];
  }
  return vec3n.divScalar(sums, area);
}
