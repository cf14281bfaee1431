import { InputError } from '../../core/errors.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { principalBox } from '../meshing/frame.ts';
import { sampleSurface, scatterPoints } from '../meshing/samples.ts';
import { enclosedVolume } from '../meshing/voxels.ts';
import type { Anatomy, MuscleRule, Weld } from './description.ts';
import { selectByName } from './names.ts';
import type { PointSet } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** A muscle or tendon on its way to becoming a volume. */
export interface Part {
  readonly name: string;
  /** How messages name it. */
  readonly place: string;
  readonly surface: Surface;
  readonly isTendon: boolean;
  /** m³. */
  readonly volume: number;
  readonly longAxis: Vec3;
  readonly rule: Omit<MuscleRule, 'muscles'> & { readonly welds: readonly Weld[] };
  readonly samples: PointSet & { readonly normals: Float32Array };
  /** Of `samples`. */
  readonly tree: PointTree;
}

const BOX_POINTS = 2048;

/** The muscles and tendons among `surfaces`, each with its rules merged. */
export function selectParts(anatomy: Anatomy, surfaces: readonly Surface[], file: string): Part[] {
  const tendons = new Set(selectByName(surfaces, anatomy.tendons, `${file} tendons`, 'surface outside the bones'));
  const muscles = selectByName(surfaces, anatomy.muscles, `${file} muscles`, 'surface outside the bones');
  const candidates = [...new Set([...muscles, ...tendons])];
  const twin = candidates.find(({ name }, index) => candidates.findIndex((other) => other.name === name) < index);
  if (twin) throw new InputError(`${file} muscles`, `two surfaces are named ${twin.name}`, 'Rename one, or join them.');
  // Rules may name muscles that turn out too small, so that `minVolumeCm3` can be changed alone.
  const ruled = anatomy.rules.map((rule) => new Set(selectByName(candidates, rule.muscles, `${file} rules`, 'muscle')));
  const parts = candidates.flatMap((surface): Part[] => {
    const place = `${file} muscle ${surface.name}`;
    const box = principalBox(surface, scatterPoints(surface, BOX_POINTS).positions);
    const volume = enclosedVolume(surface, box);
    if (volume === 0) throw new InputError(place, 'the surface has no inside', 'Give it thickness, or leave it out.');
    const isTendon = tendons.has(surface);
    if (!isTendon && volume < anatomy.minVolumeCm3 * 1e-6) return [];
    const rules = anatomy.rules.filter((_, index) => ruled[index].has(surface));
    const rule = Object.assign({}, ...rules, { welds: rules.flatMap(({ welds = [] }) => welds) });
    const samples = sampleSurface(surface, TUNING.sampleSpacing);
    const tree = new PointTree(samples.positions);
    return [{ name: surface.name, place, surface, isTendon, volume, longAxis: box.axes[2], rule, samples, tree }];
  });
  if (parts.length === 0) {
    throw new InputError(
      `${file} muscles`,
      `none reaches ${anatomy.minVolumeCm3} cm³`,
      'Lower minVolumeCm3, or check the units.',
    );
  }
  return parts;
}
