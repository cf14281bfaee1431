import { vec3n } from 'wgpu-matrix';
import { blur } from './blur.ts';
import type { Vector } from './layout.ts';
import { bellyAt, COLUMN_STEP, type Core, type Loft } from './loft.ts';
import { claimAt, type Space } from './space.ts';
import type { Mesh } from './surface-nets.ts';

/** How far the outermost rays of a face lean towards its edge, radians. */
const LEAN = 0.45;
/** mm between the samples along a ray. */
const RAY_STEP = 2;
/** The least that a ray reaches, as a share of its radius, so that nothing is pinched in two. */
const LEAST_REACH = 0.2;
/** mm, between bundles of fibres. */
const GROOVE_DEPTH = 1.3;

/** A muscle's closed surface: one ring of vertices for each row of its core. */
export interface Hull extends Mesh {
  readonly core: Core;
  readonly ringSize: number;
  /** The entry of the core from which each vertex was reached. */
  readonly sources: Uint32Array;
}

/** A fixed scatter in 0 to 1, for the grain of the fibres. */
export const grain = (seed: number): number => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

/** Sends rays out of the core, each until it meets a bone, a stronger claim or the muscle's own radius. */
export function hullOf(core: Core, space: Space, self: number): Hull {
  const { centres, radii, tangents, normals, loft } = core;
  const ring = ringOf(core);
  const sources = new Uint32Array(loft.rows * ring.length);
  const free = new Float32Array(sources.length);
  // Each vertex's ray, until it is replaced by the point that the ray reaches.
  const positions = new Float32Array(3 * sources.length);
  const ray = vec3n.create();
  for (let vertex = 0; vertex < sources.length; vertex++) {
    const { column, angle } = ring[vertex % ring.length];
    const i = Math.floor(vertex / ring.length) * loft.columns + column;
    vec3n.scale(vec3n.cross(normals[i], tangents[i], ray), Math.sin(angle), ray);
    vec3n.addScaled(ray, normals[i], Math.cos(angle), ray);
    sources[vertex] = i;
    free[vertex] = reachOf(centres[i], ray, radii[i], space, self) / radii[i];
    for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = ray[axis];
  }
  const shares = rounded(free, ring.length);
  const grooves = groovesOf(loft, ring.length, self);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    const i = sources[vertex];
    const reach = shares[vertex] * (radii[i] - grooves[vertex] * Math.min(GROOVE_DEPTH, 0.3 * radii[i]));
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = centres[i][axis] + reach * positions[3 * vertex + axis];
    }
  }
  return { core, ringSize: ring.length, sources, positions, triangles: tubeTriangles(loft.rows, ring.length) };
}

/** Shrinking alone rounds the pressed edges without crossing a neighbour, and leaves a crease between the two. */
function rounded(free: Float32Array, ringSize: number): Float32Array {
  const shares = free.slice();
  for (let pass = 0; pass < 3; pass++) {
    blur(shares, ringSize, 1, true);
    for (let i = 0; i < shares.length; i++) shares[i] = Math.min(shares[i], free[i]);
  }
  blur(shares, ringSize, 2, true);
  return shares;
}

/** 0 to 1 a vertex: long furrows that come and go along the fibres, and fade out on the tendons. */
function groovesOf({ muscle, rows }: Loft, ringSize: number, seed: number): Float32Array {
  const grooves = new Float32Array(rows * ringSize);
  const flesh = Array.from({ length: rows }, (_, row) => Math.min(1, 2 * bellyAt(muscle, row / (rows - 1))));
  for (let place = 0; place < ringSize; place++) {
    const [depth, phase] = [grain(place + 97 * seed) ** 2, 40 * grain(place + 0.5)];
    for (let row = 0; row < rows; row++) {
      grooves[row * ringSize + place] = flesh[row] * depth * (0.6 + 0.4 * Math.sin(0.25 * row + phase));
    }
  }
  return grooves;
}

/** Over the outer face, round one edge, back under the inner face and round the other edge. */
function ringOf({ loft: { columns }, girth }: Core): { column: number; angle: number }[] {
  const edgeRays = Math.max(3, Math.round((1.8 * girth) / COLUMN_STEP));
  const half = [
    ...Array.from({ length: columns }, (_, column) => ({ column, angle: LEAN * ((2 * column) / (columns - 1) - 1) })),
    ...Array.from({ length: edgeRays }, (_, i) => ({
      column: columns - 1,
      angle: LEAN + ((Math.PI - 2 * LEAN) * (i + 1)) / (edgeRays + 1),
    })),
  ];
  return [...half, ...half.map(({ column, angle }) => ({ column: columns - 1 - column, angle: angle + Math.PI }))];
}

function reachOf(centre: Vector, ray: Vector, radius: number, space: Space, self: number): number {
  const least = LEAST_REACH * radius;
  const most = ray[0] < 0 ? Math.min(radius, Math.max(0, centre[0]) / -ray[0]) : radius;
  if (most <= least) return least;
  const steps = Math.ceil((most - least) / RAY_STEP);
  const millimetresPerClaim = 1 / (claimAt(0, radius) - claimAt(1, radius));
  let roomBefore = 0;
  for (let step = 0; step <= steps; step++) {
    const reach = least + ((most - least) * step) / steps;
    space.visit(centre, ray, reach);
    const room = Math.min(
      space.boneDistance(),
      (claimAt(reach, radius) - space.rivalClaim(self)) * millimetresPerClaim,
    );
    if (room < 0) return step === 0 ? least : reach - (((most - least) / steps) * room) / (room - roomBefore);
    roomBefore = room;
  }
  return most;
}

function tubeTriangles(rows: number, ringSize: number): Uint32Array {
  const triangles: number[] = [];
  for (let a = 0; a < (rows - 1) * ringSize; a++) {
    const b = (a + 1) % ringSize === 0 ? a + 1 - ringSize : a + 1;
    triangles.push(a, a + ringSize, b, b, a + ringSize, b + ringSize);
  }
  // Each end is zipped shut, outer face to inner.
  const far = (rows - 1) * ringSize;
  for (let a = 0, d = ringSize - 1; a + 1 < d - 1; a++, d--) {
    triangles.push(a, a + 1, d, a + 1, d - 1, d);
    triangles.push(far + a, far + d, far + a + 1, far + a + 1, far + d, far + d - 1);
  }
  return Uint32Array.from(triangles);
}

/** Of a closed mesh that is wound outward. */
export function volumeOf({ positions: p, triangles }: Mesh): number {
  let sum = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = [3 * triangles[i], 3 * triangles[i + 1], 3 * triangles[i + 2]];
    sum +=
      (p[a] + p[b] + p[c]) *
      ((p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]));
  }
  return sum / 6;
}
