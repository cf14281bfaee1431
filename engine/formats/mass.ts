import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { mat3d, quatd, vec3d } from 'wgpu-matrix';
import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { pathLength } from '../core/geometry/polyline.ts';
import type { Quat, Vec3 } from '../core/geometry/vectors.ts';
import type { Figure, FigureBone, Joint, LineMuscle } from '../simulation/skeleton/figure.ts';

// The skeleton and muscle files of MASS (Lee, Park, Lee and Lee 2019). Both give world coordinates in a T-pose.

interface Source {
  readonly text: string;
  readonly file: string;
}

const ROLES = new Map([
  ...Object.entries({ Pelvis: 'hips', Spine: 'spine', Torso: 'chest', Neck: 'neck', Head: 'head' }),
  ...Object.entries({
    Shoulder: 'Shoulder',
    Arm: 'UpperArm',
    ForeArm: 'LowerArm',
    Hand: 'Hand',
    Femur: 'UpperLeg',
    Tibia: 'LowerLeg',
    Talus: 'Foot',
    FootThumb: 'Toes',
  }).flatMap(([name, role]): [string, string][] => [
    [`${name}L`, `left${role}`],
    [`${name}R`, `right${role}`],
  ]),
]);

/** MASS bounds each component of a ball joint's rotation. A cone this much wider takes in most of that box. */
const CONE_WIDENING = 1.3;
const MAX_BONES = 256;

const numbers = (count: number) =>
  z
    .string()
    .transform((text) => text.split(/\s+/).map((word) => (word ? Number(word) : Number.NaN)))
    .refine((values) => values.length === count && values.every(Number.isFinite), {
      error: `expected ${count === 1 ? 'a number' : `${count} numbers with spaces between`}`,
      abort: true,
    });
const scalar = numbers(1).transform(([value]) => value);
const positive = scalar.pipe(z.number().positive());
const vector = numbers(3).transform(([x, y, z]): Vec3 => [x, y, z]);
const flag = z.stringbool().default(false);
const isNearlyRigid = (m: number[]) => Math.abs(mat3d.determinant(mat3d.create(...m)) - 1) < 0.1;
const transformation = z.object({
  linear: numbers(9).refine(isNearlyRigid, 'expected a rotation'),
  translation: vector,
});
const anyJoint = z.object({ bvh: z.string().optional(), Transformation: transformation });

const nodeSchema = z.object({
  name: z.string(),
  parent: z.string(),
  endeffector: flag,
  Body: z.object({
    type: z.literal('Box'),
    mass: positive,
    size: vector.refine((size) => Math.min(...size) > 0, 'expected lengths above 0'),
    contact: flag,
    Transformation: transformation,
  }),
  Joint: z.discriminatedUnion('type', [
    anyJoint.extend({ type: z.enum(['Free', 'Weld']) }),
    anyJoint.extend({ type: z.literal('Ball'), lower: vector, upper: vector }),
    anyJoint
      .extend({ type: z.literal('Revolute'), axis: vector, lower: scalar, upper: scalar })
      .refine(({ axis, lower, upper }) => Math.hypot(...axis) > 0 && lower < upper, 'expected an axis and a range'),
  ]),
});

const unitSchema = z.object({
  name: z.string(),
  f0: positive,
  lm: positive,
  lt: scalar,
  Waypoint: z.array(z.object({ body: z.string(), p: vector })).min(2),
});

type Node = z.infer<typeof nodeSchema>;

/** Reads the files as they are, faults included. Each waypoint rides rigidly on the body that it names. */
export function readMassFigure(skeleton: Source, muscles: Source): Figure {
  const nodes = readElements(skeleton, 'Skeleton', 'Node', nodeSchema);
  if (nodes.length > MAX_BONES) {
    throw new InputError(skeleton.file, `it has ${nodes.length} nodes`, `Keep to ${MAX_BONES}.`);
  }
  const names = nodes.map(({ name }) => name);
  const bones = nodes.map((node, index) => toBone(node, index, names, `${skeleton.file} Node "${node.name}"`));
  const units = readElements(muscles, 'Muscle', 'Unit', unitSchema);
  return { bones, lines: units.map((unit) => toLine(unit, names, `${muscles.file} Unit "${unit.name}"`)) };
}

