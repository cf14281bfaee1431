import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { openBackend } from '../../../api/node/backends.ts';
import { rmsDistanceMm } from '../../../tools/bench/convergence.ts';
import { loadSubject, play, recordClip, startTissue } from '../../../tools/bench/recordings.ts';
import { barMuscle, specimenModel } from '../../../tools/bench/specimens.ts';
import { BACKEND_KINDS, sharedBackends } from '../../../tools/testing/backends.ts';
import { boxSurface } from '../../../tools/testing/shapes.ts';
import { Random } from '../../../tools/train/random.ts';
import { distanceField } from '../../authoring/meshing/distance-transform.ts';
import { restPoses } from '../../core/geometry/poses.ts';
import { vertexNormals } from '../../core/geometry/triangles.ts';
import { measureTissue, surfaceOf } from './measure.ts';
import { packTissue } from './packing/pack.ts';
import { tissueSettings } from './settings.ts';
import { Tissue } from './tissue.ts';

const backendFor = sharedBackends();
const SHAPE = { size: [0.12, 0.04, 0.04], cells: [9, 3, 3], coarsening: 3 };
const heldBar = barMuscle({ ...SHAPE, clampedEnds: 2 });
const looseBar = barMuscle({ ...SHAPE, clampedEnds: 0 });
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

async function tissueOf(context, kind, model, change) {
  const tissue = new Tissue(await backendFor(context, kind), packTissue(model, tissueSettings('low', change)));
  context.onTestFinished(() => tissue.dispose());
  return tissue;
}

async function hold(tissue, ticks, poses = restPoses(2)) {
  for (let tick = 0; tick < ticks; tick++) tissue.step(poses);
  return tissue.readShape();
}

describe.for(BACKEND_KINDS)('on the %s', (kind) => {
  const random = new Random(7);
  test.for([
    ['flattened', (rest, axis) => (axis === 1 ? -rest : 0)],
    ['turned inside out', (rest, axis) => (axis === 1 ? 0.04 - 2 * rest : 0)],
    ['crushed to a point', (rest) => -rest],
    ['scrambled', () => 0.3 * (random.uniform() - 0.5)],
  ])('a muscle that is %s recovers', async ([, offset], context) => {
    const tissue = await tissueOf(context, kind, specimenModel(heldBar), { gravity: 0 });
    tissue.writeOffsets(heldBar.lattice.positions.map((rest, i) => offset(rest, i % 3)));
    expect(measureTissue(tissue.packed, await tissue.readShape(), restPoses(2)).invertedShare).toBeGreaterThan(0.3);
    expect(largest((await hold(tissue, 180)).offsets)).toBeLessThan(5e-4);
  });

  test('a teleported muscle keeps its shape, turned with its bones', async (context) => {
    const tissue = await tissueOf(context, kind, specimenModel(barMuscle({ ...SHAPE, clampedEnds: 1 })), {
      gravity: 0,
    });
    tissue.activations[0] = 0.3;
    const before = await hold(tissue, 60);
    const halfTurnAway = [500, 0, -300, 0, 1, 0, 0];
    const after = await hold(tissue, 2, Float64Array.from([...halfTurnAway, ...halfTurnAway]));
    expect(largest(before.offsets)).toBeGreaterThan(0.02);
    expect(largest(after.offsets.map((value, i) => value - (i % 3 === 1 ? 1 : -1) * before.offsets[i]))).toBeLessThan(
      2e-4,
    );
  });

  test('a muscle lies on a bone, and falls through it with collision off', async (context) => {
    const probes = { ...looseBar.surface, areas: looseBar.surface.tendon.map(() => 2e-4) };
    const field = distanceField([boxSurface([0.3, 0.05, 0.2], [-0.1, -0.052, -0.08])]);
    const model = { fields: [undefined, field], muscles: [{ ...looseBar, probes, obstacles: [1] }], links: [] };
    async function lowest(collision) {
      const { positions } = await hold(await tissueOf(context, kind, model, { collision }), 30);
      return Math.min(...positions.filter((_, i) => i % 3 === 1));
    }
    expect(await lowest(true)).toBeCloseTo(-0.002, 3);
    expect(await lowest(false)).toBeLessThan(-0.1);
  });

  test('a spring between two muscles pulls both ways', async (context) => {
    const points = { tets: looseBar.surface.tets, weights: looseBar.surface.weights };
    const count = points.tets.length;
    const normals = new Float32Array(3 * count).map((_, i) => Number(i % 3 === 1));
    const link = { muscles: [0, 1], points: [points, points], normals, stiffness: new Float32Array(3 * count).fill(2) };
    const model = { fields: [undefined, undefined], muscles: [looseBar, looseBar], links: [link] };
    const tissue = await tissueOf(context, kind, model, { gravity: 0 });
    tissue.writeOffsets(new Float32Array(6 * count).map((_, i) => (i < 3 * count && i % 3 === 1 ? 0.01 : 0)));
    const { offsets } = await hold(tissue, 90);
    expect(offsets[1]).toBeCloseTo(0.005, 3);
    expect(offsets[3 * count + 1]).toBeCloseTo(0.005, 3);
  });

  test('a loaded state has the future that it had when it was saved', async (context) => {
    const model = specimenModel(barMuscle({ ...SHAPE, clampedEnds: 1 }));
    const [first, second] = [await tissueOf(context, kind, model), await tissueOf(context, kind, model)];
    first.activations[0] = 0.4;
    await hold(first, 3);
    second.loadState(await first.saveState());
    expect(await hold(second, 5)).toEqual(await hold(first, 5));
  });

  test('characters of one model do not disturb each other', async (context) => {
    const backend = await backendFor(context, kind);
    const packed = packTissue(specimenModel(heldBar), tissueSettings('low'));
    const alone = new Tissue(backend, packed);
    const expected = await hold(alone, 6);
    alone.dispose();
    const crowd = [new Tissue(backend, packed)];
    await hold(crowd[0], 3);
    crowd.push(new Tissue(backend, packed));
    crowd[1].writeOffsets(heldBar.lattice.positions.map(() => Number.NaN));
    for (let tick = 0; tick < 3; tick++) for (const tissue of crowd) tissue.step(restPoses(2));
    expect(await crowd[0].readShape()).toEqual(expected);
    for (const tissue of crowd) tissue.dispose();
  });
});

