import { DirectionalLight, PerspectiveCamera, RenderTarget, Scene, WebGPURenderer } from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { openDevice } from '../tools/testing/faulty-gpu.ts';
import { openRuntime, stepFor } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import { SkinView } from './three/index.ts';

const SIZE = 64;

/** Draws off screen, and so needs next to nothing of a page. */
async function openRenderer(device: GPUDevice): Promise<WebGPURenderer> {
  vi.stubGlobal('self', { requestAnimationFrame() {}, cancelAnimationFrame() {} });
  vi.stubGlobal('navigator', { userAgent: '', gpu: { getPreferredCanvasFormat: () => 'rgba8unorm' } });
  const canvas = { width: SIZE, height: SIZE, style: {}, getContext: () => ({ configure() {} }) };
  const renderer = await new WebGPURenderer({ device, canvas: canvas as never }).init();
  renderer.setRenderTarget(new RenderTarget(SIZE, SIZE));
  return renderer;
}

// One test, since a skin is slow to make on a software adapter.
test('a GPU moves a skin as the CPU does, in one submit, and reads it back only for a host that needs it', async (context) => {
  const device = await openDevice(context);
  const renderer = await openRenderer(device);
  const runtime = await openRuntime({ device, backend: 'gpu', onFault() {} });
  const arm = await runtime.spawn('curl', { start: 0.8, tissue: { substeps: 1 } });
  const view = await SkinView.create(arm, { fat: 0.015, gain: 1.5, renderer });
  const { skin } = view;
  const [mesh] = skin.meshes;
  arm.muscle('biceps_brachii_r').override = 1;
  stepFor(runtime, 3);
  await skin.refresh();

  // By default the arrays come back unawaited, and show in a later frame.
  const before = mesh.positions.slice();
  const [submit, map] = [vi.spyOn(device.queue, 'submit'), vi.spyOn(GPUBuffer.prototype, 'mapAsync')];
  context.onTestFinished(() => void [map.mockRestore(), vi.unstubAllGlobals()]);
  runtime.step();
  expect([submit.mock.calls.length, map.mock.calls.length, largestGap(mesh.positions, before)]).toEqual([1, 1, 0]);
  await runtime.finish();
  runtime.step();
  expect(largestGap(mesh.positions, before)).toBeGreaterThan(0);

  // A renderer on the same device gets the same vertices without them.
  const camera = new PerspectiveCamera();
  camera.position.fromArray(arm.jointPosition('rightLowerArm')).z += 1;
  const scene = new Scene().add(view, new DirectionalLight());
  renderer.render(scene, camera);
  map.mockClear();
  for (let frame = 0; frame < 2; frame++) {
    runtime.step();
    renderer.render(scene, camera);
  }
  expect(map).not.toHaveBeenCalled();
  const attributes = Object.values(view.meshes[0].geometry.attributes);
  const [positions, shading] = await Promise.all(
    [view.meshes[0].geometry.attributes.position, attributes.at(-1)].map(
      async (attribute) => new Float32Array(await renderer.getArrayBufferAsync(attribute as never)),
    ),
  );
  expect(largestGap(positions, mesh.positions)).toBeGreaterThan(0);
  await skin.refresh();
  expect(largestGap(positions, mesh.positions)).toBe(0);
  expect(shading).toEqual(Float32Array.from(shading, (_, i) => [mesh.effort, mesh.groove][i % 2][i >> 1]));

  // The same tissue and the same skin, on each back end in turn.
  const snapshot = await runtime.snapshot();
  const drawAgain = async () => {
    runtime.restore(snapshot);
    await skin.refresh();
    return { kind: runtime.backend?.kind, ...structuredClone(mesh) };
  };
  const onGpu = await drawAgain();
  device.destroy();
  await runtime.finish();
  const onCpu = await drawAgain();
  expect([onGpu.kind, onCpu.kind]).toEqual(['gpu', 'cpu']);
  expect(largestGap(onCpu.positions, skin.model.meshes[0].positions)).toBeGreaterThan(0.003);
  expect(largestGap(onCpu.positions, onGpu.positions)).toBeLessThan(0.0005);
  expect(largestGap(onCpu.normals ?? [1], onGpu.normals ?? [0])).toBeLessThan(0.05);
  expect(Math.max(...onCpu.effort)).toBeGreaterThan(0.1);
  expect(largestGap([...onCpu.effort, ...onCpu.groove], [...onGpu.effort, ...onGpu.groove])).toBeLessThan(0.001);
});
