// The twins of shaders/wasm/skin, which says what each kernel does. They take the same arguments in the same order,
// and run a thread for each turn of its loop. Addresses count words here.

@group(0) @binding(0) var<storage, read_write> memory: array<u32>;
/** The same buffer, for the kernels whose threads write to the same vertex. A kernel can use only one of the two. */
@group(0) @binding(0) var<storage, read_write> contested: array<atomic<u32>>;
/** As floats, which hold a quad's byte address exactly up to 256 MiB. */
@group(1) @binding(0) var<uniform> arguments: array<vec4f, ARGUMENT_QUADS>;

fn argument(index: u32) -> f32 {
  return arguments[index / 4][index % 4];
}

fn address(index: u32) -> u32 {
  return u32(argument(index)) / 4;
}

fn isBeyond(thread: vec3u) -> bool {
  return thread.x >= u32(argument(0));
}

fn record(first: u32, index: u32, stride: u32) -> u32 {
  return first + 4 * stride * index;
}

fn float(at: u32, index: u32) -> f32 {
  return bitcast<f32>(memory[at + index]);
}

fn words(at: u32, index: u32) -> vec4u {
  let i = at + 4 * index;
  return vec4u(memory[i], memory[i + 1], memory[i + 2], memory[i + 3]);
}

fn quad(at: u32, index: u32) -> vec4f {
  return bitcast<vec4f>(words(at, index));
}

fn setFloat(at: u32, index: u32, value: f32) {
  memory[at + index] = bitcast<u32>(value);
}

fn setTriple(at: u32, index: u32, value: vec3f) {
  for (var k = 0u; k < 3; k++) {
    setFloat(at, 3 * index + k, value[k]);
  }
}

fn setQuad(at: u32, index: u32, value: vec4f) {
  setTriple(at + 4 * index, 0, value.xyz);
  setFloat(at, 4 * index + 3, value.w);
}

fn contestedWord(at: u32, index: u32) -> u32 {
  return atomicLoad(&contested[at + index]);
}

fn contestedPoint(at: u32, index: u32) -> vec3f {
  let i = at + 4 * index;
  return bitcast<vec3f>(vec3u(contestedWord(i, 0), contestedWord(i, 1), contestedWord(i, 2)));
}

/** An atomic maximum of floats. */
fn raise(at: u32, value: f32) {
  var held = contestedWord(at, 0);
  while (value > bitcast<f32>(held)) {
    held = atomicCompareExchangeWeak(&contested[at], held, bitcast<u32>(value)).old_value;
  }
}

/** A zero vector stays zero. */
fn unit(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(dot(vector, vector) + 1e-30);
}

/** A bone's affine map. */
fn mapOf(bone: u32) -> mat4x3f {
  let at = bone + 4 * BONE_MAP;
  return mat4x3f(quad(at, 0).xyz, quad(at, 1).xyz, quad(at, 2).xyz, quad(at, 3).xyz);
}

@compute @workgroup_size(THREADS)
fn copyWords(@builtin(global_invocation_id) thread: vec3u) {
  if (isBeyond(thread)) { return; }
  memory[address(2) + thread.x] = memory[address(1) + thread.x];
}
