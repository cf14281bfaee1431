/** How far through the tick a substep ends. */
fn progressOf(step: u32) -> f32 {
  return f32(step + 1) / f32(word(0, SUBSTEPS));
}

/** Carries a vertex along with its target and its own velocity, and starts its move with loads and belly springs. */
fn predict(v: u32, step: u32, lastOffset: vec4f, velocity: vec4f, massScale: f32) {
  let offset = lastOffset + velocity;
  let carried = mix(state[own(LAST_TARGETS, v)], state[own(TARGETS, v)], progressOf(step));
  state[predictionsOf(step) + v] = vec4f((carried + offset).xyz, float(element(RESTS, v), 3));
  state[own(MOVES, v)] = state[own(LOADS, v)] - float(0, DRAG) / massScale * velocity - bellyPull(v, offset.xyz);
}

/** What a vertex's belly spring takes back of an offset. */
fn bellyPull(v: u32, offset: vec3f) -> vec4f {
  let fibre = state[own(FIBRES, v)];
  let along = float(element(BELLY_PULLS, v), 1);
  return vec4f(fibre.w * offset + dot(offset, fibre.xyz) * (along - fibre.w) * fibre.xyz, 0);
}