function readElements<T extends { name: string }>(
  source: Source,
  root: string,
  tag: string,
  schema: z.ZodType<T>,
): T[] {
  const { file } = source;
  const elements: { name?: string }[] | undefined = parseXml(source)[root]?.[tag];
  if (!elements) throw new InputError(file, `it has no <${root}> of <${tag}> elements`, 'Give a MASS file.');
  const names = new Set<string>();
  return elements.map((element, index) => {
    const place = `${file} ${tag} "${element.name ?? index + 1}"`;
    const { data, error } = schema.safeParse(element);
    if (error) throw new InputError(`${place} ${error.issues[0].path.join('.')}`, error.issues[0].message, 'Mend it.');
    if (names.has(data.name)) throw new InputError(place, 'the name is used twice', 'Rename one of them.');
    names.add(data.name);
    return data;
  });
}

function parseXml({ text, file }: Source): Record<string, Record<string, object[]> | undefined> {
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    throw new InputError(
      `${file} line ${verdict.err.line}`,
      verdict.err.msg.replace(/\s+/g, ' ').replace(/\.$/, ''),
      'Mend the XML.',
    );
  }
  const isArray = (tag: string) => ['Node', 'Unit', 'Waypoint'].includes(tag);
  try {
    return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray }).parse(text);
  } catch (error) {
    throw new InputError(file, (error as Error).message, 'Mend the XML.');
  }
}

function toBone({ name, Body, Joint, ...node }: Node, index: number, names: string[], place: string): FigureBone {
  const parent = names.indexOf(node.parent);
  if (index > 0 && (parent < 0 || parent >= index)) {
    throw new InputError(place, `its parent "${node.parent}" is not an earlier node`, 'List parents first.');
  }
  if (Joint.type !== 'Weld' && (index === 0) !== (Joint.type === 'Free')) {
    throw new InputError(place, `its joint is ${Joint.type}`, 'Make the first node Free or Weld, and no other Free.');
  }
  return {
    name,
    parent: index > 0 ? parent : -1,
    role: ROLES.get(name),
    bvhName: Joint.bvh,
    joint: toJoint(Joint),
    mass: Body.mass,
    box: { centre: Body.Transformation.translation, size: Body.size, rotation: toRotation(Body.Transformation.linear) },
    contact: Body.contact,
    endEffector: node.endeffector,
  };
}

function toJoint(joint: Node['Joint']): Joint {
  const { linear, translation: centre } = joint.Transformation;
  if (joint.type === 'Ball') {
    const widest = Math.max(...[...joint.lower, ...joint.upper].map(Math.abs));
    return { type: 'ball', centre, maxAngle: Math.min(CONE_WIDENING * widest, Math.PI) };
  }
  if (joint.type !== 'Revolute') return { type: joint.type === 'Free' ? 'free' : 'fixed', centre };
  const [x, y, z] = vec3d.normalize(vec3d.transformQuat([...joint.axis], [...toRotation(linear)]));
  return { type: 'hinge', centre, axis: [x, y, z], range: [joint.lower, joint.upper] };
}

/** `m` is row-major and only roughly a rotation. As MASS does, keep its first column and square up the others. */
function toRotation(m: number[]): Quat {
  const first = vec3d.normalize([m[0], m[3], m[6]]);
  const third = vec3d.normalize(vec3d.cross(first, [m[1], m[4], m[7]]));
  const second = vec3d.cross(third, first);
  const [x, y, z, w] = quatd.fromMat(mat3d.create(...first, ...second, ...third));
  return [x, y, z, w];
}

function toLine(
  { name, f0, lm, lt, Waypoint }: z.infer<typeof unitSchema>,
  names: string[],
  place: string,
): LineMuscle {
  const path = Waypoint.map(({ body, p }) => {
    const bone = names.indexOf(body);
    if (bone < 0) throw new InputError(place, `the skeleton has no body "${body}"`, 'Give files of the same model.');
    return { bone, point: p };
  });
  // The file's lengths are fractions of the path's length in the T-pose.
  const length = pathLength(path);
  if (length === 0) throw new InputError(place, 'its waypoints all lie in one place', 'Move them apart.');
  return { name, peakForce: f0, optimalLength: lm * length, tendonLength: lt * length, path };
}
