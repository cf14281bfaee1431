import { quatn, vec3n } from 'wgpu-matrix';
import type { HumanTables, RoutePoint, SegmentEntry } from '../../../assets/human/tables.ts';
import { InputError } from '../../core/errors.ts';
import { type Build, REFERENCE } from './options.ts';

export type Vector = number[];

/** A segment of the left side or the midline, stretched to the build's proportions but still in the tables' units. */
export interface Segment {
  readonly entry: SegmentEntry;
  readonly parent: Segment | undefined;
  readonly stretch: Vector;
  /** Standing. */
  readonly joint: Vector;
}

/** A point of the standing body, and the segment that carries it. */
export interface Site {
  readonly segment: Segment;
  readonly position: Vector;
}

export interface Layout {
  readonly build: Build;
  readonly tables: HumanTables;
  readonly segments: readonly Segment[];
  /** Metres for one millimetre of the tables. */
  readonly scale: number;
  /** What the tables' muscle volumes are multiplied by, before `scale`. */
  readonly bulk: number;
  /** `user` is the table entry to blame for an unknown name. */
  segment(name: string, user: string): Segment;
  site(point: RoutePoint, user: string): Site;
}

export const RADIANS = Math.PI / 180;

const STRETCHED_AXIS = { shoulderWidth: 0, legLength: 1, armLength: 1 } as const;

export const onSegment = ({ joint, stretch }: Segment, local: readonly number[]): Vector =>
  joint.map((origin, axis) => origin + stretch[axis] * local[axis]);

/** Stands the tables' skeleton on y = 0 with the build's proportions. */
export function layOut(tables: HumanTables, build: Build): Layout {
  const segments: Segment[] = [];
  const segment = (name: string, user: string): Segment => {
    const found = segments.find(({ entry }) => entry.name === name);
    if (found) return found;
    const known = segments.map(({ entry }) => entry.name).join(', ');
    throw new InputError(`human table, ${user}`, `there is no bone "${name}"`, `Use one of ${known}.`);
  };
  for (const entry of tables.segments) {
    const parent = entry.parent === undefined ? undefined : segment(entry.parent, entry.name);
    const stretch = [1, 1, 1];
    if (entry.proportion) stretch[STRETCHED_AXIS[entry.proportion]] = build[entry.proportion];
    segments.push({ entry, parent, stretch, joint: parent ? onSegment(parent, entry.at) : [...entry.at] });
  }
  const sunk = sinkage(segment('foot', 'the floor'));
  for (const { joint } of segments) joint[1] += sunk;

  const landmarks = new Map(tables.regions.flatMap((region) => Object.entries(region.landmarks)));
  const site = ([name, dx, dy, dz]: RoutePoint, user: string): Site => {
    const landmark = landmarks.get(name);
    if (!landmark) {
      throw new InputError(`human table, ${user}`, `there is no landmark "${name}"`, "Add it to a region's landmarks.");
    }
    const [segmentName, x, y, z] = landmark;
    const carrier = segment(segmentName, `landmark ${name}`);
    return { segment: carrier, position: onSegment(carrier, [x + dx, y + dy, z + dz]) };
  };

  const scale = build.height / site(['vertex', 0, 0, 0], 'the height').position[1];
  const bulk = (build.muscularity * build.mass) / REFERENCE.mass / (1000 * scale) ** 3;
  const layout = { build, tables, segments, scale, bulk, segment, site };
  checkNames(layout);
  return layout;
}

/** Also those that only the anatomy, or another region, would look up. */
function checkNames({ tables: { regions }, segment, site }: Layout): void {
  const muscles = regions.flatMap((region) => region.muscles);
  for (const { landmarks, bones } of regions) {
    for (const name of Object.keys(landmarks)) site([name, 0, 0, 0], name);
    for (const bone of bones) segment(bone.segment, bone.name);
  }
  for (const { name, welds = [] } of muscles) {
    const unknown = welds.find((weld) => !muscles.some((other) => other.name === weld));
    if (unknown) throw new InputError(`human table, ${name}`, `there is no muscle "${unknown}"`, 'Mend its welds.');
  }
}

/** How far the stretching of its ancestors has lowered a segment. */
const sinkage = ({ entry, parent }: Segment): number =>
  parent ? sinkage(parent) + entry.at[1] * (1 - parent.stretch[1]) : 0;

/** A segment's rigid motion from standing to the T-pose. */
export interface Turn {
  readonly rotation: Vector;
  carry(standing: Vector): Vector;
}

export function turnsToTPose(layout: Layout): Map<Segment, Turn> {
  const turns = new Map<Segment, Turn>();
  for (const segment of layout.segments) {
    const parent = segment.parent && turns.get(segment.parent);
    const joint = parent?.carry(segment.joint) ?? segment.joint;
    const rotation = turnFrom(parent?.rotation ?? quatn.identity(), segment, layout);
    const carry = (p: Vector) => vec3n.add(joint, vec3n.transformQuat(vec3n.sub(p, segment.joint), rotation));
    turns.set(segment, { rotation, carry });
  }
  return turns;
}

function turnFrom(inherited: Vector, { entry, joint }: Segment, layout: Layout): Vector {
  if (!entry.tPose) return inherited;
  const tip = layout.site([entry.tPose.tip, 0, 0, 0], entry.name).position;
  const along = vec3n.normalize(vec3n.transformQuat(vec3n.sub(tip, joint), inherited));
  const aim = [...(entry.tPose.aim ?? along)];
  // Half way between two unit vectors lies the least turn; unlike `rotationTo`, this keeps turns of under 2°.
  const swing = quatn.normalize([...vec3n.cross(along, aim), 1 + vec3n.dot(along, aim)]);
  const twist = quatn.fromAxisAngle(aim, (entry.tPose.twist ?? 0) * RADIANS);
  return quatn.multiply(twist, quatn.multiply(swing, inherited));
}
