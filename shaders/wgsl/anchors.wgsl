fn solveAnchor(anchor: u32) {
  let normal = state[own(ANCHOR_NORMALS, anchor)];
  if (normal.w == 0) {
    return;
  }
  let live = anchorState(anchor);
  let record = anchorRecord(anchor);
  let vertices = model[record + ANCHOR_VERTICES];
  let info = model[record + ANCHOR_INFO];
  var weights: vec4f;
  if (info.x == CONTACT) {
    weights = state[live + ANCHOR_POINT];
  } else {
    weights = modelQuad(record + ANCHOR_WEIGHTS);
  }

  var goal = mix(state[live + ANCHOR_LAST_GOAL], state[live + ANCHOR_GOAL], progressOf(substep));
  if (info.x == LINK) {
    let partner = corners(predictionsOf(substep), model[info.z + LINK_PARTNER_VERTICES]);
    goal += partner * modelQuad(info.z + LINK_PARTNER_WEIGHTS);
  }
  let predicted = corners(predictionsOf(substep), vertices);
  var moves = corners(inState(0, MOVES), vertices);
  let gap = ((goal - predicted * weights) - moves * weights).xyz;

  let shares = transpose(predicted)[3] * weights;
  // A link's partner closes its half of the gap at the same time.
  let mobility = dot(shares, weights) * select(1.0, 2.0, info.x == LINK);
  let stiffness = modelQuad(record + ANCHOR_STIFFNESS);
  let slideGain = stiffness.z / yielding(stiffness.z * mobility);
  var impulse = slideGain * gap;
  if (info.x == PIN) {
    state[own(ANCHOR_NORMALS, anchor)] = vec4f(impulse, 1);
  } else {
    let pressed = dot(gap, normal.xyz);
    let normalStiffness = select(stiffness.y, stiffness.x, pressed > 0);
    impulse += pressed * (normalStiffness / yielding(normalStiffness * mobility) - slideGain) * normal.xyz;
  }
  for (var corner = 0; corner < 4; corner++) {
    moves[corner] += shares[corner] * vec4f(impulse, 0);
  }
  setMoves(vertices, moves);
}
