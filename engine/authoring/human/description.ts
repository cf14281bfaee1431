import type { MuscleEntry } from '../../../assets/human/tables.ts';
import type { AnatomyDescription } from '../anatomy/description.ts';
import { type Layout, type Segment, type Site, type Turn, turnsToTPose } from './layout.ts';
import { linesOf } from './lines.ts';
import { boneName, mirrorAxis, mirrorPoint, mirrorRotation, type Selection, type Side } from './sides.ts';
import { fleshOf } from './surfaces.ts';

type BoneDescription = AnatomyDescription['bones'][number];
type Rule = NonNullable<AnatomyDescription['rules']>[number];

/** A lone arm takes more than its share of a body's tets, as it is seen from close by. */
const ARM_SHARE = 0.15;

/** Tells the builder what the tables know already, so that it guesses nothing. */
export function describeAnatomy(layout: Layout, selection: Selection): AnatomyDescription {
  const { sides, bones, muscles } = selection;
  const turns = turnsToTPose(layout);
  const ligaments = muscles.filter(({ fibre }) => fibre === undefined);
  return {
    version: 1,
    bones: bones.map(({ segment, side }) => describeBone(segment, side, turns.get(segment) as Turn, layout, selection)),
    muscles: ['*'],
    tendons: sides.flatMap(({ suffix }) => ligaments.map(({ name }) => name + suffix)),
    rules: sides.flatMap((side) => muscles.map((muscle) => describeMuscle(muscle, side, layout, selection))),
    bodyShare: layout.build.region === 'whole' ? 1 : ARM_SHARE,
  };
}

function describeBone(segment: Segment, side: Side, turn: Turn, layout: Layout, selection: Selection): BoneDescription {
  const { name, paired, body, glides, rhythm } = segment.entry;
  const sides = paired ? [side] : selection.sides;
  const bone: BoneDescription = {
    name: boneName(segment, side),
    surfaces: layout.tables.regions
      .flatMap((region) => region.bones)
      .filter((entry) => entry.segment === name)
      .flatMap((entry) => (entry.midline ? [entry.name] : sides.map(({ suffix }) => entry.name + suffix))),
    centre: mirrorPoint(side, segment.joint, layout.scale),
    tPose: { rotation: mirrorRotation(side, turn.rotation) },
  };
  if (segment.parent && segment !== selection.segments[0]) bone.parent = boneName(segment.parent, side);
  if (body) bone.follows = bone.name;
  if (glides) {
    bone.follows = boneName(layout.segment(glides.with, name), side);
    bone.hinge = { axis: mirrorAxis(side, glides.axis), share: glides.share };
  }
  if (rhythm) {
    bone.rhythm = {
      ...rhythm,
      with: boneName(layout.segment(rhythm.with, name), side),
      axis: mirrorAxis(side, rhythm.axis),
    };
  }
  return bone;
}

function describeMuscle(muscle: MuscleEntry, side: Side, layout: Layout, { muscles }: Selection): Rule {
  const strands = fleshOf(muscle, layout);
  const bonesOf = (ends: Site[]) => [...new Set(ends.map(({ segment }) => boneName(segment, side)))];
  const lines = linesOf(muscle, layout).map(({ name }) => name + side.suffix);
  const partners = muscles.filter(({ name }) => muscle.welds?.includes(name));
  return {
    muscles: [muscle.name + side.suffix],
    ...(lines.length > 0 ? { lines } : {}),
    welds: partners.map(({ name }) => ({ to: [name + side.suffix] })),
    rides: muscle.rides?.map((name) => boneName(layout.segment(name, muscle.name), side)),
    hold: muscle.hold,
    tetWeight: muscle.hidden ? 0.5 : 1,
    origin: bonesOf(strands.map((strand) => strand[0])),
    insertion: bonesOf(strands.map((strand) => strand[strand.length - 1])),
  };
}
