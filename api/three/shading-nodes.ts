import { attribute, Fn, float, materialColor, materialRoughness, vec2, vec3, vec4 } from 'three/tsl';
import type { BufferGeometry, MeshStandardNodeMaterial, Node } from 'three/webgpu';
import { FLUSH, GLOSS, GROOVE_MATTE, GROOVE_SHADOW, override, type Patch, SHADING_ATTRIBUTE } from './shading-model.ts';

/** WebGPU's default limit. Models come near it, which is why effort and groove share one buffer. */
const MAX_VERTEX_BUFFERS = 8;

function hasRoom({ attributes }: BufferGeometry): boolean {
  const drawn = Object.entries(attributes).filter(([name]) => !name.startsWith('_'));
  if (new Set(drawn.map(([, own]) => ('data' in own ? own.data : own))).size <= MAX_VERTEX_BUFFERS) return true;
  console.warn(`fascicle: a mesh with ${drawn.map(([name]) => name)} has no vertex buffer left for muscle shading.`);
  return false;
}

/** A mesh that is no skin may share the material. */
const values = Fn(({ geometry }) =>
  geometry?.hasAttribute(SHADING_ATTRIBUTE) && hasRoom(geometry) ? attribute(SHADING_ATTRIBUTE, 'vec2') : vec2(0),
)();
const tint = vec3(...FLUSH)
  .mul(values.x)
  .add(vec3(...GROOVE_SHADOW).mul(values.y))
  .negate()
  .exp();
const polish = values.dot(vec2(-GLOSS, GROOVE_MATTE)).exp();

/** For `WebGPURenderer`, which also honours nodes that are set on a classic material. */
export const patchNodes: Patch = (material) => {
  const { colorNode, roughnessNode } = material as MeshStandardNodeMaterial;
  return override(material, {
    colorNode: vec4((colorNode ?? materialColor) as Node<'vec4'>).mul(vec4(tint, 1)),
    ...('roughness' in material && {
      roughnessNode: float((roughnessNode ?? materialRoughness) as Node<'float'>).mul(polish),
    }),
  });
};
