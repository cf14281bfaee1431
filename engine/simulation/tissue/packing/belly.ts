import { vec3d } from 'wgpu-matrix';
import { placePoints } from '../../../core/geometry/tets.ts';
import { smoothstep, sum } from '../../../core/math.ts';
import { SKIN_INFLUENCES, type TissueModel } from '../model.ts';
import { along } from './material.ts';
import { outwardDirections } from './outward.ts';
import { forEachNear, type PatchedMuscle, patchMuscle } from './patches.ts';
import { type Path, pathOf } from './path.ts';

// A real belly bulges because its fibres pull on aponeuroses and its sheath holds the pressure in. Both are far finer
// than a lattice, whose plain fibres only pull a tense muscle flat against the bone. So the belly springs, which stand in
// for the sheath, are given the shape that it would take. The amounts are fitted, so that under skin a flexed
// arm gains about the tenth in girth that a person's does. docs/methods/tissue.md has the figures.

/** A full belly stands off by this share of its size, but by no more than this share of the size of all the body's flesh. */
const LIFT = { ofMuscle: 0.18, ofBody: 0.025 };
/** Its edges and ends sink by this share of that. */
const SINK = 0.5;
/** A sheet thinner than this share of its size rises less: the abdominal wall is a girdle, which effort must not widen. */
const STOUT = 0.18;
/** Pressure rounds its section: it gets this much deeper, and as much narrower. */
const ROUNDING = 0.23;
/** Its middle gets this much thicker than its ends. */
const GATHERING = 0.3;
/** N/m for each m³, at full activation: eight times σ0 (π / L)², with which taut fibres 10 cm long resist bending. */
const TAUTNESS = 2.4e9;
/** The share of that which is let go where two bones carry a vertex equally, since skinning is at its worst there. */
const JOINT_RELIEF = 0.8;
/** Reaches, over the muscle's size: of the section about a patch, of a vertex's blend of sections, and of a pin's hold. */
const REACH = { section: 0.45, blend: 0.32, pin: 0.6 };

/** Displacements of the lattice at rest are vertexCount × 3, in metres. */
export interface BellyShape {
  readonly path: Path;
  /** At full effort. */
  readonly rises: Float64Array;
  /** Were it twice as thick, with its inner face where it was. */
  readonly swells: Float64Array;
  /** N/m a vertex: what full activation adds to its belly spring, across the fibre. */
  readonly tautness: Float64Array;
}

/** The muscle about one place. */
interface Section {
  /** The volume of flesh nearby that is free to rise, m³. */
  fullness: number;
  /** The share that is not tendon. */
  flesh: number;
  /** 2 × volume / area: a sheet's thickness, or a cord's radius, m. */
  thickness: number;
  readonly centre: Float64Array;
  readonly fibre: Float64Array;
  /** Towards the skin. */
  readonly normal: Float64Array;
}

/** From the geometry alone, so for any anatomy. Undefined for a part that has no belly, or no surface to go by. */
export function bellyShapes({ muscles, fields }: TissueModel): (BellyShape | undefined)[] {
  const patched = muscles.map((muscle) => patchMuscle(muscle, fields.length));
  const bodySize = Math.cbrt(sum(patched.map(({ size }) => size ** 3)));
  const paths = patched.map((own) => (own.patches.length > 0 ? pathOf(own) : undefined));
  const outwards = outwardDirections(patched, paths);
  return patched.map((own, i) => {
    const path = paths[i];
    const lift = Math.min(LIFT.ofMuscle * own.size, LIFT.ofBody * bodySize);
    return path && { path, ...shapeVertices(own, sectionsOf(own, outwards[i]), lift) };
  });
}