describe('a curling arm', async () => {
  const subject = await loadSubject({ scene: 'curl', quality: 'low' });
  const settings = tissueSettings('low');

  async function curl(backend, activation = 0.3) {
    const recording = (await recordClip(subject, 'curl', () => activation)).slice(30, 61);
    const tissue = startTissue({ backend, settings }, subject.body, recording[0]);
    for (const frame of recording) play(tissue, frame);
    return tissue;
  }

  test('is the same on both back ends', async (context) => {
    const shapes = [];
    for (const kind of BACKEND_KINDS)
      shapes.push([(await (await curl(await backendFor(context, kind))).readShape()).positions]);
    expect(rmsDistanceMm(...shapes)).toBeLessThan(0.5);
  });

  test('is the same on both back ends from the first tick after a jump, when probes are equally deep', async (context) => {
    const [first] = await recordClip(subject, 'curl', () => 0.3);
    const offsets = [];
    for (const kind of BACKEND_KINDS) {
      const tissue = await tissueOf(context, kind, subject.body, { substeps: 1 });
      for (let tick = 0; tick < 2; tick++) play(tissue, first);
      offsets.push((await tissue.readShape()).offsets);
    }
    expect(largest(offsets[0].map((value, i) => value - offsets[1][i]))).toBeLessThan(1e-4);
  });

  test('is the same to the bit on any number of threads', async (context) => {
    const threaded = await openBackend('cpu', 3);
    const shape = await (await curl(threaded)).readShape();
    threaded.dispose();
    expect(shape).toEqual(await (await curl(await backendFor(context, 'cpu'))).readShape());
  });

  test('stays whole with every muscle fully active', async (context) => {
    const tissue = await curl(await backendFor(context, 'cpu'), 1);
    expect(largest((await tissue.readShape()).offsets)).toBeLessThan(0.3);
  });

  test.for(BACKEND_KINDS)('has its surfaces and normals placed by the %s', async (kind, context) => {
    const backend = await backendFor(context, kind);
    const tissue = await curl(backend);
    tissue.deformSurfaces(1);
    const drawn = await tissue.solver.read(tissue.packed.drawn);
    const shape = await tissue.readShape();
    let agreeing = 0;
    for (const [muscle, { surface }] of tissue.packed.muscles.entries()) {
      const positions = surfaceOf(tissue.packed, muscle, shape);
      const normals = vertexNormals({ positions, triangles: subject.body.muscles[muscle].surface.triangles });
      const misses = positions.map(
        (value, i) => value - tissue.surfaceOrigin[i % 3] - drawn[8 * (surface.first + Math.floor(i / 3)) + (i % 3)],
      );
      // A place is kept to 16 bits of SURFACE_RANGE edges.
      expect(largest(misses)).toBeLessThan(4e-5);
      for (let point = 0; point < surface.count; point++) {
        const normal = normals.subarray(3 * point, 3 * point + 3);
        if (vec3d.dot(normal, drawn.subarray(8 * (surface.first + point) + 4)) > 0.95 * vec3d.length(normal))
          agreeing++;
      }
    }
    expect(agreeing / (drawn.length / 8)).toBeGreaterThan(0.95);
  });
});
