@compute @workgroup_size(THREADS)
fn shapeShell(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let shell = address(1);
  let heights = address(2);
  let restHeights = address(3);
  let efforts = address(4);
  let pads = address(5);
  let padding = argument(6);
  let looks = address(7);
  let sways = address(8);
  let at = record(shell, v, SHELL_STRIDE);
  let taps = words(at, SHELL_TAPS);
  var effort = vec4f();
  var sway = vec4f();
  for (var i = 0; i < 4; i++) {
    effort += quad(at, SHELL_MUSCLE_SHARES)[i] * quad(efforts, bytesOf(taps.x)[i]);
    sway += quad(at, SHELL_PAD_SHARES)[i] * quad(pads, bytesOf(taps.y)[i]);
  }
  let shape = quad(at, SHELL_SHAPE);
  let through = 1 / (1 + padding * bitcast<f32>(taps.z));
  let risen = bitcast<f32>(taps.w) * (float(heights, v) - float(restHeights, v));
  let shown = effort.x;
  let height = through * (risen - effort.y * shape.y + shown * shape.x);
  setQuad(looks, v, vec4f(height, height, min(1, shown * shape.w), min(1, shown * through * shape.z)));
  setQuad(sways, v, sway);
}
