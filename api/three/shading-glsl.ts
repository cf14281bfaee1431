import type { Material } from 'three';
import { FLUSH, GLOSS, GROOVE_MATTE, GROOVE_SHADOW, override, type Patch, SHADING_ATTRIBUTE } from './shading-model.ts';

/** For `WebGLRenderer`. It only adds to three.js's chunks, so the material's own `onBeforeCompile` still finds them. */
export const patchGlsl: Patch = (material) => {
  if ('isNodeMaterial' in material) return () => {};
  const { onBeforeCompile, customProgramCacheKey } = material;
  return override(material, {
    onBeforeCompile(shader, renderer) {
      shader.vertexShader = shadeVertices(shader.vertexShader);
      shader.fragmentShader = shadeFragments(shader.fragmentShader);
      onBeforeCompile.call(material, shader, renderer);
    },
    // The default key is the text of `onBeforeCompile`, which would now be the same for every material.
    customProgramCacheKey: () => `${SHADING_ATTRIBUTE} ${onBeforeCompile} ${customProgramCacheKey.call(material)}`,
  } satisfies Partial<Material>);
};

const append = (source: string, marker: string, line: string): string => source.replace(marker, `$&\n${line}\n`);

function shadeVertices(source: string): string {
  const assigned = append(source, 'void main() {', `vMuscle = ${SHADING_ATTRIBUTE};`);
  return `attribute vec2 ${SHADING_ATTRIBUTE};\nvarying vec2 vMuscle;\n${assigned}`;
}

function shadeFragments(source: string): string {
  const tint = `diffuseColor.rgb *= exp(-vMuscle.x * vec3(${FLUSH}) - vMuscle.y * vec3(${GROOVE_SHADOW}));`;
  const polish = `roughnessFactor *= exp(dot(vMuscle, vec2(${-GLOSS}, ${GROOVE_MATTE})));`;
  const tinted = append(source, '#include <color_fragment>', tint);
  return `varying vec2 vMuscle;\n${append(tinted, '#include <roughnessmap_fragment>', polish)}`;
}
