import { attribute, Fn, float, materialColor, materialRoughness, vec2, vec3, vec4 } from 'three/tsl';
import type { MeshStandardNodeMaterial, Node } from 'three/webgpu';
import { FLUSH, GLOSS, GROOVE_MATTE, GROOVE_SHADOW, override, type Patch, SHADING_ATTRIBUTE } from './shading-model.ts';

/** A mesh that is no skin may share the material. */
const values = Fn(({ geometry }) =>
  geometry?.hasAttribute(SHADING_ATTRIBUTE) ? attribute(SHADING_ATTRIBUTE, 'vec2') : vec2(0),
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
