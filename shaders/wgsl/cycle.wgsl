/**
 * One substep of one muscle: a V-cycle.
 *
 * The fine sweep runs at s times the real mass, where one pass of XPBD is accurate, so its move Δ measures
 * the net force: h² f = s M Δ. The cage then takes an implicit step under that force at the real mass,
 * (PᵀMP + h² K) e = h² Pᵀf, and e replaces the part of Δ that the cage can represent, q = (PᵀMP)⁻¹ PᵀM Δ.
 * Where forces balance, Δ = 0 and the cage does nothing, so it cannot change the material.
 */
@compute @workgroup_size(THREADS)
fn cycle(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!begin(CYCLE, group.y)) {
    return;
  }
  let record = muscleRecord(group.x);
  sweep(record, activeStateOf(record), thread);
  for (var row = thread; row < word(record, MUSCLE_CAGE_SIZE); row += THREADS) {
    restrictMoves(record, row);
  }
  storageBarrier();
  for (var row = thread; row < word(record, MUSCLE_CAGE_SIZE); row += THREADS) {
    solveCage(record, row);
  }
  storageBarrier();
  for (var v = word(record, MUSCLE_FIRST_VERTEX) + thread; v < word(record, MUSCLE_END_VERTEX); v += THREADS) {
    prolong(record, v);
    if (substep + 1 < word(0, SUBSTEPS)) {
      predict(v, substep + 1);
    }
  }
}

/** Tets of one colour share no vertex, so each, with its anchors, can have a thread. */
fn sweep(record: u32, activation: f32, thread: u32) {
  let colours = word(record, MUSCLE_COLOURS);
  let summary = state[inState(record, MUSCLE_SUMMARY)];
  for (var colour = 0u; colour < word(record, MUSCLE_COLOUR_COUNT); colour++) {
    for (var t = 4 * word(colours, colour) + thread; t < 4 * word(colours, colour + 1); t += THREADS) {
      let tet = tetOf(record, t);
      solveTet(tet, activation, float(record, MUSCLE_REST_LENGTH), summary);
      var end = word(record, MUSCLE_END_ANCHOR);
      if (t + 1 < 4 * word(record, MUSCLE_BLOCK_COUNT)) {
        end = tetWord(tetOf(record, t + 1), TET_FIRST_ANCHOR);
      }
      for (var a = tetWord(tet, TET_FIRST_ANCHOR); a < end; a++) {
        solveAnchor(a);
      }
    }
    storageBarrier();
  }
}

/** PᵀM Δ. */
fn restrictMoves(record: u32, row: u32) {
  let rows = word(record, MUSCLE_RESTRICTION);
  var impulse = vec4f();
  for (var e = word(rows, row * SPARSE_ROW); e < word(rows, row * SPARSE_ROW + 1); e += SPARSE_ENTRY) {
    impulse += float(0, e + 1) * state[own(MOVES, word(0, e))];
  }
  state[cageArray(record, CAGE_IMPULSE) + row] = impulse;
}

/** e − q, and the cage's own velocity. */
fn solveCage(record: u32, row: u32) {
  let width = word(record, MUSCLE_CAGE_SIZE) >> 2;
  var restricted = vec4f();
  var response = vec4f();
  for (var j = 0u; j < width; j++) {
    let impulses = corners(cageArray(record, CAGE_IMPULSE), 4 * j + vec4u(0, 1, 2, 3));
    restricted += impulses * modelQuad(word(record, MUSCLE_INVERSE_MASS) + row * width + j);
    response += impulses * state[inState(record, MUSCLE_CAGE_INVERSE) + row * width + j];
  }
  let limit = float(0, MAX_STEP);
  let kick = capLength(float(record, MUSCLE_MASS_SCALE) * response.xyz, limit);
  state[cageArray(record, CAGE_CORRECTION) + row] = vec4f(kick - restricted.xyz, 0);
  let step = &state[cageArray(record, CAGE_STEP) + row];
  *step = vec4f(capLength(float(0, CAGE_RETENTION) * step.xyz + kick, limit), 0);
}

/** Adds P (e − q). Detail that the cage cannot follow is heavy, so it is damped harder, lest it ring slowly. */
fn prolong(record: u32, v: u32) {
  var travel = state[own(STEPS, v)] + state[own(MOVES, v)];
  var cageStep = vec4f();
  if (word(record, MUSCLE_CAGE_SIZE) > 0) {
    let pairs = model[element(BELLY_PULLS, v)].zzww;
    let cage = (pairs >> vec4u(0, 16, 0, 16)) & vec4u(0xffff);
    let weights = modelQuad(element(CAGE_WEIGHTS, v));
    travel += corners(cageArray(record, CAGE_CORRECTION), cage) * weights;
    cageStep = corners(cageArray(record, CAGE_STEP), cage) * weights;
  }
  state[own(OFFSETS, v)] += travel;
  let step = float(record, MUSCLE_DETAIL_RETENTION) * (travel - cageStep) + float(0, CAGE_RETENTION) * cageStep;
  state[own(STEPS, v)] = vec4f(capLength(step.xyz, float(0, MAX_STEP)), 0);
}
