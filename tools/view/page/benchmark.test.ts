import { expect, test } from 'vitest';
import { nodePlatform } from '../../../api/node/platform.ts';
import { scratchFolder, writeArmScene } from '../../testing/cli.ts';
import { openDevice } from '../../testing/faulty-gpu.ts';
import { describeAgreement, runBenchmark } from './benchmark.ts';

const run = (options) =>
  runBenchmark(nodePlatform, {
    scene: writeArmScene(scratchFolder(), {}, { threads: 1, tissue: { substeps: 1 } }),
    quality: 'low',
    signal: new AbortController().signal,
    onStep() {},
    ...options,
  });

test('agreement is the rms distance of the points, and NaN does not agree', () => {
  const gap = (...point: number[]) => describeAgreement([Float32Array.of(...point, 0, 0, 0)], [new Float32Array(6)]);
  expect(gap(0.0003, 0.0004, 0)).toContain('Agrees with the CPU: 0.354 mm');
  expect(gap(0.001, 0, 0)).toContain('DOES NOT AGREE with the CPU: 0.707 mm');
  expect(gap(Number.NaN, 0, 0)).toContain('DOES NOT AGREE');
});

test('without an adapter it times the CPU, says so, and claims no agreement', async () => {
  const result = await run({});
  expect(result).toMatch(/^Adapter: WASM SIMD.*no WebGPU adapter.*^solve-tissue +\d/ms);
  expect(result).not.toMatch(/agree|GPU's clock/i);
  await expect(run({ signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test("a lost device gives no result, since the CPU's times would pass for its own", async (context) => {
  const device = await openDevice(context);
  await expect(run({ device, onStep: () => device.destroy() })).rejects.toThrow(/stopped.*CPU/);
});
