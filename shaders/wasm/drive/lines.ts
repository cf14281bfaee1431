import { addReal, index, real, setReal } from './arrays';

// In engine/simulation, lines/routes.ts lays out the spans and the pattern of L, and skeleton/placement.ts the bones and axes.

/** Adds up path lengths and moment arms, two segments at a time. Each pulls its start p along the unit vector u. */
export function measureSpans(
  spans: usize,
  spansEnd: usize,
  points: usize,
  matrices: usize,
  axes: usize,
  lengths: usize,
  momentArms: usize,
): void {
  while (spans < spansEnd) {
    const a = matrices + 96 * index(spans, 0);
    const b = matrices + 96 * index(spans, 1);
    const fromCount = index(spans, 2);
    const dofCount = index(spans, 3);
    const pairCount = index(spans, 4);
    const dofs = spans + 20;
    spans = dofs + 4 * dofCount;
    for (let pair: usize = 0; pair < pairCount; pair++, points += 96) {
      const px = place(a, points);
      const py = place(a + 32, points);
      const pz = place(a + 64, points);
      const dx = f64x2.sub(place(b, points + 48), px);
      const dy = f64x2.sub(place(b + 32, points + 48), py);
      const dz = f64x2.sub(place(b + 64, points + 48), pz);
      const length = f64x2.sqrt(f64x2.add(f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dy, dy)), f64x2.mul(dz, dz)));
      const inverse = f64x2.div(f64x2.splat(1), f64x2.pmax(length, f64x2.splat(1e-30)));
      const ux = f64x2.mul(dx, inverse);
      const uy = f64x2.mul(dy, inverse);
      const uz = f64x2.mul(dz, inverse);
      const mx = f64x2.sub(f64x2.mul(py, uz), f64x2.mul(pz, uy));
      const my = f64x2.sub(f64x2.mul(pz, ux), f64x2.mul(px, uz));
      const mz = f64x2.sub(f64x2.mul(px, uy), f64x2.mul(py, ux));
      scatter(lengths, spans, length);
      spans += 8;
      for (let k: usize = 0; k < dofCount; k++, spans += 8) {
        const axis = axes + 48 * index(dofs, k);
        const arm = f64x2.add(dot(axis, mx, my, mz), dot(axis + 24, ux, uy, uz));
        scatter(momentArms, spans, k < fromCount ? arm : f64x2.neg(arm));
      }
    }
  }
}

/** `activeForces` holds each line's strength on entry. Adds to `passiveTorques`. */
export function applyHillLaw(
  lineCount: usize,
  firstEntry: usize,
  entryDof: usize,
  architecture: usize,
  table: usize,
  rows: i32,
  rowsPerUnit: f64,
  lengths: usize,
  momentArms: usize,
  activeForces: usize,
  passiveForces: usize,
  activeTorques: usize,
  passiveTorques: usize,
): void {
  for (let line: usize = 0, e: usize = 0; line < lineCount; line++) {
    const peakForce = real(architecture, 4 * line);
    const l = (real(lengths, line) - real(architecture, 4 * line + 2)) / real(architecture, 4 * line + 1);
    const active = real(activeForces, line) * peakForce * readCurve(table, rows, rowsPerUnit, l);
    const passive = peakForce * readCurve(table + 16, rows, rowsPerUnit, l - (real(architecture, 4 * line + 3) - 1));
    setReal(activeForces, line, active);
    setReal(passiveForces, line, passive);
    for (const end = index(firstEntry, line + 1); e < end; e++) {
      setReal(activeTorques, e, real(momentArms, e) * active);
      addReal(passiveTorques, index(entryDof, e), real(momentArms, e) * passive);
    }
  }
}

/** out += L a. */
export function addColumns(lineCount: usize, firstEntry: usize, entryDof: usize, L: usize, a: usize, out: usize): void {
  for (let line: usize = 0, e: usize = 0; line < lineCount; line++) {
    const activation = real(a, line);
    for (const end = index(firstEntry, line + 1); e < end; e++)
      addReal(out, index(entryDof, e), real(L, e) * activation);
  }
}

/** See lines/relax.ts. `stepSizes` holds each line's divisor on entry, and `weightedL` is scratch. */
export function relax(
  lineCount: usize,
  firstEntry: usize,
  entryDof: usize,
  L: usize,
  a: usize,
  residual: usize,
  weights: usize,
  least: usize,
  stepSizes: usize,
  weightedL: usize,
  efforts: usize,
  damping: f64,
  sweeps: i32,
): void {
  for (let line: usize = 0, e: usize = 0; line < lineCount; line++) {
    let curvature = real(efforts, line) + damping;
    for (const end = index(firstEntry, line + 1); e < end; e++) {
      setReal(weightedL, e, real(weights, index(entryDof, e)) * real(L, e));
      curvature += real(weightedL, e) * real(L, e);
    }
    setReal(stepSizes, line, 1 / (real(stepSizes, line) * curvature));
  }
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let line: usize = 0; line < lineCount; line++) {
      const start = index(firstEntry, line);
      const end = index(firstEntry, line + 1);
      const activation = real(a, line);
      let slope = real(efforts, line) * activation;
      for (let e = start; e < end; e++) slope += real(weightedL, e) * real(residual, index(entryDof, e));
      const free = f64x2.splat(activation - slope * real(stepSizes, line));
      const best = f64x2.extract_lane(f64x2.pmin(f64x2.pmax(free, f64x2.splat(real(least, line))), f64x2.splat(1)), 0);
      // Many lines rest on a bound.
      if (best === activation) continue;
      setReal(a, line, best);
      for (let e = start; e < end; e++) addReal(residual, index(entryDof, e), real(L, e) * (best - activation));
    }
  }
}

// @inline
function readCurve(column: usize, rows: i32, rowsPerUnit: f64, l: f64): f64 {
  const row = min(max(i32(l * rowsPerUnit), 0), rows - 1);
  const at = column + 32 * usize(row);
  return real(at, 0) + (l - f64(row) / rowsPerUnit) * real(at, 1);
}

// @inline
function dot(row: usize, x: v128, y: v128, z: v128): v128 {
  const xy = f64x2.add(f64x2.mul(v128.load64_splat(row), x), f64x2.mul(v128.load64_splat(row, 8), y));
  return f64x2.add(xy, f64x2.mul(v128.load64_splat(row, 16), z));
}

// @inline
function place(row: usize, points: usize): v128 {
  return f64x2.add(
    dot(row, v128.load(points), v128.load(points, 16), v128.load(points, 32)),
    v128.load64_splat(row, 24),
  );
}

// @inline
function scatter(array: usize, indices: usize, values: v128): void {
  addReal(array, index(indices, 0), f64x2.extract_lane(values, 0));
  addReal(array, index(indices, 1), f64x2.extract_lane(values, 1));
}
