import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { pathLength } from '../../core/geometry/polyline.ts';
import type { Figure, FigureBone, LineMuscle } from './figure.ts';
import { mirrorAxis, mirrorPoint } from './mirror.ts';

// What a scene may change about a figure that it did not make. Each edit returns a new figure.

const point = z.tuple([z.number(), z.number(), z.number()]);

export const mendSchema = z.discriminatedUnion('type', [
  /** Gives `bone` the joint, box and mass of the bone `from`, mirrored. */
  z.strictObject({ type: z.literal('mirror'), bone: z.string(), from: z.string() }),
  /** Ends `line` elsewhere: its last `drop` waypoints give way to `path`. Its tendon makes up the change in length. */
  z.strictObject({
    type: z.literal('reroute'),
    line: z.string(),
    drop: z.int().nonnegative().default(0),
    path: z.array(z.strictObject({ bone: z.string(), point })).min(1),
  }),
  /** Gives the joint of `bone` its own `JointControl`. */
  z.strictObject({
    type: z.literal('control'),
    bone: z.string(),
    stiffness: z.number().positive(),
    actionScale: z.number().positive(),
    torqueScale: z.number().positive(),
    balances: z.boolean().optional(),
    swingsLeg: z.boolean().optional(),
    swimBend: z.number().optional(),
    lockedAxis: z.enum(['x', 'y', 'z']).optional(),
  }),
]);

/** Kilograms that a bone carries, such as a weight in the hand. */
export const loadSchema = z.strictObject({ bone: z.string(), mass: z.number().positive().max(1000) });

type Mend = z.infer<typeof mendSchema>;
export type Load = z.infer<typeof loadSchema>;

/** Finds a bone by its name or its role. */
export function findBone({ bones }: Figure, name: string, place: string): number {
  const bone = bones.findIndex((candidate) => candidate.name === name || candidate.role === name);
  if (bone >= 0) return bone;
  const known = bones.map((candidate) => candidate.role ?? candidate.name).join(', ');
  throw new InputError(place, `the figure has no bone "${name}"`, `Use one of ${known}.`);
}

export function applyMends(figure: Figure, mends: readonly Mend[], place: string): Figure {
  return mends.reduce((mended, mend, i) => {
    if (mend.type === 'mirror') return mirrorBone(mended, mend, `${place}[${i}]`);
    if (mend.type === 'reroute') return reroute(mended, mend, `${place}[${i}]`);
    return setControl(mended, mend, `${place}[${i}]`);
  }, figure);
}

export function applyLoads(figure: Figure, loads: readonly Load[], place: string): Figure {
  const bones = [...figure.bones];
  for (const [i, load] of loads.entries()) {
    const bone = findBone(figure, load.bone, `${place}[${i}]`);
    bones[bone] = { ...bones[bone], mass: bones[bone].mass + load.mass };
  }
  return { ...figure, bones };
}

export function scaleStrength(figure: Figure, strength: number): Figure {
  const scale = (line: LineMuscle) => ({ ...line, peakForce: line.peakForce * strength });
  return { ...figure, lines: figure.lines.map(scale), uncalibratedLines: figure.uncalibratedLines?.map(scale) };
}

function setControl(figure: Figure, mend: Extract<Mend, { type: 'control' }>, place: string): Figure {
  const { type: _, bone: name, ...control } = mend;
  const bone = findBone(figure, name, place);
  return { ...figure, bones: figure.bones.with(bone, { ...figure.bones[bone], control }) };
}

function mirrorBone(figure: Figure, mend: Extract<Mend, { type: 'mirror' }>, place: string): Figure {
  const { joint, box, mass } = figure.bones[findBone(figure, mend.from, place)];
  const bone = findBone(figure, mend.bone, place);
  const [x, y, z, w] = box.rotation;
  const image: FigureBone = {
    ...figure.bones[bone],
    mass,
    joint: { ...joint, centre: mirrorPoint(joint.centre), ...('axis' in joint && { axis: mirrorAxis(joint.axis) }) },
    box: { centre: mirrorPoint(box.centre), size: box.size, rotation: [x, -y, -z, w] },
  };
  return { ...figure, bones: figure.bones.with(bone, image) };
}

function reroute(figure: Figure, mend: Extract<Mend, { type: 'reroute' }>, place: string): Figure {
  const index = figure.lines.findIndex(({ name }) => name === mend.line);
  if (index < 0) throw new InputError(place, `the figure has no line muscle "${mend.line}"`, 'Check its spelling.');
  const old = figure.lines[index];
  if (mend.drop >= old.path.length) {
    throw new InputError(place, `drop is ${mend.drop}, of ${old.path.length} waypoints`, 'Keep at least the origin.');
  }
  const ending = mend.path.map(({ bone, point }) => ({ bone: findBone(figure, bone, place), point }));
  const path = [...old.path.slice(0, old.path.length - mend.drop), ...ending];
  const line: LineMuscle = { ...old, path, tendonLength: old.tendonLength + pathLength(path) - pathLength(old.path) };
  return { ...figure, lines: figure.lines.with(index, line) };
}
