fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
  let twice = 2 * cross(quaternion.xyz, vector);
  return vector + quaternion.w * twice + cross(quaternion.xyz, twice);
}

fn conjugate(quaternion: vec4f) -> vec4f {
  return vec4f(-quaternion.xyz, quaternion.w);
}

fn capLength(a: vec3f, limit: f32) -> vec3f {
  return a * (limit / max(length(a), limit));
}

fn bytesOf(packed: u32) -> vec4u {
  return (vec4u(packed) >> vec4u(0, 8, 16, 24)) & vec4u(0xff);
}

fn normalise(a: vec3f) -> vec3f {
  return a / max(length(a), 1e-12);
}

/** The gradient of the determinant. */
fn cofactor(a: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
}
