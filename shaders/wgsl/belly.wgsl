// Skinning alone would crumple a tendon and leave its belly as it was. So the belly springs pull towards a better
// shape, which depends only on the pose and the activation: the tendons keep their length, the belly takes up the rest
// and thickens to keep its volume, and effort makes it stand up and its sheath taut.

struct Belly {
  activeState: f32,
  /** How much of BELLY_RISES and of BELLY_SWELLS to take. */
  rise: f32,
  swell: f32,
  /** What this tick's change of active state adds to `rise`. */
  rising: f32,
  /** Metres that each of the path's segments is to be longer than skinning makes it. */
  slides: array<f32, PATH_SEGMENTS>,
}

fn measureBelly(record: u32, activation: f32) -> Belly {
  var belly = Belly();
  let path = word(record, MUSCLE_PATH);
  if (path == 0) {
    belly.activeState = activation;
    return belly;
  }
  var stretch = 1.0;
  var slack = 0.0;
  var before = pathPoint(path, 0);
  var start = before;
  for (var i = 0u; i < PATH_SEGMENTS; i++) {
    let segment = modelQuad(path + PATH_SEGMENT + i);
    let end = pathPoint(path, i + 1);
    let change = distance(start, end) - segment.x;
    var cut = 0.0;
    if (i > 0) {
      cut = cornerCut(path, i, before, start, end);
    }
    belly.slides[i] = cut - segment.y * change;
    slack += belly.slides[i];
    stretch += segment.w * (change - cut);
    before = start;
    start = end;
  }
  for (var i = 0u; i < PATH_SEGMENTS; i++) {
    belly.slides[i] -= modelQuad(path + PATH_SEGMENT + i).z * slack;
  }
  stretch = clamp(stretch, SHORTEST_BELLY, LONGEST_BELLY);
  let wanted = activation + (1 - activation) * TONE * max(1 - stretch, 0);
  let last = activeStateOf(record);
  let arrives = hasJumped() || abs(wanted - last) < ACTIVE_STATE_TOLERANCE;
  belly.activeState = select(mix(last, wanted, ACTIVE_STATE_RATE), wanted, arrives);
  let height = min(1 / (stretch * stretch), MAX_RISE);
  let relaxed = min(SLACK_RISE * max(1 - stretch, 0), MAX_SLACK_RISE);
  belly.rise = mix(relaxed, height, riseAt(belly.activeState));
  belly.rising = belly.rise - mix(relaxed, height, riseAt(last));
  belly.swell = inverseSqrt(stretch) - 1;
  return belly;
}

fn riseAt(activation: f32) -> f32 {
  return activation * (1 + RISE_SATURATION) / (activation + RISE_SATURATION);
}

/**
 * How much shorter the path gets by bowstringing past its point i. It can do so on the inside of a joint, where skinning
 * has shortened it. On the outside it wraps the bone.
 */
fn cornerCut(path: u32, i: u32, before: vec3f, corner: vec3f, after: vec3f) -> f32 {
  let rest = modelQuad(path + PATH_SEGMENT + i - 1).x + modelQuad(path + PATH_SEGMENT + i).x;
  let restChord = distance(modelQuad(path + PATH_POINTS + i - 1).xyz, modelQuad(path + PATH_POINTS + i + 1).xyz);
  let change = distance(before, corner) + distance(corner, after) - rest;
  return saturate(-change / (CORNER_SHORTENING * rest)) * max(change - (distance(before, after) - restChord), 0);
}

fn pathPoint(path: u32, i: u32) -> vec3f {
  let bones = bytesOf(model[path + PATH_POINTS + i].w);
  let weights = modelQuad(path + PATH_WEIGHTS + i);
  var point = vec3f();
  for (var k = 0; k < 4 && weights[k] > 0; k++) {
    point += weights[k] * posed(poseOf(bones[k], 0), modelQuad(path + PATH_POINTS + i).xyz);
  }
  return point;
}

/** A spring to a goal is one to the target, plus a constant load. */
fn shapeBelly(v: u32, belly: Belly) {
  let turn = state[own(TURNS, v)];
  let rise = modelQuad(element(BELLY_RISES, v));
  let swell = modelQuad(element(BELLY_SWELLS, v));
  let fibre = rotate(turn, modelQuad(element(REST_FIBRES, v)).xyz);
  var slide = 0.0;
  for (var i = 0u; i < PATH_SEGMENTS; i++) {
    slide += saturate(swell.w - f32(i)) * belly.slides[i];
  }
  let goal = rotate(turn, belly.rise * rise.xyz + belly.swell * swell.xyz) + slide * fibre;
  state[own(FIBRES, v)] = vec4f(fibre, modelQuad(element(BELLY_PULLS, v)).x + belly.activeState * rise.w);
  state[own(LOADS, v)] += bellyPull(v, goal);
  // Fine detail is heavy, and would take a second to follow by itself.
  state[own(OFFSETS, v)] += vec4f(rotate(turn, belly.rising * rise.xyz), 0);
}
