import { vec3d } from 'wgpu-matrix';
import type { Lattice } from '../../../engine/core/geometry/lattice.ts';
import { type Poses, posePoint } from '../../../engine/core/geometry/poses.ts';
import { boundaryTriangles } from '../../../engine/core/geometry/surface-edits.ts';
import { placePoints, shapeGradients } from '../../../engine/core/geometry/tets.ts';
import type { BodyMuscle } from '../../../engine/simulation/anatomy/body.ts';
import { SKIN_INFLUENCES } from '../../../engine/simulation/tissue/model.ts';

/** Metres. */
const STROKE_LENGTH = 0.014;
const STROKE_SPACING = 0.007;

/** Line segments that move with one muscle. */
export interface Wire {
  readonly pointCount: number;
  /** Pairs of points. */
  readonly segments: readonly number[];
  /** Writes its points, given where the muscle's lattice vertices and the body's bones are. */
  place(vertices: Float32Array, poses: Poses, out: Float32Array): void;
}

/** The edges on the outside of the fine lattice. */
export function tetWire({ lattice }: BodyMuscle): Wire {
  return {
    pointCount: lattice.positions.length / 3,
    segments: edgesOf(boundaryTriangles(lattice)),
    place: (vertices, _, out) => out.set(vertices),
  };
}

/** The cage carries corrections and has no positions of its own, so each corner rides on the nearest fine vertex. */
export function cageWire({ lattice, skin }: BodyMuscle): Wire {
  const carriers = nearestVertices(lattice);
  const [corner, carrier] = [vec3d.create(), vec3d.create()];
  return {
    pointCount: carriers.length,
    segments: edgesOf(boundaryTriangles(lattice.cage)),
    place(vertices, poses, out) {
      for (const [point, vertex] of carriers.entries()) {
        out.set(pointOf(vertices, vertex), 3 * point);
        for (let at = SKIN_INFLUENCES * vertex; at < SKIN_INFLUENCES * (vertex + 1); at++) {
          posePoint(poses, skin.bones[at], pointOf(lattice.cage.positions, point), corner);
          posePoint(poses, skin.bones[at], pointOf(lattice.positions, vertex), carrier);
          for (let k = 0; k < 3; k++) out[3 * point + k] += skin.weights[at] * (corner[k] - carrier[k]);
        }
      }
    },
  };
}

/** Short strokes spread over the surface, each along the fibre of the tet that it lies in. */
export function fibreWire({ lattice, surface, fibres }: BodyMuscle): Wire {
  const rest = placePoints(surface, lattice.tets, lattice.positions);
  const cellOf = (point: number) =>
    pointOf(rest, point)
      .map((metres) => Math.floor(metres / STROKE_SPACING))
      .join();
  const oneInEachCell = new Map([...surface.tets.keys()].map((point) => [cellOf(point), point]));
  const gradients = new Float32Array(12);
  const tets: number[] = [];
  const weights: number[] = [];
  for (const point of oneInEachCell.values()) {
    const tet = surface.tets[point];
    shapeGradients(lattice.positions, lattice.tets, tet, gradients);
    for (const along of [-STROKE_LENGTH / 2, STROKE_LENGTH / 2]) {
      tets.push(tet);
      for (let corner = 0; corner < 4; corner++) {
        const slope = vec3d.dot(pointOf(gradients, corner), pointOf(fibres, tet));
        weights.push(surface.weights[4 * point + corner] + along * slope);
      }
    }
  }
  const ends = { tets: Uint32Array.from(tets), weights: Float32Array.from(weights) };
  return {
    pointCount: tets.length,
    segments: [...tets.keys()],
    place: (vertices, _, out) => placePoints(ends, lattice.tets, vertices, out),
  };
}

/** For each cage vertex, the nearest among the vertices of the fine tets around it. */
function nearestVertices({ positions, tets, cage }: Lattice): Uint32Array {
  const nearest = new Uint32Array(cage.positions.length / 3);
  const gap = (corner: number, vertex: number) =>
    vec3d.distanceSq(pointOf(cage.positions, corner), pointOf(positions, vertex));
  for (const [at, vertex] of tets.entries()) {
    const parent = cage.parents[Math.floor(at / 4)];
    for (const corner of cage.tets.subarray(4 * parent, 4 * parent + 4)) {
      if (gap(corner, vertex) < gap(corner, nearest[corner])) nearest[corner] = vertex;
    }
  }
  return nearest;
}

/** On a closed surface each edge is run once in each direction, so the rising ones are all of them, once. */
function edgesOf(triangles: Uint32Array): number[] {
  return [...triangles].flatMap((from, at) => {
    const to = triangles[at % 3 === 2 ? at - 2 : at + 1];
    return from < to ? [from, to] : [];
  });
}

const pointOf = (triples: Float32Array, index: number): Float32Array => triples.subarray(3 * index, 3 * index + 3);
