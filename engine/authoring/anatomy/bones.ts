import { InputError } from '../../core/errors.ts';
import { type DistanceField, distanceAt } from '../../core/geometry/distance-field.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { distanceField } from '../meshing/distance-transform.ts';
import { sampleSurface } from '../meshing/samples.ts';
import type { BoneEntry } from './description.ts';
import { indexByName, selectByName } from './names.ts';
import { joinPositions, pointAt } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** Metres. A distance field is sure to reach this far. */
const FIELD_REACH = 0.007;

/** The shape of one of the rig's bones. */
export interface BoneShape {
  readonly entry: BoneEntry;
  readonly field: DistanceField | undefined;
  /** Of samples on its surface. */
  readonly tree: PointTree;
  /** Signed distance from point `index` of `points` to the bone, or `reach` if that is less. */
  gap(points: Float32Array, index: number, reach?: number): number;
}

/** Each bone's surfaces. None may belong to two. */
export function selectBoneSurfaces(
  entries: readonly BoneEntry[],
  surfaces: readonly Surface[],
  file: string,
): Surface[][] {
  if (entries.every((entry) => entry.surfaces.length === 0)) {
    throw new InputError(`${file} bones`, 'none has a surface', 'List in "surfaces" what the muscles attach to.');
  }
  const owners = new Map<Surface, string>();
  return entries.map(({ name, surfaces: patterns }) => {
    const place = `${file} bone ${name}`;
    const own = selectByName(surfaces, patterns, place, 'surface');
    for (const surface of own) {
      const owner = owners.get(surface);
      if (owner)
        throw new InputError(place, `${surface.name} already belongs to ${owner}`, 'Narrow one of the patterns.');
      owners.set(surface, name);
    }
    return own;
  });
}

export function shapeBone(entry: BoneEntry, surfaces: readonly Surface[]): BoneShape {
  const field = surfaces.length > 0 ? distanceField(surfaces) : undefined;
  const tree = new PointTree(joinPositions(surfaces.map((surface) => sampleSurface(surface, TUNING.sampleSpacing))));
  const gap = (points: Float32Array, index: number, reach = Infinity): number => {
    const near = field ? distanceAt(field, pointAt(points, index)) : Infinity;
    if (near < FIELD_REACH || reach <= FIELD_REACH) return Math.min(near, reach);
    return tree.distance(points, index, reach);
  };
  return { entry, field, tree, gap };
}

/** The indices of the named bones, each of which must have a surface. */
export function solidBones(names: readonly string[], bones: readonly BoneShape[], place: string): number[] {
  const entries = bones.map(({ entry }) => entry);
  return names.map((name) => {
    const bone = indexByName(entries, name, place, 'bone');
    if (!bones[bone].field) throw new InputError(place, `${name} has no surface`, 'Give it one, or name another bone.');
    return bone;
  });
}

/** The least gap between the bone and any of the points, or `reach` if that is less. */
export function closestApproach(bone: Pick<BoneShape, 'gap'>, points: Float32Array, reach = Infinity): number {
  let closest = reach;
  for (let i = 0; i < points.length / 3 && closest > 0; i++) closest = bone.gap(points, i, closest);
  return Math.max(0, closest);
}