function shapeVertices(
  patched: PatchedMuscle,
  sections: readonly Section[],
  fullLift: number,
): Omit<BellyShape, 'path'> {
  const { muscle, patches, vertexVolumes } = patched;
  const fullestSection = Math.max(...sections.map(({ fullness }) => fullness));
  const summit = patches.filter((_, i) => sections[i].fullness >= 0.9 * fullestSection);
  const fullest = Math.max(...summit.map(({ centre }) => blendSections(patched, sections, centre).fullness));
  const rises = new Float64Array(3 * vertexVolumes.length);
  const swells = new Float64Array(rises.length);
  const tautness = vertexVolumes.map((volume, vertex) => {
    const place = vec3d.copy(muscle.lattice.positions.subarray(3 * vertex));
    const { fullness, flesh, thickness, centre, fibre, normal } = blendSections(patched, sections, place);
    const sideways = vec3d.cross(fibre, normal);
    const offset = vec3d.sub(place, centre);
    const [up, aside] = [vec3d.dot(offset, normal), vec3d.dot(offset, sideways)];
    const dome = smoothstep(0, 1, fullness / (fullest || 1));
    const lift = fullLift * (dome - SINK * flesh * (1 - dome));
    const stoutness = smoothstep(0, 1, thickness / (STOUT * patched.size));
    const [rounding, gathering] = [ROUNDING * dome, GATHERING * (dome - 0.5) * flesh];
    for (let axis = 0; axis < 3; axis++) {
      const [depth, width] = [up * normal[axis], aside * sideways[axis]];
      rises[3 * vertex + axis] =
        stoutness * (lift * normal[axis] + rounding * (depth - width) + gathering * (depth + width));
      swells[3 * vertex + axis] = dome * thickness * normal[axis] + flesh * (depth + width);
    }
    const heaviest = muscle.skin.weights[SKIN_INFLUENCES * vertex];
    return TAUTNESS * volume * flesh * (1 - JOINT_RELIEF * 4 * heaviest * (1 - heaviest));
  });
  return { rises, swells, tautness };
}

/** One for each patch. */
function sectionsOf({ muscle, size, patches }: PatchedMuscle, outwards: readonly Float64Array[]): Section[] {
  const pins = placePoints(muscle.pins, muscle.lattice.tets, muscle.lattice.positions);
  return patches.map(({ centre, fibre, tendon }) => {
    const section = { ...emptySection(), flesh: 1 - tendon, fibre };
    const outward = vec3d.create();
    const facing = new Float64Array(9);
    let area = 0;
    forEachNear(patches, centre, REACH.section * size, (i, weight) => {
      const near = patches[i];
      area += weight * near.area;
      section.thickness += 2 * weight * near.volume;
      section.fullness += weight * near.volume * (1 - near.tendon);
      vec3d.addScaled(section.centre, near.centre, weight * near.area, section.centre);
      vec3d.addScaled(outward, outwards[i], weight * near.area, outward);
      for (let k = 0; k < 9; k++) facing[k] += weight * near.facing[k];
    });
    section.thickness /= area;
    section.fullness *= 1 - Math.exp(-leastSquaredDistance(pins, centre) / (REACH.pin * size) ** 2);
    vec3d.divScalar(section.centre, area, section.centre);
    // A cord can rise any way across its fibre, but a sheet only along its own normal.
    across(outward, fibre);
    for (let axis = 0; axis < 3; axis++) section.normal[axis] = along(facing, axis, outward) / area;
    vec3d.normalize(section.normal, section.normal);
    return section;
  });
}

function blendSections({ patches, size }: PatchedMuscle, sections: readonly Section[], place: Float64Array): Section {
  const blend = emptySection();
  let area = 0;
  forEachNear(patches, place, REACH.blend * size, (i, nearness) => {
    const weight = nearness * patches[i].area;
    const near = sections[i];
    area += weight;
    blend.fullness += weight * near.fullness;
    blend.flesh += weight * near.flesh;
    blend.thickness += weight * near.thickness;
    vec3d.addScaled(blend.centre, near.centre, weight, blend.centre);
    vec3d.addScaled(blend.fibre, near.fibre, nearness, blend.fibre);
    vec3d.addScaled(blend.normal, near.normal, weight, blend.normal);
  });
  blend.fullness /= area;
  blend.flesh /= area;
  blend.thickness /= area;
  vec3d.divScalar(blend.centre, area, blend.centre);
  across(vec3d.divScalar(blend.normal, area, blend.normal), vec3d.normalize(blend.fibre, blend.fibre));
  return blend;
}

const emptySection = (): Section => ({
  fullness: 0,
  flesh: 0,
  thickness: 0,
  centre: vec3d.create(),
  fibre: vec3d.create(),
  normal: vec3d.create(),
});

/** Makes `vector` a unit vector at right angles to the unit `fibre`, or 0 if it has no part there. */
function across(vector: Float64Array, fibre: Float64Array): void {
  vec3d.addScaled(vector, fibre, -vec3d.dot(vector, fibre), vector);
  vec3d.divScalar(vector, vec3d.length(vector) || 1, vector);
}

function leastSquaredDistance(points: Float32Array, to: Float64Array): number {
  let least = Infinity;
  for (let i = 0; i < points.length; i += 3) {
    least = Math.min(least, (points[i] - to[0]) ** 2 + (points[i + 1] - to[1]) ** 2 + (points[i + 2] - to[2]) ** 2);
  }
  return least;
}
