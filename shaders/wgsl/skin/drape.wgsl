@compute @workgroup_size(THREADS)
fn placeLattice(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let state = address(1);
  let blend = argument(2);
  let presence = argument(3);
  let out = address(4);
  let count = u32(argument(0));
  let skinned = mix(quad(state, 2 * count + v).xyz, quad(state, v).xyz, blend);
  let offset = mix(quad(state, 3 * count + v).xyz, quad(state, count + v).xyz, blend);
  setQuad(out, v, vec4f(skinned + presence * offset, 0));
}

@compute @workgroup_size(THREADS)
fn unposeCarriers(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let c = thread.x;
  let carriers = address(1);
  let bones = address(2);
  let lattice = address(3);
  let out = address(4);
  let at = record(carriers, c, CARRIER_STRIDE);
  let place = quad(at, CARRIER_PLACE).xyz;
  let weights = quad(at, CARRIER_WEIGHTS);
  let own = words(at, CARRIER_BONES);
  let leading = quad(record(bones, own.x, BONE_STRIDE), BONE_ROTATION);
  var linear = vec3f();
  var real = vec4f();
  var dual = vec4f();
  for (var i = 0; i < 4 && weights[i] != 0; i++) {
    let bone = record(bones, own[i], BONE_STRIDE);
    let rotation = quad(bone, BONE_ROTATION);
    let weight = select(weights[i], -weights[i], dot(rotation, leading) < 0);
    linear += weights[i] * (mapOf(bone) * vec4f(place, 1));
    real += weight * rotation;
    dual += weight * quad(bone, BONE_DUAL);
  }
  let turn = normalize(real);
  let shift = (turn.w * dual.xyz - dual.w * turn.xyz + cross(turn.xyz, dual.xyz)) / length(real);
  let skinned = mix(linear, rotate(turn, place) + shift, DUAL_QUATERNION_SHARE);
  let offset = quad(lattice, words(at, CARRIER_PLACE).w).xyz - skinned;
  setQuad(out, c, vec4f(place + rotate(conjugate(turn), offset), 0));
}

@compute @workgroup_size(THREADS)
fn drape(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let p = thread.x;
  let probes = address(1);
  let carriers = address(2);
  let starts = address(3);
  let list = address(4);
  let positions = address(5);
  let normals = address(6);
  let heights = address(7);
  let radius = argument(8);
  let droop = 0.5 / radius;
  let at = record(probes, p, PROBE_STRIDE);
  let point = placeProbe(at, carriers);
  var nearest = contestedWord(at, 4 * PROBE_HOME);
  var least = hold(point, droop, nearest, positions, normals, heights);
  loop {
    let centre = nearest;
    for (var i = contestedWord(starts, centre); i < contestedWord(starts, centre + 1); i++) {
      let trial = hold(point, droop, contestedWord(list, i), positions, normals, heights);
      nearest = select(nearest, contestedWord(list, i), trial < least);
      least = min(trial, least);
    }
    if (nearest == centre) { break; }
  }
}

@compute @workgroup_size(THREADS)
fn easeHeights(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let heights = address(1);
  let bound = address(2);
  let mostRise = argument(3);
  let mostSink = argument(4);
  let out = address(5);
  let rise = quad(heights, v).x - quad(bound, v).x;
  let share = rise / select(mostSink, mostRise, rise > 0);
  setFloat(out, 4 * v, rise / sqrt(1 + share * share));
}

@compute @workgroup_size(THREADS)
fn smoothHeights(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let heights = address(3);
  let out = address(4);
  setFloat(out, v, ringMean(v, starts, list, heights).x);
}

fn placeProbe(at: u32, carriers: u32) -> vec3f {
  var point = vec3f();
  for (var i = 0u; i < 4; i++) {
    let share = bitcast<f32>(contestedWord(at, 4 * PROBE_SHARES + i));
    point += share * contestedPoint(carriers, contestedWord(at, 4 * PROBE_CORNERS + i));
  }
  return point;
}

fn hold(point: vec3f, droop: f32, v: u32, positions: u32, normals: u32, heights: u32) -> f32 {
  let offset = point - contestedPoint(positions, v);
  let height = dot(offset, contestedPoint(normals, v));
  let squared = dot(offset, offset);
  if (squared < REACH * REACH) {
    raise(heights + 4 * v, height - droop * (squared - height * height));
  }
  return squared;
}
