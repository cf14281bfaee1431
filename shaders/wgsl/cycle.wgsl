/** What the jobs of a team need to know of one of its muscles. */
struct Member {
  record: u32,
  blocks: u32,
  firstRow: u32,
  restLength: f32,
  activation: f32,
  meanLength: f32,
  swell: f32,
  massScale: f32,
  detailRetention: f32,
}

/** A vec3f would take the room of four floats, and a workgroup has only 16 kB. */
alias Triple = array<f32, 3>;

var<workgroup> members: array<Member, MAX_MEMBERS>;
/** A row each of the team's cages. Before they are solved, the first holds the pieces of PᵀM Δ, and the second their sums. */
var<workgroup> shifts: array<Triple, MAX_CAGE_SIZE>;
var<workgroup> boosts: array<Triple, MAX_CAGE_SIZE>;

/**
 * One substep of a team of muscles: a V-cycle.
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
  let team = group.x * TEAM_STRIDE;
  if (2 * thread < jobs[team + TEAM_SWEEP] - jobs[team + TEAM_MEMBERS]) {
    members[thread] = memberOf(jobs[team + TEAM_MEMBERS] + 2 * thread);
  }
  workgroupBarrier();
  // The jobs of one step share no vertex.
  for (var step = jobs[team + TEAM_SWEEP]; step < jobs[team + TEAM_PIECES]; step += THREADS) {
    let job = jobs[step + thread];
    if (job % JOB_KINDS == TET_JOB) {
      let member = memberFor(job);
      solveTet(tetOf(member.blocks, elementOf(job)), member);
    } else if (job % JOB_KINDS == ANCHOR_JOB) {
      solveAnchor(elementOf(job));
    }
    storageBarrier();
  }
  for (var at = jobs[team + TEAM_PIECES] + 2 * thread; at < jobs[team + TEAM_ROWS]; at += 2 * THREADS) {
    restrictPiece(jobs[at], jobs[at + 1]);
  }
  workgroupBarrier();
  let firstRow = jobs[team + TEAM_ROWS] + 2 * thread;
  let endRow = jobs[team + TEAM_VERTICES];
  for (var at = firstRow; at < endRow; at += 2 * THREADS) {
    sumPieces(jobs[at], jobs[at + 1]);
  }
  workgroupBarrier();
  for (var at = firstRow; at < endRow; at += 2 * THREADS) {
    solveCage(memberFor(jobs[at]), elementOf(jobs[at]));
  }
  workgroupBarrier();
  for (var at = firstRow; at < endRow; at += 2 * THREADS) {
    let member = memberFor(jobs[at]);
    let row = elementOf(jobs[at]);
    boosts[member.firstRow + row] = toTriple(state[cageArray(member.record, CAGE_BOOST) + row].xyz);
  }
  storageBarrier();
  workgroupBarrier();
  for (var at = jobs[team + TEAM_VERTICES] + thread; at < jobs[team + TEAM_END]; at += THREADS) {
    let job = jobs[at];
    prolong(memberFor(job), elementOf(job));
  }
}

fn memberOf(at: u32) -> Member {
  let record = muscleRecord(jobs[at]);
  let summary = state[inState(record, MUSCLE_SUMMARY)];
  return Member(
    record,
    word(record, MUSCLE_BLOCKS),
    jobs[at + 1],
    float(record, MUSCLE_REST_LENGTH),
    summary[ACTIVE_STATE],
    summary[MEAN_LENGTH],
    summary[SWELL],
    float(record, MUSCLE_MASS_SCALE),
    float(record, MUSCLE_DETAIL_RETENTION),
  );
}

fn memberFor(job: u32) -> Member {
  return members[job / JOB_KINDS % MAX_MEMBERS];
}

fn elementOf(job: u32) -> u32 {
  return job / (JOB_KINDS * MAX_MEMBERS);
}

fn toTriple(a: vec3f) -> Triple {
  return Triple(a.x, a.y, a.z);
}

fn toVector(a: Triple) -> vec3f {
  return vec3f(a[0], a[1], a[2]);
}

/** Part of a row of PᵀM Δ. Some rows are many times longer than others, so they are cut up. */
fn restrictPiece(first: u32, piece: u32) {
  var impulse = vec4f();
  for (var e = first; e < first + piece / MAX_CAGE_SIZE * SPARSE_ENTRY; e += SPARSE_ENTRY) {
    impulse += float(0, e + 1) * state[own(MOVES, word(0, e))];
  }
  shifts[piece % MAX_CAGE_SIZE] = toTriple(impulse.xyz);
}

fn sumPieces(job: u32, pieces: u32) {
  var impulse = vec3f();
  for (var i = 0u; i < pieces / MAX_CAGE_SIZE; i++) {
    impulse += toVector(shifts[pieces % MAX_CAGE_SIZE + i]);
  }
  boosts[memberFor(job).firstRow + elementOf(job)] = toTriple(impulse);
}

/** Finds e and q. Detail that the cage cannot follow is heavy, so it is damped harder, lest it ring slowly. */
fn solveCage(member: Member, row: u32) {
  let record = member.record;
  let width = word(record, MUSCLE_CAGE_SIZE) >> 2;
  let inverseMass = word(record, MUSCLE_INVERSE_MASS) + row * width;
  let inverse = inState(record, MUSCLE_CAGE_MATRIX) + row * width;
  var restricted = vec3f();
  var response = vec3f();
  for (var j = 0u; j < width; j++) {
    let i = member.firstRow + 4 * j;
    let impulses = mat4x3f(toVector(boosts[i]), toVector(boosts[i + 1]), toVector(boosts[i + 2]), toVector(boosts[i + 3]));
    restricted += impulses * modelQuad(inverseMass + j);
    response += impulses * state[inverse + j];
  }
  let limit = float(0, MAX_STEP);
  let retention = float(0, CAGE_RETENTION);
  let kick = capLength(member.massScale * response, limit);
  let step = capLength(retention * state[cageArray(record, CAGE_STEP) + row].xyz + kick, limit);
  let boost = member.detailRetention * (kick - restricted) + (retention - member.detailRetention) * step;
  state[cageArray(record, CAGE_STEP) + row] = vec4f(step, 0);
  // Other lanes are still reading `boosts`.
  state[cageArray(record, CAGE_BOOST) + row] = vec4f(boost, 0);
  shifts[member.firstRow + row] = toTriple(float(0, KICK_SHARE) * kick - restricted);
}

/** Adds what the cage gives a vertex, and predicts its next substep. */
fn prolong(member: Member, v: u32) {
  var travel = (state[own(STEPS, v)] + state[own(MOVES, v)]).xyz;
  var step = member.detailRetention * travel;
  // With the V-cycle off, all weights are 0.
  let weights = modelQuad(element(CAGE_WEIGHTS, v));
  let pairs = vec2u(word(element(BELLY_PULLS, v), CAGE_CORNERS), word(element(BELLY_PULLS, v), CAGE_CORNERS + 1));
  let rows = member.firstRow + ((pairs.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(0xffff));
  for (var corner = 0; corner < 4; corner++) {
    travel += weights[corner] * toVector(shifts[rows[corner]]);
    step += weights[corner] * toVector(boosts[rows[corner]]);
  }
  let offset = state[own(OFFSETS, v)] + vec4f(travel, 0);
  let capped = vec4f(capLength(step, float(0, MAX_STEP)), 0);
  state[own(OFFSETS, v)] = offset;
  state[own(STEPS, v)] = capped;
  if (substep + 1 < word(0, SUBSTEPS)) {
    predict(v, substep + 1, offset, capped, member.massScale);
  }
}
