@compute @workgroup_size(THREADS)
fn poseVertices(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x;
  let vertices = address(1);
  let outputs = address(2);
  let looks = address(3);
  let sways = address(4);
  let bones = address(5);
  let folds = address(6);
  let positions = address(7);
  let posed = address(8);
  let at = record(vertices, v, VERTEX_STRIDE);
  let taps = record(at, VERTEX_TAPS, 1);
  var look = vec4f();
  var sway = vec3f();
  for (var i = 0u; i < TAPS; i++) {
    let tap = memory[taps + 2 + i];
    look += unpack2x16unorm(tap).y * quad(looks, tap & 0xffff);
    sway += unpack2x16unorm(tap).y * quad(sways, tap & 0xffff).xyz;
  }
  let place = quad(at, VERTEX_PLACE);
  let rise = quad(at, VERTEX_RISE);
  let centre = quad(at, VERTEX_CENTRE);
  let cloth = rise.w;
  let height = min(mix(look.x, max(look.x, look.y), cloth), centre.w);
  let moved = place.xyz + height * rise.xyz + place.w * sway;

  let own = bytesOf(memory[taps]);
  let weights = quad(at, VERTEX_WEIGHTS);
  let leading = quad(record(bones, own.x, BONE_STRIDE), BONE_ROTATION);
  var map = mat4x3f();
  let tight = quad(at, VERTEX_TIGHT_WEIGHTS);
  var turn = vec4f();
  var pivot = vec3f();
  for (var i = 0; i < 4 && weights[i] != 0; i++) {
    let bone = record(bones, own[i], BONE_STRIDE);
    let rotation = quad(bone, BONE_ROTATION);
    map += weights[i] * mapOf(bone);
    pivot += tight[i] * (mapOf(bone) * vec4f(centre.xyz, 1));
    turn += select(tight[i], -tight[i], dot(rotation, leading) < 0) * rotation;
  }
  turn = normalize(turn);
  var position = pivot + rotate(turn, moved - centre.xyz);
  let sides = unpack4x8snorm(memory[taps + 1]);
  for (var i = 0; i < 4 && sides[i + 1] != 0; i += 2) {
    position = press(position, record(folds, bytesOf(memory[taps + 1])[i], FOLD_STRIDE), sides[i + 1]);
  }
  setQuad(positions, v, vec4f(position, 0));

  let out = record(posed, v, POSED_STRIDE);
  let rows = cofactor(mat3x3f(map[0], map[1], map[2]));
  for (var i = 0u; i < 3; i++) {
    setQuad(out, POSED_UNSKINNING + i, vec4f(rows[i] / max(dot(map[0], rows[0]), LEAST_DETERMINANT), 0));
  }
  let output = record(outputs, v, OUTPUT_STRIDE);
  let crumpled = saturate((1 - CREASED - dot(map[0], rows[0])) / (CRUMPLED - CREASED));
  setQuad(address(9), v, vec4f(quad(output, OUTPUT_NORMAL).w * crumpled, 0, 0, 0));
  let detail = quad(output, OUTPUT_DETAIL);
  setQuad(out, POSED_PLAIN, vec4f(map * vec4f(place.xyz, 1), 0));
  setQuad(out, POSED_DETAIL, vec4f(rotate(turn, detail.xyz), detail.w));
  setQuad(out, POSED_LOOK, (1 - cloth) * look);
}

fn press(point: vec3f, fold: u32, side: f32) -> vec3f {
  let plane = quad(fold, FOLD_PLANE);
  let strength = quad(fold, FOLD_STRENGTH);
  let depth = FOLD_EASE - sign(side) * (dot(point, plane.xyz) - plane.w);
  if (depth <= 0 || strength.x == 0) { return point; }
  let push = strength.x * side * select(depth - FOLD_EASE, depth * depth / (4 * FOLD_EASE), depth < 2 * FOLD_EASE);
  return point + push * plane.xyz;
}

@compute @workgroup_size(THREADS)
fn finishVertices(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  let v = thread.x + u32(argument(1));
  let outputs = address(2);
  let starts = address(3);
  let fans = address(4);
  let positions = address(5);
  let posed = address(6);
  let toMesh = address(7);
  let masks = address(8);
  let share = argument(9);
  let at = record(posed, v, POSED_STRIDE);
  let output = record(outputs, v, OUTPUT_STRIDE);
  let index = words(output, OUTPUT_POSITION).w;
  let strength = share * float(masks, index);
  let unskinning = transpose(matrixAt(at + 4 * POSED_UNSKINNING));
  let undo = matrixAt(toMesh) * unskinning;
  let change = undo * (quad(positions, v).xyz - quad(at, POSED_PLAIN).xyz);
  setTriple(address(10), index, quad(output, OUTPUT_POSITION).xyz + strength * change);

  let detail = quad(at, POSED_DETAIL);
  let normal = unit(undo * (detail.xyz + detail.w * unit(fanNormal(v, starts, fans, positions))));
  setTriple(address(11), index, mix(quad(output, OUTPUT_NORMAL).xyz, normal, strength));
  let look = strength * quad(at, POSED_LOOK);
  setFloat(address(12), index, min(1, look.z));
  setFloat(address(13), index, min(1, look.w));
}

fn matrixAt(at: u32) -> mat3x3f {
  return mat3x3f(quad(at, 0).xyz, quad(at, 1).xyz, quad(at, 2).xyz);
}
