// The buffers of layout.ts. A kernel runs one workgroup for each muscle (x) of each character (y), whose threads share
// out its vertices and tets. The cycle runs one for each team of muscles.

override THREADS: u32 = 64;
const MAX_THREADS = 256;

// Unsigned, since a small integer read as a float is a denormal that a GPU may flush to zero.
@group(0) @binding(0) var<storage, read> model: array<vec4u>;
@group(0) @binding(1) var<storage, read> fields: array<u32>;
@group(0) @binding(2) var<storage, read> inputs: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> state: array<vec4f>;
@group(0) @binding(4) var<uniform> substep: u32;
@group(0) @binding(5) var<storage, read> jobs: array<u32>;

// Where this character's parts of `inputs` and `state` begin.
var<private> inputsAt: u32;
var<private> stateAt: u32;

/** Turns to a character, and says whether the kernel is due for it. */
fn begin(kernel: u32, character: u32) -> bool {
  let first = character * word(0, INPUT_QUADS);
  inputsAt = first;
  stateAt = character * word(0, STATE_QUADS);
  return (u32(inputs[first][INPUT_DUE]) & (1u << kernel)) != 0;
}

fn modelQuad(at: u32) -> vec4f {
  return bitcast<vec4f>(model[at]);
}

/** Word `index` of the record at quad `record`; the header is at 0. */
fn word(record: u32, index: u32) -> u32 {
  return model[record + (index >> 2)][index & 3];
}

fn float(record: u32, index: u32) -> f32 {
  return bitcast<f32>(word(record, index));
}

/** The address of element `index` of one of the header's arrays in the model. */
fn element(name: u32, index: u32) -> u32 {
  return word(0, name) + index;
}

/** The same, in the state. */
fn own(name: u32, index: u32) -> u32 {
  return inState(0, name) + index;
}

fn inState(record: u32, index: u32) -> u32 {
  return stateAt + word(record, index);
}

fn muscleRecord(muscle: u32) -> u32 {
  return element(MUSCLES, muscle * MUSCLE_STRIDE);
}

fn anchorRecord(anchor: u32) -> u32 {
  return element(ANCHORS, anchor * ANCHOR_STRIDE);
}

fn anchorState(anchor: u32) -> u32 {
  return own(ANCHOR_STATES, anchor * ANCHOR_STATE_STRIDE);
}

fn predictionsOf(step: u32) -> u32 {
  return inState(0, PREDICTIONS + (step & 1));
}

fn cageArray(record: u32, name: u32) -> u32 {
  return inState(record, MUSCLE_CAGE_STATE) + name * word(record, MUSCLE_CAGE_SIZE);
}

fn activationOf(muscle: u32) -> f32 {
  return inputs[inputsAt + INPUT_ACTIVATIONS + (muscle >> 2)][muscle & 3];
}

fn activeStateOf(record: u32) -> f32 {
  return state[inState(record, MUSCLE_SUMMARY)][ACTIVE_STATE];
}

fn hasJumped() -> bool {
  return inputs[inputsAt][INPUT_AGE] == 0;
}

struct Pose {
  rotation: vec4f,
  translation: vec3f,
}

/** A bone's pose at the end of the tick, or with `when` = POSE_LAST at its start. */
fn poseOf(bone: u32, when: u32) -> Pose {
  let at = inputsAt + element(INPUT_POSES, bone * POSE_QUADS + when);
  return Pose(inputs[at + POSE_ROTATION], inputs[at + POSE_TRANSLATION].xyz);
}

fn posed(pose: Pose, rest: vec3f) -> vec3f {
  return rotate(pose.rotation, rest) + pose.translation;
}

fn unposed(pose: Pose, point: vec3f) -> vec3f {
  return rotate(conjugate(pose.rotation), point - pose.translation);
}

/** Four quads of the state array at `at`, as columns: times barycentric weights, that is an embedded point. */
fn corners(at: u32, indices: vec4u) -> mat4x4f {
  return mat4x4f(state[at + indices.x], state[at + indices.y], state[at + indices.z], state[at + indices.w]);
}

fn setMoves(vertices: vec4u, moves: mat4x4f) {
  for (var corner = 0; corner < 4; corner++) {
    state[own(MOVES, vertices[corner])] = moves[corner];
  }
}
