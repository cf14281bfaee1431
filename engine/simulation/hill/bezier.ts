/** A point that a curve passes through, with its slope there. */
export type Knot = readonly [x: number, y: number, slope: number];

export interface Curve {
  value(x: number): number;
  slope(x: number): number;
  /** The integral of `value` from the first knot to x. */
  energy(x: number): number;
}

/** Coefficients from the constant term up. */
type Polynomial = readonly number[];

interface Piece {
  readonly endX: number;
  readonly x: Polynomial;
  readonly y: Polynomial;
  readonly dx: Polynomial;
  readonly dy: Polynomial;
  /** ∫ y x′ du, of degree 10, with the energy of the earlier pieces as its constant term. */
  readonly energy: Polynomial;
}

/** Quintic Béziers between knots (Millard et al. 2013), continued as straight lines. `curviness` is 0 to 1. */
export function bezierCurve(knots: readonly Knot[], curviness: number): Curve {
  const pieces: Piece[] = [];
  let totalEnergy = 0;
  for (let i = 1; i < knots.length; i++) {
    pieces.push(cornerPiece(knots[i - 1], knots[i], curviness, totalEnergy));
    totalEnergy = evaluate(pieces[i - 1].energy, 1);
  }
  const first = knots[0];
  const last = knots[knots.length - 1];

  const piecewise =
    (inside: (piece: Piece, u: number) => number, outside: (end: Knot, dx: number) => number) => (x: number) => {
      if (x <= first[0]) return outside(first, x - first[0]);
      const piece = pieces.find(({ endX }) => x < endX);
      return piece ? inside(piece, parameterAt(piece, x)) : outside(last, x - last[0]);
    };

  return {
    value: piecewise(
      ({ y }, u) => evaluate(y, u),
      ([, y, slope], dx) => y + slope * dx,
    ),
    slope: piecewise(
      ({ dx, dy }, u) => evaluate(dy, u) / evaluate(dx, u),
      ([, , slope]) => slope,
    ),
    energy: piecewise(
      ({ energy }, u) => evaluate(energy, u),
      (end, dx) => (end === last ? totalEnergy : 0) + (end[1] + 0.5 * end[2] * dx) * dx,
    ),
  };
}

function cornerPiece([x0, y0, s0]: Knot, [x1, y1, s1]: Knot, curviness: number, energyBefore: number): Piece {
  // The control points lean towards the corner where the two tangents cross.
  const cornerX = (y1 - y0 + s0 * x0 - s1 * x1) / (s0 - s1);
  const lean = 0.1 + 0.8 * curviness;
  const x = quintic(x0, cornerX, x1, lean);
  const y = quintic(y0, y0 + s0 * (cornerX - x0), y1, lean);
  const dx = differentiate(x);
  const energy = [energyBefore, ...multiply(y, dx).map((c, power) => c / (power + 1))];
  return { endX: x1, x, y, dx, dy: differentiate(y), energy };
}

/** The power-basis form of the Bézier with control points start, b, b, c, c, end. */
function quintic(start: number, corner: number, end: number, lean: number): Polynomial {
  const b = start + lean * (corner - start);
  const c = end + lean * (corner - end);
  let differences = [start, b, b, c, c, end];
  return [1, 5, 10, 10, 5, 1].map((binomial) => {
    const row = differences;
    differences = row.slice(1).map((next, i) => next - row[i]);
    return binomial * row[0];
  });
}

/** x(u) rises monotonically, so bisection finds u to the last bit. Hot loops read a table instead. */
function parameterAt(piece: Piece, x: number): number {
  let u = 0.5;
  for (let step = 0.25; step > Number.EPSILON / 4; step /= 2) u += evaluate(piece.x, u) < x ? step : -step;
  return u;
}

const evaluate = (p: Polynomial, u: number): number => p.reduceRight((sum, c) => sum * u + c, 0);

const differentiate = (p: Polynomial): Polynomial => p.slice(1).map((c, i) => c * (i + 1));

function multiply(a: Polynomial, b: Polynomial): Polynomial {
  const product = new Array<number>(a.length + b.length - 1).fill(0);
  for (const [i, ai] of a.entries()) for (const [j, bj] of b.entries()) product[i + j] += ai * bj;
  return product;
}
