import { MeshoptSimplifier } from 'meshoptimizer';
import type { Surface } from '../../core/geometry/surface.ts';
import { dropUnusedVertices } from '../../core/geometry/surface-edits.ts';

/** Metres of surface error that a change from flesh to painted tendon counts for. */
const PAINT_WEIGHT = 0.004;

/**
 * Thins a surface towards `triangleCount`, but no further than `error` metres allows, which keeps thin tendons whole.
 * `MeshoptSimplifier.ready` must have been awaited.
 */
export function simplify(
  { name, positions, triangles, tendon }: Surface,
  triangleCount: number,
  error: number,
): Surface {
  // Vertices that share a place would be taken for a seam, and kept.
  const same = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const [kept] = MeshoptSimplifier.simplifyWithAttributes(
    triangles.map((vertex) => same[vertex]),
    positions,
    3,
    tendon ?? new Float32Array(same.length),
    1,
    [PAINT_WEIGHT / MeshoptSimplifier.getScale(positions, 3)],
    null,
    Math.min(triangles.length, 3 * Math.round(triangleCount)),
    error,
    // Even triangles bend with the lattice, where long ones would cut corners.
    ['ErrorAbsolute', 'RegularizeLight'],
  );
  return dropUnusedVertices({ name, positions, triangles: kept });
}
