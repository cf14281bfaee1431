/** How far through the tick a substep ends. */
fn progressOf(step: u32) -> f32 {
  return f32(step + 1) / f32(word(0, SUBSTEPS));
}

/** Carries a vertex along with its target and its own velocity, and starts its move with loads and belly springs. */
fn predict(v: u32, step: u32) {
  let offset = state[own(OFFSETS, v)] + state[own(STEPS, v)];
  let carried = mix(state[own(LAST_TARGETS, v)], state[own(TARGETS, v)], progressOf(step));
  state[predictionsOf(step) + v] = vec4f((carried + offset).xyz, modelQuad(element(RESTS, v)).w);
  state[own(MOVES, v)] = state[own(LOADS, v)] - bellyPull(v, offset.xyz);
}

/** What a vertex's belly spring takes back of an offset. */
fn bellyPull(v: u32, offset: vec3f) -> vec4f {
  let fibre = state[own(FIBRES, v)];
  let along = modelQuad(element(BELLY_PULLS, v)).y;
  return vec4f(fibre.w * offset + dot(offset, fibre.xyz) * (along - fibre.w) * fibre.xyz, 0);
}
