var<workgroup> partialSums: array<vec4f, MAX_THREADS>;
var<workgroup> pivotRow: array<vec4f, MAX_CAGE_SIZE / 4>;
var<workgroup> pivotColumn: array<f32, MAX_CAGE_SIZE>;

/** What a muscle's V-cycles need once a tick: its summary, and the inverse of its cage matrix. */
@compute @workgroup_size(THREADS)
fn prepareCycle(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!begin(PREPARE_CYCLE, group.y)) {
    return;
  }
  let record = muscleRecord(group.x);
  summarise(record, thread);
  assembleCage(record, activeStateOf(record), thread);
  invert(inState(record, MUSCLE_CAGE_MATRIX), word(record, MUSCLE_CAGE_SIZE), thread);
}

fn summarise(record: u32, thread: u32) {
  // Contractile volume, its stretch, filled volume, its growth.
  var sums = vec4f(1e-30, 0, 1e-30, 0);
  for (var t = thread; t < 4 * word(record, MUSCLE_BLOCK_COUNT); t += THREADS) {
    let tet = tetOf(word(record, MUSCLE_BLOCKS), t);
    let vertices = tetVertices(tet);
    let F = deformation(corners(predictionsOf(0), vertices) + corners(inState(0, MOVES), vertices), inverseRest(tet));
    let contractile = tetFloat(tet, TET_MUSCLE);
    let filled = tetFloat(tet, TET_FILLED);
    sums += vec4f(contractile, contractile * length(F[0]), filled, filled * (determinant(F) - 1));
  }
  partialSums[thread] = sums;
  workgroupBarrier();
  if (thread == 0) {
    for (var other = 1u; other < THREADS; other++) {
      sums += partialSums[other];
    }
    let summary = &state[inState(record, MUSCLE_SUMMARY)];
    summary[MEAN_LENGTH] = float(record, MUSCLE_REST_LENGTH) * sums.y / sums.x;
    summary[SWELL] = clamp(summary[SWELL] - float(0, VOLUME_FEEDBACK) * sums.w / sums.z, -MAX_SWELL, MAX_SWELL);
  }
}

fn assembleCage(record: u32, activation: f32, thread: u32) {
  let size = word(record, MUSCLE_CAGE_SIZE);
  let width = size >> 2;
  let matrix = inState(record, MUSCLE_CAGE_MATRIX);
  let contacts = word(record, MUSCLE_CONTACT_STIFFNESS);
  for (var row = thread; row < size; row += THREADS) {
    for (var i = 0u; i < width; i++) {
      var entries = vec4f();
      for (var lane = 0u; lane < 4; lane++) {
        entries[lane] = cageEntry(record, activation, row, 4 * i + lane);
      }
      state[matrix + row * width + i] = entries;
    }
    var added = 0.0;
    for (var e = word(contacts, row * SPARSE_ROW); e < word(contacts, row * SPARSE_ROW + 1); e += SPARSE_ENTRY) {
      added += float(0, e + 1) * state[own(ANCHOR_NORMALS, word(0, e))].w;
    }
    state[matrix + row * width + (row >> 2)][row & 3] += added;
  }
  storageBarrier();
}

fn cageEntry(record: u32, activation: f32, row: u32, column: u32) -> f32 {
  let band = word(record, MUSCLE_BAND);
  let first = min(row, column);
  let entry = word(band, first) + max(row, column) - first;
  if (entry >= word(band, first + 1)) {
    return 0;
  }
  return float(word(record, MUSCLE_RELAXED_MATRIX), entry) + activation * float(word(record, MUSCLE_ACTIVE_MATRIX), entry);
}

/** Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting. */
fn invert(matrix: u32, size: u32, thread: u32) {
  let width = size >> 2;
  for (var k = 0u; k < size; k++) {
    for (var i = thread; i < size; i += THREADS) {
      pivotColumn[i] = state[matrix + i * width + (k >> 2)][k & 3];
      if (i < width) {
        pivotRow[i] = state[matrix + k * width + i];
      }
    }
    storageBarrier();
    workgroupBarrier();
    let pivot = 1 / pivotColumn[k];
    for (var at = thread; at < size * width; at += THREADS) {
      let row = at / width;
      let inColumnK = 4 * (at % width) + vec4u(0, 1, 2, 3) == vec4u(k);
      let scaled = pivot * select(pivotRow[at % width], vec4f(1), inColumnK);
      let reduced = select(state[matrix + at], vec4f(), inColumnK) - pivotColumn[row] * scaled;
      state[matrix + at] = select(reduced, scaled, row == k);
    }
    storageBarrier();
    workgroupBarrier();
  }
}
