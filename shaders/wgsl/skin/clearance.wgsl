@compute @workgroup_size(THREADS)
fn shiftPoints(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let points = address(1);
  setQuad(points, v, quad(points, v) + vec4f(argument(2), argument(3), argument(4), 0));
}

@compute @workgroup_size(THREADS)
fn vertexNormals(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let fans = address(2);
  let positions = address(3);
  let normals = address(4);
  let normal = fanNormal(v, starts, fans, positions);
  let area = sqrt(dot(normal, normal) + 1e-30);
  setQuad(normals, v, vec4f(normal / area, area));
}

@compute @workgroup_size(THREADS)
fn findTension(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let normals = address(3);
  let restAreas = address(4);
  let out = address(5);
  let normal = quad(normals, v);
  var strain = 1 - normal.w / float(restAreas, v);
  if (strain > SLACK && dot(normal.xyz, quad(normals, memory[list + memory[starts + v]]).xyz) < 0) {
    strain = TAUT;
  }
  setQuad(out, v, vec4f(saturate((strain - SLACK) / (TAUT - SLACK)), 0, 0, 0));
}

@compute @workgroup_size(THREADS)
fn relax(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let source = address(3);
  let out = address(4);
  let shares = address(5);
  setQuad(out, v, mix(quad(source, v), ringMean(v, starts, list, source), quad(shares, v).x));
}

/** A probe that is dropped keeps its place in the list here, and is marked. */
@compute @workgroup_size(THREADS)
fn findNeeds(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let p = thread.x;
  let watched = address(1);
  let probes = address(2);
  let carriers = address(3);
  let starts = address(4);
  let list = address(5);
  let positions = address(6);
  let normals = address(7);
  let needs = address(8);
  let least = argument(9);
  let probe = contestedWord(watched, 2 * p);
  if (probe == UNWATCHED) { return; }
  let at = record(probes, probe, PROBE_STRIDE);
  let point = placeProbe(at, carriers);
  var nearest = contestedWord(watched, 2 * p + 1);
  var offset = point - contestedPoint(positions, nearest);
  loop {
    let centre = nearest;
    for (var i = contestedWord(starts, centre); i < contestedWord(starts, centre + 1); i++) {
      let trial = point - contestedPoint(positions, contestedWord(list, i));
      if (dot(trial, trial) < dot(offset, offset)) {
        nearest = contestedWord(list, i);
        offset = trial;
      }
    }
    if (nearest == centre) { break; }
  }
  let need = dot(offset, contestedPoint(normals, nearest)) + bitcast<f32>(contestedWord(at, 4 * PROBE_HOME + 1));
  atomicStore(&contested[watched + 2 * p], select(UNWATCHED, probe, need > -NEAR));
  atomicStore(&contested[watched + 2 * p + 1], nearest);
  if (need <= least || dot(offset, offset) > REACH * REACH) { return; }
  raise(needs + nearest, need);
  for (var i = contestedWord(starts, nearest); i < contestedWord(starts, nearest + 1); i++) {
    raise(needs + contestedWord(list, i), need);
  }
}

/** The CPU shares out what few vertices need. Here each gathers its own share, which comes to the same. */
@compute @workgroup_size(THREADS)
fn findLifts(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let needs = address(3);
  let normals = address(4);
  let lifts = address(5);
  var total = float(needs, v) * quad(normals, v).xyz;
  for (var i = memory[starts + v]; i < memory[starts + v + 1]; i++) {
    total += float(needs, memory[list + i]) * quad(normals, memory[list + i]).xyz;
  }
  setQuad(lifts, v, vec4f(total / ringSize(v, starts), 0));
}

@compute @workgroup_size(THREADS)
fn lift(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let lifts = address(3);
  let positions = address(4);
  setQuad(positions, v, quad(positions, v) + ringMean(v, starts, list, lifts));
}
