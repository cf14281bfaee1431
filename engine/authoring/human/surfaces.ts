import type { MuscleEntry } from '../../../assets/human/tables.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { joinSurfaces } from '../../core/geometry/surface-edits.ts';
import { boneField, wholeField } from './bones.ts';
import type { Layout, Site } from './layout.ts';
import { type Loft, loftOf } from './loft.ts';
import { packMuscles } from './pack.ts';
import { paint } from './paint.ts';
import { LEFT, type Selection, type Side } from './sides.ts';
import { Space } from './space.ts';
import { type Mesh, surfaceNet } from './surface-nets.ts';

/** The left side is made once, in the tables' units, and then scaled and mirrored. */
export function buildSurfaces(layout: Layout, { sides, segments, muscles }: Selection): Surface[] {
  const fields = layout.tables.regions
    .flatMap((region) => region.bones)
    .map((entry) => ({ entry, segment: layout.segment(entry.segment, entry.name) }))
    .filter(({ segment }) => segments.includes(segment))
    .map(({ entry, segment }) => boneField(entry, segment));
  const bones = fields.flatMap((field) => {
    const { name, midline } = field.entry;
    const { grid, distances } = wholeField(field);
    const mesh = surfaceNet(grid, distances);
    if (midline) return [{ name, ...placed(mesh, LEFT, layout.scale) }];
    return sides.map((side) => ({ name: name + side.suffix, ...placed(mesh, side, layout.scale) }));
  });

  const space = new Space(fields);
  const lofts = muscles.flatMap((muscle) => loftsOf(muscle, layout));
  const hulls = packMuscles(lofts, space);
  const volumes = muscles.flatMap((muscle) => {
    const slips = hulls.filter(({ core }) => core.loft.muscle === muscle);
    const parts = slips.map((hull) => ({ name: muscle.name, ...hull, ...paint(hull, space) }));
    const whole = joinSurfaces(muscle.name, parts);
    return sides.map((side) => ({
      name: muscle.name + side.suffix,
      ...placed(whole, side, layout.scale),
      fibres: whole.fibres && mirrored(whole.fibres, side, 1),
      pinMask: whole.pinMask,
      tendon: whole.tendon,
    }));
  });
  return [...bones, ...volumes];
}

/** The points of each strand that the flesh passes through. */
export const fleshOf = ({ name, strands }: MuscleEntry, layout: Layout): Site[][] =>
  strands.map((strand) => strand.filter((point) => point[4] !== 'line').map((point) => layout.site(point, name)));

function loftsOf(muscle: MuscleEntry, layout: Layout): Loft[] {
  const strands = fleshOf(muscle, layout);
  const volume = 1000 * muscle.volume * layout.bulk;
  if (!muscle.slips) return [loftOf(muscle, strands, volume)];
  return strands.map((strand) => loftOf(muscle, [strand], volume / strands.length));
}

function mirrored(vectors: Float32Array, { sign }: Side, scale: number): Float32Array {
  const out = new Float32Array(vectors.length);
  for (let i = 0; i < out.length; i++) out[i] = vectors[i] * scale * (i % 3 === 0 ? sign : 1);
  return out;
}

const placed = ({ positions, triangles }: Mesh, side: Side, scale: number): Mesh => ({
  positions: mirrored(positions, side, scale),
  triangles: side === LEFT ? triangles : triangles.toReversed(),
});
