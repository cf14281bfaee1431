import { expect, test } from 'vitest';
import { openPage, serveScript } from '../../tools/testing/browser.ts';
import { scratchFolder } from '../../tools/testing/cli.ts';
import { FLUSH, GROOVE_SHADOW } from './shading-model.ts';

// Four tiles share one textured material: at rest, tense, in a groove, and one that is no skin.
const HOST = `import * as THREE from 'three';
  import { MuscleShading } from './api/three/muscle-shading.ts';

  window.run = async (kind) => {
    const gpu = kind !== 'webgl' && (await import('three/webgpu'));
    const renderer = gpu ? await new gpu.WebGPURenderer().init() : new THREE.WebGLRenderer();
    const map = new THREE.DataTexture(new Uint8Array([200, 150, 120, 255]));
    map.needsUpdate = true;
    const material = new (kind === 'nodes' ? gpu.MeshStandardNodeMaterial : THREE.MeshStandardMaterial)({ map, roughness: 0.5 });
    // The user's own shader code halves the blue.
    if (kind === 'nodes') material.colorNode = gpu.TSL.texture(map).mul(gpu.TSL.vec4(1, 1, 0.5, 1));
    else if (gpu) material.color.b = 0.5;
    else material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace('#include <color_fragment>', 'diffuseColor.b *= 0.5;');
    };
    const tiles = [0, 1, 2, 3].map((x) => new THREE.Mesh(new THREE.PlaneGeometry().translate(x + 0.5, 0.5, 0), material));
    const [ambient, sun] = [new THREE.AmbientLight(0xffffff, 2), new THREE.DirectionalLight(0xffffff, 1)];
    sun.position.set(0, 0, 1);
    const scene = new THREE.Scene().add(ambient, sun, ...tiles);
    const target = new THREE.WebGLRenderTarget(4, 1);
    renderer.setRenderTarget(target);
    async function draw(light = ambient) {
      for (const each of [ambient, sun]) each.visible = each === light;
      renderer.render(scene, new THREE.OrthographicCamera(0, 4, 1, 0, -1, 1));
      const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 4, 1, gpu ? 0 : new Uint8Array(16));
      return tiles.map((_, x) => [...pixels.subarray(4 * x, 4 * x + 3)]);
    }
    const plain = await draw();
    const before = { ...material };
    const values = [[0, 0], [1, 0], [0, 1]].map((pair) => pair.map((value) => new Float32Array(4).fill(value)));
    const [shading, other] = [[0, 1], [2]].map((own) =>
      new MuscleShading(own.map((i) => tiles[i]), own.map((i) => ({ effort: values[i][0], groove: values[i][1] }))));
    await shading.prepare(renderer);
    const [shaded, sunlit] = [await draw(), await draw(sun)];
    shading.strength = 0;
    const weakened = await draw();
    shading.dispose();
    const shared = await draw();
    other.dispose();
    const changed = Object.keys({ ...before, ...material }).filter((key) => material[key] !== before[key]);
    return { plain, shaded, sunlit, weakened, shared, restored: await draw(), changed };
  };`;

test("both renderers shade a user's material by the same law, and give it back", async (context) => {
  const { page, errors } = await openPage(context, { webgpu: true, size: [16, 16] });
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.goto(await serveScript(context, scratchFolder(), HOST));
  for (const kind of ['webgl', 'classic', 'nodes']) {
    const { plain, shaded, sunlit, weakened, shared, restored, changed } = await page.evaluate(`run('${kind}')`);
    expect(fetched.some((url) => /shading-nodes|webgpu/.test(url))).toBe(kind !== 'webgl');
    const [base] = plain;
    expect(base[2] / base[0]).toBeCloseTo(60 / 200, 1);
    for (const [tile, absorption] of [[0, 0, 0], FLUSH, GROOVE_SHADOW, [0, 0, 0]].entries()) {
      const misses = base.map((value, k) => Math.abs(shaded[tile][k] - value * Math.exp(-absorption[k])));
      expect(Math.max(...misses), `${kind} tile ${tile}`).toBeLessThan(3);
    }
    // Head on to the light, a tighter highlight is far brighter than the flush alone would make it.
    expect(sunlit[1][2]).toBeGreaterThan(1.5 * sunlit[0][2]);
    expect([weakened, shared]).toEqual([0, 1].map(() => [base, base, shaded[2], base]));
    expect([restored, changed]).toEqual([plain, ['version']]);
  }
  expect(errors).toEqual([]);
});
