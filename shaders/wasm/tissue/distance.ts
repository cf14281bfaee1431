import { DISTANCE_UNIT, FIELD_GRID, FIELD_SIZE, FIELD_STRIDE, FIELDS, POSE_LAST, POSE_ROTATION } from '../../layout';
import { FIELD_PADDING, FIELD_REACH } from '../../tuning';
import {
  allOf,
  float,
  header,
  inFields,
  inModel,
  poseOf,
  quad,
  setFloat,
  setQuad,
  slot,
  unposed,
  word,
} from './buffers';
import {
  add,
  addProduct,
  conjugate,
  dot,
  greatest,
  higher,
  least,
  mix,
  mul,
  rotate,
  scale,
  splat,
  sub,
  times,
  withW,
  wOf,
  xOf,
  yOf,
  zOf,
} from './quads';

// An obstacle is a bone's distance field, set out in scratch for quick sampling in this tick's pose.
// A place is a point in the units of its grid. Distances are in metres; off the grid they are lower bounds.

/** Quads: the three columns and the shift that take a point to its place. */
const TO_PLACE = 0;
/** The field's origin, and 1 / spacing. */
const GRID = 4;
const LAST_PLACE = 5;
/** Words: the samples in a row, those in a slice, and their address. */
const STRIDES = 6;
/** Floats: the spacing, and the distance unit. */
const SCALES = 7;
/** As TO_PLACE, at the start of the tick. */
const TO_LAST_PLACE = 8;
export const OBSTACLE_BYTES: usize = 192;

export function setObstacle(obstacle: usize, bone: u32): void {
  const field = slot(inModel(header(), FIELDS), bone * FIELD_STRIDE);
  const grid = quad(field, FIELD_GRID);
  const size = slot(field, FIELD_SIZE);
  setQuad(obstacle, GRID, grid);
  setPlacing(obstacle, TO_PLACE, poseOf(bone, 0));
  setPlacing(obstacle, TO_LAST_PLACE, poseOf(bone, POSE_LAST));
  setQuad(obstacle, LAST_PLACE, withW(sub(f32x4.convert_i32x4_s(quad(size, 0)), splat(1.001)), 0));
  setQuad(obstacle, STRIDES, i32x4(word(size, 0), word(size, 0) * word(size, 1), <i32>inFields(size, 3), 0));
  setFloat(slot(obstacle, SCALES), 0, 1 / wOf(grid));
  setFloat(slot(obstacle, SCALES), 1, float(header(), DISTANCE_UNIT));
}

function setPlacing(obstacle: usize, placing: u32, pose: usize): void {
  const back = conjugate(quad(pose, POSE_ROTATION));
  const perMetre = wOf(quad(obstacle, GRID));
  setQuad(obstacle, placing, rotate(back, f32x4(perMetre, 0, 0, 0)));
  setQuad(obstacle, placing + 1, rotate(back, f32x4(0, perMetre, 0, 0)));
  setQuad(obstacle, placing + 2, rotate(back, f32x4(0, 0, perMetre, 0)));
  setQuad(obstacle, placing + 3, placeAtRest(obstacle, unposed(pose, splat(0))));
}

// @inline
export function placeOf(obstacle: usize, point: v128): v128 {
  const placing = slot(obstacle, TO_PLACE);
  return add(times(quad(placing, 0), quad(placing, 1), quad(placing, 2), point), quad(placing, 3));
}

/** One axis of the places of four points, a lane each. */
// @inline
function placesAlong(placing: usize, points: usize, axis: u32): v128 {
  const first = addProduct(allOf(placing, 12 + axis), allOf(placing, axis), quad(points, 0));
  return add(
    first,
    addProduct(mul(allOf(placing, 4 + axis), quad(points, 1)), allOf(placing, 8 + axis), quad(points, 2)),
  );
}

/** Metres a tick, as the bone sees it, of four points that have come from `lasts`. */
// @inline
export function speedsOf(obstacle: usize, points: usize, lasts: usize): v128 {
  const now = slot(obstacle, TO_PLACE);
  const then = slot(obstacle, TO_LAST_PLACE);
  const x = sub(placesAlong(now, points, 0), placesAlong(then, lasts, 0));
  const y = sub(placesAlong(now, points, 1), placesAlong(then, lasts, 1));
  return metresOf(obstacle, x, y, sub(placesAlong(now, points, 2), placesAlong(then, lasts, 2)));
}

// @inline
function metresOf(obstacle: usize, x: v128, y: v128, z: v128): v128 {
  return mul(f32x4.sqrt(addProduct(addProduct(mul(x, x), y, y), z, z)), allOf(slot(obstacle, SCALES), 0));
}

