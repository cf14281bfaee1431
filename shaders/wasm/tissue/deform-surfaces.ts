import {
  DRAWN_NORMAL,
  DRAWN_POSITION,
  DRAWN_STRIDE,
  INPUT_BLEND,
  INPUT_PRESENCE,
  LAST_OFFSETS,
  LAST_TARGETS,
  MOVES,
  MUSCLE_DRAWN,
  MUSCLE_END_VERTEX,
  MUSCLE_FIRST_VERTEX,
  MUSCLE_SURFACE,
  MUSCLE_SURFACE_COUNT,
  OFFSETS,
  SURFACE_LANE,
  SURFACE_RANGE,
  TARGETS,
  TET_INVERSE_REST,
  TET_VERTICES,
} from '../../layout';
import {
  activationOf,
  allOf,
  header,
  inModel,
  input,
  inState,
  muscleRecord,
  quad,
  setQuad,
  slot,
  word,
} from './buffers';
import { add, addProduct, allSum, cross, div, mix, mul, scale, splat, sub, times, withWOf } from './quads';

/** Places a muscle's render surface and its normals, at a moment between the last two ticks. */
export function deformSurfaces(muscle: u32): void {
  const record = muscleRecord(muscle);
  const activation = splat(activationOf(muscle));
  const tiny = splat(1e-15);
  // The moves are free between ticks, so they hold the lattice as it is to be drawn.
  const lattice = inState(header(), MOVES);
  for (let v = word(record, MUSCLE_FIRST_VERTEX), end = word(record, MUSCLE_END_VERTEX); v < end; v++) {
    const offset = scale(betweenTicks(LAST_OFFSETS, OFFSETS, v), input(INPUT_PRESENCE));
    setQuad(lattice, v, add(betweenTicks(LAST_TARGETS, TARGETS, v), offset));
  }

  let point = inModel(record, MUSCLE_SURFACE);
  let drawn = inState(record, MUSCLE_DRAWN);
  const end = slot(point, word(record, MUSCLE_SURFACE_COUNT));
  while (point < end) {
    const laneWord = word(point, SURFACE_LANE);
    const lane = header() + (laneWord << 2);
    const origin = quad(lattice, word(slot(lane, TET_VERTICES), 0));
    const a = sub(quad(lattice, word(slot(lane, TET_VERTICES + 1), 0)), origin);
    const b = sub(quad(lattice, word(slot(lane, TET_VERTICES + 2), 0)), origin);
    const c = sub(quad(lattice, word(slot(lane, TET_VERTICES + 3), 0)), origin);
    const fibre = addProduct(addProduct(mul(a, fibreAlong(lane, 0)), b, fibreAlong(lane, 1)), c, fibreAlong(lane, 2));
    const base = withWOf(origin, sub(f32x4.sqrt(allSum(mul(fibre, fibre))), splat(1)));
    // A share is read as the high half of a word, to which the low half adds too little to matter.
    const unit = splat(<f32>SURFACE_RANGE / 32767 / 65536);
    const first = mul(a, unit);
    const second = mul(b, unit);
    const third = mul(c, unit);
    const bc = cross(b, c);
    const ca = cross(c, a);
    const ab = cross(a, b);
    do {
      const pairs = quad(point, 0);
      const normal = times(bc, ca, ab, f32x4.convert_i32x4_s(pairs));
      const length = f32x4.sqrt(add(allSum(mul(normal, normal)), tiny));
      setQuad(
        drawn,
        DRAWN_POSITION,
        add(base, times(first, second, third, f32x4.convert_i32x4_s(i32x4.shl(pairs, 16)))),
      );
      setQuad(drawn, DRAWN_NORMAL, withWOf(div(normal, length), activation));
      point = slot(point, 1);
      drawn = slot(drawn, DRAWN_STRIDE);
    } while (point < end && word(point, SURFACE_LANE) === laneWord);
  }
}

// @inline
function betweenTicks(last: u32, now: u32, v: u32): v128 {
  return mix(quad(inState(header(), last), v), quad(inState(header(), now), v), input(INPUT_BLEND));
}

/** An entry of the first column of Dm⁻¹. */
// @inline
function fibreAlong(lane: usize, edge: u32): v128 {
  return allOf(slot(lane, TET_INVERSE_REST + edge), 0);
}
