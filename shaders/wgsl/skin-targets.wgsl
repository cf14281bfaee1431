/** Moves a muscle's targets to this tick's pose, works out the loads that follow, and predicts the first substep. */
@compute @workgroup_size(THREADS)
fn skinTargets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!begin(SKIN_TARGETS, group.y)) {
    return;
  }
  let record = muscleRecord(group.x);
  let jumped = hasJumped();
  let belly = measureBelly(record, activationOf(group.x));
  storageBarrier();
  if (thread == 0) {
    state[inState(record, MUSCLE_SUMMARY)][ACTIVE_STATE] = belly.activeState;
  }
  for (var v = word(record, MUSCLE_FIRST_VERTEX) + thread; v < word(record, MUSCLE_END_VERTEX); v += THREADS) {
    let next = vec4f(skinVertex(v), 0);
    let last = select(state[own(TARGETS, v)], next, jumped);
    let before = select(state[own(LAST_TARGETS, v)], next, jumped);
    state[own(TARGETS, v)] = next;
    state[own(LAST_TARGETS, v)] = last;
    let acceleration = ((next - last) - (last - before)) * float(0, TICKS_PER_SECOND_SQUARED);
    let load = capLength((inputs[inputsAt + INPUT_LOAD] - acceleration).xyz, MAX_ACCELERATION);
    state[own(LOADS, v)] = vec4f(load * float(record, MUSCLE_LOAD_SCALE), 0);
    if (jumped) {
      carryOver(v);
    }
    state[own(LAST_OFFSETS, v)] = state[own(OFFSETS, v)];
    shapeBelly(v, belly);
    predict(v, 0, state[own(OFFSETS, v)], state[own(STEPS, v)], float(record, MUSCLE_MASS_SCALE));
  }
  for (var i = thread; jumped && i < word(record, MUSCLE_CAGE_SIZE); i += THREADS) {
    state[cageArray(record, CAGE_STEP) + i] = vec4f();
  }
}

fn bonesOf(v: u32) -> vec4u {
  return bytesOf(model[element(REST_FIBRES, v)].w);
}

/** Returns the vertex's target, and stores how the skin turns there. */
fn skinVertex(v: u32) -> vec3f {
  let bones = bonesOf(v);
  let weights = modelQuad(element(SKIN_WEIGHTS, v));
  let rest = modelQuad(element(RESTS, v)).xyz;
  let leading = poseOf(bones.x, 0).rotation;
  var linear = vec3f();
  var real = vec4f();
  var dual = vec4f();
  for (var i = 0; i < 4 && weights[i] > 0; i++) {
    let pose = poseOf(bones[i], 0);
    let rotation = pose.rotation;
    let shift = pose.translation;
    let weight = select(weights[i], -weights[i], dot(rotation, leading) < 0);
    linear += weights[i] * posed(pose, rest);
    real += weight * rotation;
    dual += weight * vec4f(rotation.w * shift + cross(shift, rotation.xyz), -dot(shift, rotation.xyz));
  }
  let turn = normalize(real);
  let shift = (turn.w * dual.xyz - dual.w * turn.xyz + cross(turn.xyz, dual.xyz)) / length(real);
  state[own(TURNS, v)] = turn;
  return mix(linear, rotate(turn, rest) + shift, DUAL_QUATERNION_SHARE);
}

/** After a jump the tissue keeps its shape, turned with its leading bone, and starts from standstill. */
fn carryOver(v: u32) {
  let bone = bonesOf(v).x;
  let unturned = rotate(conjugate(poseOf(bone, POSE_LAST).rotation), state[own(OFFSETS, v)].xyz);
  state[own(OFFSETS, v)] = vec4f(rotate(poseOf(bone, 0).rotation, unturned), 0);
  state[own(STEPS, v)] = vec4f();
}
