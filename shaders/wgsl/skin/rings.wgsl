@compute @workgroup_size(THREADS)
fn blur(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let source = address(3);
  let out = address(4);
  let shares = address(5);
  setQuad(out, v, mix(quad(source, v), ringMean(v, starts, list, source), quad(shares, 0)));
}

fn ringMean(v: u32, starts: u32, list: u32, values: u32) -> vec4f {
  var total = quad(values, v);
  for (var i = memory[starts + v]; i < memory[starts + v + 1]; i++) {
    total += quad(values, memory[list + i]);
  }
  return total / ringSize(v, starts);
}

/** The vertex itself counts. */
fn ringSize(v: u32, starts: u32) -> f32 {
  return f32(memory[starts + v + 1] - memory[starts + v] + 1);
}

@compute @workgroup_size(THREADS)
fn spread(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let starts = address(1);
  let list = address(2);
  let source = address(3);
  let out = address(4);
  let shares = address(5);
  var most = quad(source, v);
  for (var i = memory[starts + v]; i < memory[starts + v + 1]; i++) {
    most = max(most, quad(source, memory[list + i]));
  }
  setQuad(out, v, mix(quad(source, v), most, quad(shares, 0)));
}

fn fanNormal(v: u32, starts: u32, fans: u32, positions: u32) -> vec3f {
  let centre = quad(positions, v).xyz;
  var total = vec3f();
  for (var i = memory[starts + v]; i < memory[starts + v + 1]; i++) {
    let a = quad(positions, memory[fans + 2 * i]).xyz - centre;
    total += cross(a, quad(positions, memory[fans + 2 * i + 1]).xyz - centre);
  }
  return total;
}
