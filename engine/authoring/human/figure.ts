import { vec3n } from 'wgpu-matrix';
import type { BodyEntry } from '../../../assets/human/tables.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import type { Box, Figure, FigureBone, Joint, LineMuscle } from '../../simulation/skeleton/figure.ts';
import { type Layout, RADIANS, type Segment, type Site, type Turn, turnsToTPose, type Vector } from './layout.ts';
import { bodyOf, linesOf } from './lines.ts';
import { REFERENCE } from './options.ts';
import { boneName, mirrorAxis, mirrorPoint, type Side, selectRegion } from './sides.ts';

export function buildFigure(layout: Layout): Figure {
  const { sides, bones: anatomyBones, muscles } = selectRegion(layout);
  const turns = turnsToTPose(layout);
  const inTPose = ({ segment, position }: Site): Vector => (turns.get(segment) as Turn).carry(position);
  const bodies = anatomyBones.flatMap(({ segment, side }) => {
    const { body } = segment.entry;
    return body ? [{ segment, side, body, name: boneName(segment, side) }] : [];
  });
  const indices = new Map(bodies.map(({ name }, index) => [name, index]));
  const indexOf = (segment: Segment | undefined, side: Side): number =>
    (segment && indices.get(boneName(bodyOf(segment), side))) ?? -1;

  const bones = bodies.map(({ segment, side, body, name }): FigureBone => {
    const parent = indexOf(segment.parent, side);
    const joint = inTPose({ segment, position: segment.joint });
    const centre = mirrorPoint(side, joint, layout.scale);
    return {
      name,
      parent,
      ...(body.roleless ? {} : { role: name }),
      joint: parent < 0 && segment.parent ? { type: 'fixed', centre } : jointOf(body, centre, side),
      mass: body.massShare * layout.build.mass,
      box: boxOf(segment, body, joint, side, layout),
      contact: body.contact ?? false,
      endEffector: body.endEffector ?? false,
    };
  });

  const standingLines = muscles.flatMap((muscle) => linesOf(muscle, layout));
  const lines = sides.flatMap((side) =>
    standingLines.map(
      (line): LineMuscle => ({
        ...line,
        name: line.name + side.suffix,
        path: line.path.map((site) => ({
          bone: indexOf(site.segment, side),
          point: mirrorPoint(side, inTPose(site), layout.scale),
        })),
      }),
    ),
  );
  return { bones, lines };
}

function jointOf({ joint }: BodyEntry, centre: Vec3, side: Side): Joint {
  if (joint.type === 'free') return { type: 'free', centre };
  if (joint.type === 'ball') return { type: 'ball', centre, maxAngle: joint.maxAngle * RADIANS };
  const [least, most] = joint.range;
  return { type: 'hinge', centre, axis: mirrorAxis(side, joint.axis), range: [least * RADIANS, most * RADIANS] };
}

function boxOf(segment: Segment, { box, contact }: BodyEntry, joint: Vector, side: Side, layout: Layout): Box {
  const { build, scale } = layout;
  const { proportion } = segment.entry;
  // In the T-pose arms and girdles lie along X; all else stands along Y. A heavier build is wider across that.
  const long = proportion && proportion !== 'legLength' ? 0 : 1;
  const lengthwise = (along: number, across: number) => [0, 1, 2].map((axis) => (axis === long ? along : across));
  const stretch = proportion ? build[proportion] : 1;
  const girth = contact ? 1 : Math.sqrt(build.mass / REFERENCE.mass / (1000 * scale) ** 3);
  const centre = vec3n.add(joint, vec3n.multiply([...box.centre], lengthwise(stretch, 1)));
  const [width, height, depth] = vec3n.multiply([...box.size], lengthwise(stretch, girth));
  if (contact) centre[1] = height / 2;
  return {
    centre: mirrorPoint(side, centre, scale),
    size: [width * scale, height * scale, depth * scale],
    rotation: [0, 0, 0, 1],
  };
}
