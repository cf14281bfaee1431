// Quaternions (x, y, z, w) and rotation vectors that live inside larger arrays, each given with its offset.
// These run for every joint at every step, so they allocate nothing.

/** Writes a b. `out` may overlap either factor. */
export function multiply(a: Float64Array, i: number, b: Float64Array, j: number, out: Float64Array, o: number): void {
  const x = a[i + 3] * b[j] + a[i] * b[j + 3] + a[i + 1] * b[j + 2] - a[i + 2] * b[j + 1];
  const y = a[i + 3] * b[j + 1] + a[i + 1] * b[j + 3] + a[i + 2] * b[j] - a[i] * b[j + 2];
  const z = a[i + 3] * b[j + 2] + a[i + 2] * b[j + 3] + a[i] * b[j + 1] - a[i + 1] * b[j];
  out[o + 3] = a[i + 3] * b[j + 3] - a[i] * b[j] - a[i + 1] * b[j + 1] - a[i + 2] * b[j + 2];
  out[o] = x;
  out[o + 1] = y;
  out[o + 2] = z;
}

const relative = new Float64Array(4);

/** Writes log(a⁻¹ b): the shortest rotation vector from a to b, in a's frame. */
export function turnBetween(
  a: Float64Array,
  i: number,
  b: Float64Array,
  j: number,
  out: Float64Array,
  o: number,
): void {
  for (let k = 0; k < 3; k++) relative[k] = -a[i + k];
  relative[3] = a[i + 3];
  multiply(relative, 0, b, j, relative, 0);
  rotationVector(relative, 0, out, o);
}

/** Writes log(q): the axis times the angle, at most π long. */
export function rotationVector(q: Float64Array, i: number, out: Float64Array, o: number): void {
  const sine = Math.sqrt(q[i] * q[i] + q[i + 1] * q[i + 1] + q[i + 2] * q[i + 2]);
  const scale = sine > 1e-12 ? (2 * Math.atan2(sine, Math.abs(q[i + 3]))) / sine : 2;
  for (let k = 0; k < 3; k++) out[o + k] = q[i + k] * (q[i + 3] < 0 ? -scale : scale);
}

/** Writes exp(scale v), the inverse of `rotationVector`. */
export function fromRotationVector(v: ArrayLike<number>, scale: number, out: Float64Array, o: number): void {
  const length = Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  const factor = length > 1e-12 ? Math.sin((scale * length) / 2) / length : scale / 2;
  for (let k = 0; k < 3; k++) out[o + k] = v[k] * factor;
  out[o + 3] = Math.cos((scale * length) / 2);
}

/** Writes the vector at `v[j]` turned by q, or by q⁻¹ when `sense` is -1, to the start of `out`. */
export function rotate(
  q: Float64Array,
  i: number,
  v: ArrayLike<number>,
  j: number,
  out: Float64Array,
  sense: 1 | -1 = 1,
): Float64Array {
  const w = q[i + 3] * sense;
  const cx = 2 * (q[i + 1] * v[j + 2] - q[i + 2] * v[j + 1]);
  const cy = 2 * (q[i + 2] * v[j] - q[i] * v[j + 2]);
  const cz = 2 * (q[i] * v[j + 1] - q[i + 1] * v[j]);
  out[0] = v[j] + w * cx + q[i + 1] * cz - q[i + 2] * cy;
  out[1] = v[j + 1] + w * cy + q[i + 2] * cx - q[i] * cz;
  out[2] = v[j + 2] + w * cz + q[i] * cy - q[i + 1] * cx;
  return out;
}

/** The component along `axis` of the vector at `v[i]`. */
export function along(axis: ArrayLike<number>, v: Float64Array, i: number): number {
  return axis[0] * v[i] + axis[1] * v[i + 1] + axis[2] * v[i + 2];
}

/** The squared length of the vector at `v[i]`. */
export function squaredLength(v: Float64Array, i: number): number {
  return v[i] * v[i] + v[i + 1] * v[i + 1] + v[i + 2] * v[i + 2];
}
