// The constraints of one tet. Together they give a stress impulse Π, which moves vertex i by wᵢ Π bᵢ and so F by Π S.

/** One lane of a block. */
struct Tet {
  block: u32,
  lane: u32,
}

fn tetOf(blocks: u32, index: u32) -> Tet {
  return Tet(blocks + (index >> 2) * BLOCK_STRIDE, index & 3);
}

fn tetWord(tet: Tet, field: u32) -> u32 {
  return model[tet.block + field][tet.lane];
}

fn tetFloat(tet: Tet, field: u32) -> f32 {
  return bitcast<f32>(tetWord(tet, field));
}

fn tetVector(tet: Tet, field: u32) -> vec3f {
  return vec3f(tetFloat(tet, field), tetFloat(tet, field + 1), tetFloat(tet, field + 2));
}

fn tetVertices(tet: Tet) -> vec4u {
  let first = vec2u(tetWord(tet, TET_VERTICES), tetWord(tet, TET_VERTICES + 1));
  return vec4u(first, tetWord(tet, TET_VERTICES + 2), tetWord(tet, TET_VERTICES + 3));
}

fn inverseRest(tet: Tet) -> mat3x3f {
  let at = u32(TET_INVERSE_REST);
  return mat3x3f(tetVector(tet, at), tetVector(tet, at + 3), tetVector(tet, at + 6));
}

/** F = Ds Dm⁻¹. */
fn deformation(x: mat4x4f, inverseDm: mat3x3f) -> mat3x3f {
  return mat3x3f((x[1] - x[0]).xyz, (x[2] - x[0]).xyz, (x[3] - x[0]).xyz) * inverseDm;
}

/**
 * What divides a spring's impulse, from its stiffness times its mobility: 1 + θ k w.
 * XPBD has θ = 1. But in one sweep a constraint meets, on average, half of its neighbours' answer to its own pull, so
 * θ = 1 leaves every material softer by w / 2, and θ = ½ cancels that. Past k w = 2, θ grows so as not to overshoot.
 */
fn yielding(kw: f32) -> f32 {
  return max(1 + 0.5 * kw, kw);
}

/** Shape, volume and fibre act at once, from the same F. */
fn solveTet(tet: Tet, member: Member) {
  let vertices = tetVertices(tet);
  let predicted = corners(predictionsOf(substep), vertices);
  var moves = corners(inState(0, MOVES), vertices);
  let inverseDm = inverseRest(tet);
  let F = deformation(predicted + moves, inverseDm);
  let cofF = cofactor(F);
  let C = transpose(F) * F;
  let shears = vec3f(C[0].y, C[0].z, C[1].z);
  // |F|², |cof F|² and det F.
  let I = vec3f(
    C[0].x + C[1].y + C[2].z,
    max(C[0].x * C[1].y + (C[0].x + C[1].y) * C[2].z - dot(shears, shears), 0),
    dot(F[0], cofF[0]),
  );

  let mobility = tetFloat(tet, TET_MOBILITY);
  let shear = tetFloat(tet, TET_SHEAR);
  let fibre = solveFibre(tet, max(sqrt(C[0].x), 1e-6), member);
  let volume = solveVolume(I, mobility, tetFloat(tet, TET_BULK), member.swell);
  let share = MAX_JOINT_GAIN / max(fibre.gain + volume.gain + 2 * shear * mobility, MAX_JOINT_GAIN);

  // Half Stable Neo-Hookean, μ (F − cof F), and half ARAP, 2μ (F − R). R is the gradient of t, so it needs no SVD.
  let t = stretchSum(I);
  let R = (1 / quarticSlope(t, I)) * ((I.x + t * t) * F - 2 * (F * C) + (2 * t) * cofF);
  let fade = min(0.5, COFACTOR_RANGE / 2.0 / max(t, 1));
  var impulse = shear * (R - 1.5 * F) + (shear * fade + volume.impulse) * cofF;
  impulse[0] -= fibre.impulse * F[0];

  let pushes = (share * impulse) * transpose(inverseDm);
  moves[0] -= predicted[0].w * vec4f(pushes[0] + pushes[1] + pushes[2], 0);
  for (var corner = 1; corner < 4; corner++) {
    moves[corner] += predicted[corner].w * vec4f(pushes[corner - 1], 0);
  }
  setMoves(vertices, moves);
}

/**
 * The sum of F's singular values, the least being negative if the tet is inverted, so that it turns right side out.
 * It is the largest root of (t² − |F|²)² / 4 = |cof F|² + 2 t det F, and Newton's steps come down to it from a bound.
 */
fn stretchSum(I: vec3f) -> f32 {
  var t = sqrt(I.x + sqrt(12 * I.y));
  for (var step = 0; step < ROTATION_STEPS; step++) {
    let excess = t * t - I.x;
    t -= (0.25 * excess * excess - (I.y + 2 * I.z * t)) / quarticSlope(t, I);
  }
  return t;
}

fn quarticSlope(t: f32, I: vec3f) -> f32 {
  return max(t * (t * t - I.x) - 2 * I.z, 1e-12 + ROTATION_FADE * I.x * I.x);
}

/** How much of its gradient a constraint adds to Π, and the share of its error that this takes back. */
struct Response {
  impulse: f32,
  gain: f32,
}

/**
 * The Hill law, and a tendon that resists only stretch.
 * Cohesion draws each active fibre to the muscle's mean length. It sums to nothing over the muscle, so the Hill force
 * stands, but it outweighs the descending limb's negative slope, which would tear the belly apart at its weakest.
 */
fn solveFibre(tet: Tet, stretch: f32, member: Member) -> Response {
  let l = stretch * member.restLength;
  let hill = readHillTable(l);
  let cohesion = float(0, FIBRE_COHESION);
  let muscle = tetFloat(tet, TET_MUSCLE) * member.restLength;
  let tendon = select(0, tetFloat(tet, TET_TENDON), stretch > 1);
  let contraction = member.activation * max(hill.x + cohesion * (l - member.meanLength), 0);
  let pull = (tendon * (stretch - 1) + muscle * (hill.z + contraction)) / stretch;
  let mobility = tetFloat(tet, TET_FIBRE_MOBILITY);
  let kw = mobility * (tendon + muscle * member.restLength * (hill.w + member.activation * (hill.y + cohesion)));
  let share = 1 / max(yielding(kw), pull * mobility);
  return Response(pull * share, kw * share);
}

/** fL, its slope, fP and its slope. */
fn readHillTable(l: f32) -> vec4f {
  let rowsPerUnit = float(0, HILL_ROWS_PER_UNIT);
  let row = min(u32(l * rowsPerUnit), word(0, HILL_LAST_ROW));
  let hill = modelQuad(element(HILL_TABLE, row));
  return hill + (l - f32(row) / rowsPerUnit) * vec4f(hill.y, 0, hill.w, 0);
}

/** C = det F − 1: the volume constraint, which is also the hydrostatic half of Stable Neo-Hookean. */
fn solveVolume(I: vec3f, mobility: f32, bulk: f32, swell: f32) -> Response {
  let pressure = bulk * (1 + swell - I.z);
  let kw = bulk * mobility * I.y / 3;
  let overreach = abs(pressure) * mobility * sqrt(I.y / 9) / MAX_STRAIN_STEP;
  let share = 1 / max(yielding(kw), overreach);
  return Response(pressure * share, kw * share);
}
