import { sum } from '../math.ts';
import type { Vec3 } from './vectors.ts';

export function pathLength(path: readonly { readonly point: Vec3 }[]): number {
  const segments = path.slice(1).map(({ point }, i) => Math.hypot(...point.map((x, k) => x - path[i].point[k])));
  return sum(segments);
}
