import { vec3n } from 'wgpu-matrix';
import type { Node, Shape, Triple } from '../../../assets/human/tables.ts';
import { clamp } from '../../core/math.ts';
import { type Bounds, boundsOf } from './grid.ts';
import type { Vector } from './layout.ts';
import { chordKnots, sampleSpline } from './spline.ts';

/** A convex piece of a shape, with its signed distance: exact at the surface, and close to it nearby. */
export interface Solid {
  readonly bounds: Bounds;
  distance(x: number, y: number, z: number): number;
}

/** Rods are cut into straight pieces of about this many radii. */
const ROD_STEP = 1.6;

/** The pieces whose union is `shape`, with its points moved by `place`. */
export function solidsOf(shape: Shape, place: (local: readonly number[]) => Vector): Solid[] {
  const placeNode = (node: Node) => [...place(node), node[3]];
  if ('ball' in shape) return [ball(place(shape.ball), shape.radii)];
  if ('drum' in shape) return [drum(place(shape.drum), shape.radii)];
  if ('plate' in shape) {
    const [hub, ...rim] = shape.plate.map(placeNode);
    return rim.slice(1).map((node, i) => slab(hub, rim[i], node));
  }
  const nodes = shape.rod.map(placeNode);
  const knots = chordKnots(nodes);
  const thinnest = Math.min(...nodes.map((node) => node[3]));
  const curve = sampleSpline(nodes, knots, 2 + Math.floor(knots[knots.length - 1] / (ROD_STEP * thinnest)));
  return curve.slice(1).map((node, i) => cone(curve[i], node, shape.swell ?? [1, 1, 1]));
}

const around = (centre: Vector, radii: Triple): Bounds => ({
  low: vec3n.sub(centre, [...radii]),
  high: vec3n.add(centre, [...radii]),
});

const norm = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

function ball(centre: Vector, radii: Triple): Solid {
  const [cx, cy, cz] = centre;
  const [a, b, c] = radii;
  return {
    bounds: around(centre, radii),
    distance(x, y, z) {
      const u = (x - cx) / a;
      const v = (y - cy) / b;
      const w = (z - cz) / c;
      const level = norm(u, v, w);
      return level > 0 ? (level * (level - 1)) / norm(u / a, v / b, w / c) : -Math.min(a, b, c);
    },
  };
}

function drum(centre: Vector, radii: Triple): Solid {
  const [cx, cy, cz] = centre;
  const [a, b, c] = radii;
  const rim = 0.4 * Math.min(a, b, c);
  return {
    bounds: around(centre, radii),
    distance(x, y, z) {
      const out = (norm((x - cx) / a, 0, (z - cz) / c) - 1) * Math.min(a, c) + rim;
      const up = Math.abs(y - cy) - b + rim;
      return norm(Math.max(out, 0), Math.max(up, 0), 0) + Math.min(Math.max(out, up), 0) - rim;
    },
  };
}

/** Between two nodes, with round ends. */
function cone([ax, ay, az, ar]: Vector, [bx, by, bz, br]: Vector, [sx, sy, sz]: Triple): Solid {
  const [dx, dy, dz] = [(bx - ax) / sx, (by - ay) / sy, (bz - az) / sz];
  const lengthSquared = dx * dx + dy * dy + dz * dz;
  const ends = [
    [ax, ay, az],
    [bx, by, bz],
  ];
  return {
    bounds: boundsOf(ends, Math.max(ar, br) * Math.max(sx, sy, sz)),
    distance(x, y, z) {
      const u = (x - ax) / sx;
      const v = (y - ay) / sy;
      const w = (z - az) / sz;
      const t = clamp((u * dx + v * dy + w * dz) / lengthSquared, 0, 1);
      return norm(u - t * dx, v - t * dy, w - t * dz) - ar - t * (br - ar);
    },
  };
}

/** A triangle as thick as its corners' radii, with round edges. */
function slab(a: Vector, b: Vector, c: Vector): Solid {
  const [ab, bc, ca] = [cone(a, b, [1, 1, 1]), cone(b, c, [1, 1, 1]), cone(c, a, [1, 1, 1])];
  const area = vec3n.cross(vec3n.sub(b, a), vec3n.sub(c, a));
  const normal = vec3n.normalize(area);
  const towardsB = vec3n.divScalar(vec3n.cross(vec3n.sub(c, a), area), vec3n.lengthSq(area));
  const towardsC = vec3n.divScalar(vec3n.cross(area, vec3n.sub(b, a)), vec3n.lengthSq(area));
  const along = (d: Vector, x: number, y: number, z: number) =>
    d[0] * (x - a[0]) + d[1] * (y - a[1]) + d[2] * (z - a[2]);
  return {
    bounds: boundsOf([a, b, c], Math.max(a[3], b[3], c[3])),
    distance(x, y, z) {
      const u = along(towardsB, x, y, z);
      const v = along(towardsC, x, y, z);
      if (u < 0 || v < 0 || u + v > 1)
        return Math.min(ab.distance(x, y, z), bc.distance(x, y, z), ca.distance(x, y, z));
      return Math.abs(along(normal, x, y, z)) - a[3] - u * (b[3] - a[3]) - v * (c[3] - a[3]);
    },
  };
}
