/** Gives each of a muscle's anchors its goal for this tick. For a contact, that is a plane on the nearest bone. */
@compute @workgroup_size(THREADS)
fn findContacts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!begin(FIND_CONTACTS, group.y)) {
    return;
  }
  let record = muscleRecord(group.x);
  for (var a = word(record, MUSCLE_FIRST_ANCHOR) + thread; a < word(record, MUSCLE_END_ANCHOR); a += THREADS) {
    let anchor = anchorRecord(a);
    let normal = state[own(ANCHOR_NORMALS, a)];
    if (normal.w == 0 && normal.x >= 1 && !hasJumped()) {
      state[own(ANCHOR_NORMALS, a)].x = normal.x - 1;
    } else if (model[anchor + ANCHOR_INFO].x != CONTACT) {
      placeSpring(anchor, a);
    } else if (hasJumped() || (a + u32(inputs[inputsAt][INPUT_AGE])) % word(0, CONTACT_PERIOD) == 0) {
      searchContact(record, anchor, a);
    } else {
      carryContact(a);
    }
  }
}

fn placeSpring(anchor: u32, a: u32) {
  let info = model[anchor + ANCHOR_INFO];
  var pose: Pose;
  var normal = vec3f();
  if (info.x == PIN) {
    pose = poseOf(info.y, 0);
  } else {
    pose.rotation = state[own(TURNS, info.y)];
    normal = rotate(pose.rotation, modelQuad(info.z + LINK_REST_NORMAL).xyz);
  }
  let goal = vec4f(posed(pose, modelQuad(anchor + ANCHOR_REST).xyz), 0);
  state[anchorState(a) + ANCHOR_LAST_GOAL] = select(state[anchorState(a) + ANCHOR_GOAL], goal, hasJumped());
  state[anchorState(a) + ANCHOR_GOAL] = goal;
  state[own(ANCHOR_NORMALS, a)] = vec4f(normal, 1);
}

/** Between searches, a contact's plane rides on its bone. */
fn carryContact(a: u32) {
  let normal = state[own(ANCHOR_NORMALS, a)];
  if (normal.w == 0) {
    return;
  }
  let goal = state[anchorState(a) + ANCHOR_GOAL];
  let last = poseOf(u32(goal.w), POSE_LAST);
  setPlane(a, u32(goal.w), unposed(last, goal.xyz), rotate(conjugate(last.rotation), normal.xyz), normal.w);
}

/** From a point and a normal in the bone's rest pose. */
fn setPlane(a: u32, bone: u32, point: vec3f, normal: vec3f, nearness: f32) {
  let pose = poseOf(bone, 0);
  state[own(ANCHOR_NORMALS, a)] = vec4f(rotate(pose.rotation, normal), nearness);
  state[anchorState(a) + ANCHOR_GOAL] = vec4f(posed(pose, point), f32(bone));
  state[anchorState(a) + ANCHOR_LAST_GOAL] = vec4f(posed(poseOf(bone, select(POSE_LAST, 0u, hasJumped())), point), 0);
}

/**
 * Of one tet's probes, the deepest stands for all. A probe may stay as deep in a bone as it lay at rest.
 * If none is near, the contact sleeps for as long as that must take to change.
 */
fn searchContact(record: u32, anchor: u32, a: u32) {
  let vertices = model[anchor + ANCHOR_VERTICES];
  let info = model[anchor + ANCHOR_INFO];
  let rests = word(0, RESTS) + vertices;
  let atRest = mat4x4f(modelQuad(rests.x), modelQuad(rests.y), modelQuad(rests.z), modelQuad(rests.w));
  // Where the tet will be at the end of the tick if it keeps its offset from its target.
  let expected = corners(inState(0, TARGETS), vertices) + corners(inState(0, OFFSETS), vertices);
  let middleWeights = modelQuad(anchor + ANCHOR_WEIGHTS);
  let middle = (expected * middleWeights).xyz;
  let moved = ((corners(inState(0, TARGETS), vertices) - corners(inState(0, LAST_TARGETS), vertices)) * middleWeights).xyz;
  let radius = modelQuad(anchor + ANCHOR_REST).w * PROBE_SPREAD;
  var toBeat = f32(CONTACT_MARGIN - PROBE_TIE);
  var touches = false;
  // Just after a jump no speed is known.
  var sleep = select(f32(MAX_SLEEP_TICKS), 0, hasJumped());
  for (var o = 0u; o < word(record, MUSCLE_OBSTACLE_COUNT); o++) {
    let bone = word(word(record, MUSCLE_OBSTACLES), o);
    let pose = poseOf(bone, 0);
    let speed = distance(unposed(pose, middle), unposed(poseOf(bone, POSE_LAST), middle - moved));
    let closing = LEAST_CLOSING_SPEED + SPEED_ALLOWANCE * speed;
    let room = clearance(bone, unposed(pose, middle)) - radius - CONTACT_MARGIN;
    if (room > 0) {
      sleep = min(sleep, room / closing);
      continue;
    }
    for (var p = 0u; p < info.y; p++) {
      let weights = modelQuad(info.z + p);
      let point = unposed(pose, (expected * weights).xyz);
      let bound = clearance(bone, point);
      sleep = min(sleep, (bound - CONTACT_MARGIN) / closing);
      if (bound > toBeat) {
        continue;
      }
      let sample = sampleField(bone, point);
      if (sample.w >= toBeat || all(sample.xyz == vec3f())) {
        continue;
      }
      let gap = sample.w - min(sampleField(bone, (atRest * weights).xyz).w, 0);
      if (gap >= toBeat) {
        continue;
      }
      toBeat = gap - PROBE_TIE;
      touches = true;
      let normal = normalize(sample.xyz);
      state[anchorState(a) + ANCHOR_POINT] = weights;
      let closeness = TOUCHING_GAP / max(gap, TOUCHING_GAP);
      setPlane(a, bone, point - max(gap, -MAX_CONTACT_PUSH) * normal, normal, closeness * closeness);
    }
  }
  if (!touches) {
    state[own(ANCHOR_NORMALS, a)] = vec4f(sleep, 0, 0, 0);
  }
}