/** The `clearance` of four points. */
// @inline
export function clearances(obstacle: usize, points: usize): v128 {
  const x = placesAlong(slot(obstacle, TO_PLACE), points, 0);
  const y = placesAlong(slot(obstacle, TO_PLACE), points, 1);
  const z = placesAlong(slot(obstacle, TO_PLACE), points, 2);
  const insideX = least(allOf(slot(obstacle, LAST_PLACE), 0), greatest(splat(0), x));
  const insideY = least(allOf(slot(obstacle, LAST_PLACE), 1), greatest(splat(0), y));
  const insideZ = least(allOf(slot(obstacle, LAST_PLACE), 2), greatest(splat(0), z));
  const outside = metresOf(obstacle, sub(x, insideX), sub(y, insideY), sub(z, insideZ));
  const padded = add(outside, splat(<f32>FIELD_PADDING));
  const inReach = f32x4.le(outside, splat(<f32>FIELD_REACH));
  if (!v128.any_true(inReach)) return padded;

  const strides = slot(obstacle, STRIDES);
  const inSlice = i32x4.add(nearestCells(insideX), i32x4.mul(nearestCells(insideY), allOf(strides, 0)));
  const cells = v128.and(i32x4.add(inSlice, i32x4.mul(nearestCells(insideZ), allOf(strides, 1))), inReach);
  const samples = word(strides, 2);
  const units = i32x4(
    load<i8>(samples + i32x4.extract_lane(cells, 0)),
    load<i8>(samples + i32x4.extract_lane(cells, 1)),
    load<i8>(samples + i32x4.extract_lane(cells, 2)),
    load<i8>(samples + i32x4.extract_lane(cells, 3)),
  );
  const nearest = sub(
    mul(f32x4.convert_i32x4_s(units), allOf(slot(obstacle, SCALES), 1)),
    allOf(slot(obstacle, SCALES), 0),
  );
  const floor = v128.bitselect(padded, splat(-1), f32x4.gt(outside, splat(0)));
  return v128.bitselect(greatest(nearest, floor), padded, inReach);
}

/** Adding 2²³ leaves a small number's nearest whole one in the low bits, which is quicker than a conversion. */
// @inline
function nearestCells(places: v128): v128 {
  return v128.and(add(places, splat(8388608)), i32x4.splat(0xffff));
}

// @inline
export function placeAtRest(obstacle: usize, rest: v128): v128 {
  return withW(scale(sub(rest, quad(obstacle, GRID)), wOf(quad(obstacle, GRID))), 0);
}

// @inline
export function restPointOf(obstacle: usize, place: v128): v128 {
  return withW(add(quad(obstacle, GRID), scale(place, spacingOf(obstacle))), 0);
}

// @inline
function spacingOf(obstacle: usize): f32 {
  return float(slot(obstacle, SCALES), 0);
}

/** The bounds come first, so that a NaN place gives way to them and cannot index outside the grid. */
// @inline
function onGrid(obstacle: usize, place: v128): v128 {
  return least(quad(obstacle, LAST_PLACE), greatest(splat(0), place));
}

/** Of the sample at or below a place on the grid. */
// @inline
function addressOf(obstacle: usize, place: v128): usize {
  const cell = nearestCells(f32x4.floor(place));
  const strides = slot(obstacle, STRIDES);
  const inSlice = i32x4.extract_lane(cell, 0) + i32x4.extract_lane(cell, 1) * word(strides, 0);
  return word(strides, 2) + inSlice + i32x4.extract_lane(cell, 2) * word(strides, 1);
}

/** A lower bound on the distance, from the nearest sample alone. */
// @inline
export function clearance(obstacle: usize, place: v128): f32 {
  const inside = onGrid(obstacle, place);
  const beyond = sub(place, inside);
  const outside = sqrt(dot(beyond, beyond)) * spacingOf(obstacle);
  if (!(outside <= <f32>FIELD_REACH)) return outside + <f32>FIELD_PADDING;
  const nearest = <f32>load<i8>(addressOf(obstacle, add(inside, splat(0.5)))) * float(slot(obstacle, SCALES), 1);
  return higher(nearest - spacingOf(obstacle), outside > 0 ? outside + <f32>FIELD_PADDING : -1);
}

/** Trilinear. The unnormalised gradient is in x, y and z, and the distance in w. */
// @inline
export function sampleField(obstacle: usize, place: v128): v128 {
  const inside = onGrid(obstacle, place);
  if (v128.any_true(f32x4.ne(place, inside))) return f32x4(0, 0, 0, <f32>FIELD_PADDING);
  const within = sub(inside, f32x4.floor(inside));
  const at = addressOf(obstacle, inside);
  const row = word(slot(obstacle, STRIDES), 0);
  const near = cellFace(at, row);
  const far = cellFace(at + word(slot(obstacle, STRIDES), 1), row);
  const face = mix(near, far, zOf(within));
  const alongX = lerp(yOf(face) - xOf(face), wOf(face) - zOf(face), yOf(within));
  const alongY = lerp(zOf(face) - xOf(face), wOf(face) - yOf(face), xOf(within));
  return f32x4(
    alongX,
    alongY,
    bilinear(sub(far, near), within),
    bilinear(face, within) * float(slot(obstacle, SCALES), 1),
  );
}

/** The four samples at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1). */
// @inline
function cellFace(at: usize, row: u32): v128 {
  const bytes = i32x4.splat(<u32>load<u16>(at) | ((<u32>load<u16>(at + row)) << 16));
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes)));
}

// @inline
function bilinear(face: v128, within: v128): f32 {
  return lerp(lerp(xOf(face), yOf(face), xOf(within)), lerp(zOf(face), wOf(face), xOf(within)), yOf(within));
}

// @inline
function lerp(a: f32, b: f32, share: f32): f32 {
  return a + (b - a) * share;
}
