import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { posePoint, restPoses } from '../../../engine/core/geometry/poses.ts';
import { placePoints } from '../../../engine/core/geometry/tets.ts';
import { openRuntime, stepFor, worldSurface } from '../../testing/runtime.ts';
import { readDrawnLattice } from './read-back.ts';
import { cageWire, fibreWire, tetWire, type Wire } from './wires.ts';

async function curlingArm() {
  const runtime = await openRuntime();
  const arm = await runtime.spawn('curl');
  arm.drawn = true;
  stepFor(runtime, 40);
  runtime.advance(0.3 / 60);
  return { arm, lattice: await readDrawnLattice(runtime.world, arm) };
}

function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  expect(a.length).toBe(b.length);
  return Array.from(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

test('the lattice that is read carries the surfaces that are drawn, even between ticks', async () => {
  const { arm, lattice } = await curlingArm();
  const carried = lattice.body.muscles.flatMap(({ surface, lattice: { tets } }, muscle) =>
    Array.from(placePoints(surface, tets, lattice.vertices[muscle]), (value, i) => value + lattice.origin[i % 3]),
  );
  expect(largestGap(carried, worldSurface(arm))).toBeLessThan(5e-5);
});

test('wires follow a rigid motion exactly, and strokes lie along fibres', async () => {
  const { body } = (await curlingArm()).lattice;
  const [muscle] = body.muscles;
  const poses = restPoses(body.rig.bones.length).map((_, i) => [0.1, -0.2, 0.3, 0.5, 0.5, -0.5, 0.5][i % 7]);
  const triples = (values: Float32Array) =>
    Array.from({ length: values.length / 3 }, (_, i) => values.subarray(3 * i, 3 * i + 3));
  const moved = (points: Float32Array) =>
    Float32Array.from(triples(points).flatMap((p) => posePoint(poses, 0, p, [0, 0, 0])));
  const place = (wire: Wire, vertices: Float32Array) => {
    const out = new Float32Array(3 * wire.pointCount);
    wire.place(vertices, poses, out);
    return out;
  };
  const vertices = moved(muscle.lattice.positions);
  expect(largestGap(place(cageWire(muscle), vertices), moved(muscle.lattice.cage.positions))).toBeLessThan(1e-5);

  const { segments } = tetWire(muscle);
  const [from, to] = segments;
  const inTets = (vertex: number) =>
    [...muscle.lattice.tets.entries()].flatMap(([at, own]) => (own === vertex ? [at >> 2] : []));
  expect(inTets(from).some((tet) => inTets(to).includes(tet))).toBe(true);

  const ends = triples(place(fibreWire(muscle), muscle.lattice.positions));
  expect(ends.length).toBeGreaterThan(20);
  const fibres = triples(muscle.fibres);
  for (let end = 0; end < ends.length; end += 2) {
    const direction = vec3d.normalize(vec3d.subtract(ends[end + 1], ends[end]));
    expect(Math.min(...fibres.map((fibre) => vec3d.distance(fibre, direction)))).toBeLessThan(1e-3);
  }
});
