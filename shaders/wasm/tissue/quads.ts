// One vector or quaternion (x, y, z, w) in a register. `// @inline` becomes the compiler's decorator in the build.

// @inline
export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

// @inline
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

// @inline
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

// @inline
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

// @inline
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

// @inline
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

// @inline
export function greatest(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** These two are quicker than `min` and `max`, which must mind NaN and the sign of zero. */
// @inline
export function lower(a: f32, b: f32): f32 {
  return xOf(least(splat(a), splat(b)));
}

// @inline
export function higher(a: f32, b: f32): f32 {
  return xOf(greatest(splat(a), splat(b)));
}

/** a + b c. */
// @inline
export function addProduct(a: v128, b: v128, c: v128): v128 {
  return add(a, mul(b, c));
}

// @inline
export function scale(a: v128, factor: f32): v128 {
  return mul(a, splat(factor));
}

// @inline
export function mix(a: v128, b: v128, share: f32): v128 {
  return add(a, scale(sub(b, a), share));
}

// @inline
export function xOf(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

// @inline
export function yOf(a: v128): f32 {
  return f32x4.extract_lane(a, 1);
}

// @inline
export function zOf(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

// @inline
export function wOf(a: v128): f32 {
  return f32x4.extract_lane(a, 3);
}

/** Each of these has one lane in all four. */
// @inline
export function allX(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

// @inline
export function allY(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

// @inline
export function allZ(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

// @inline
export function allW(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

/** The sum of all four lanes, in each. */
// @inline
export function allSum(a: v128): v128 {
  const pairs = add(a, v128.shuffle<f32>(a, a, 1, 0, 3, 2));
  return add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

/** x, y and z of `a`, and w of `b`. */
// @inline
export function withWOf(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 2, 7);
}

/** The matrix with columns a, b and c, times a vector. */
// @inline
export function times(a: v128, b: v128, c: v128, v: v128): v128 {
  return addProduct(addProduct(mul(a, allX(v)), b, allY(v)), c, allZ(v));
}

// @inline
export function withW(a: v128, w: f32): v128 {
  return f32x4.replace_lane(a, 3, w);
}

// @inline
export function sum(a: v128): f32 {
  return xOf(a) + yOf(a) + zOf(a) + wOf(a);
}

/** Of x, y and z. */
// @inline
export function dot(a: v128, b: v128): f32 {
  const product = mul(a, b);
  return xOf(product) + yOf(product) + zOf(product);
}

// @inline
export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

// @inline
function yzx(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

// @inline
export function capLength(a: v128, limit: f32): v128 {
  const squared = dot(a, a);
  return squared > limit * limit ? scale(a, limit / sqrt(squared)) : a;
}

/** Keeps the w of `vector`. */
// @inline
export function rotate(quaternion: v128, vector: v128): v128 {
  const once = cross(quaternion, vector);
  const twice = add(once, once);
  return add(addProduct(vector, twice, allW(quaternion)), cross(quaternion, twice));
}

// @inline
export function conjugate(quaternion: v128): v128 {
  return mul(quaternion, f32x4(-1, -1, -1, 1));
}
