import type { Surface } from '../../core/geometry/surface.ts';
import { clamp } from '../../core/math.ts';
import { grain, type Hull } from './hull.ts';
import { bandAt, bellyAt } from './loft.ts';
import type { Space } from './space.ts';

/** mm from its bone within which an end is pinned. */
const PIN_DISTANCE = 3.5;
/** mm along the muscle over which an end is pinned, unless the table says otherwise. */
const PIN_LENGTH = 14;
/** The belly turns to tendon between these shares of its greatest thickness. */
const FLESH_FROM = [0.12, 0.3];
/** mm by which bundles of fibres end before or after their neighbours. */
const FEATHERING = 9;

type Paint = Required<Pick<Surface, 'pinMask' | 'fibres' | 'tendon'>>;

export function paint({ core, ringSize, sources, positions }: Hull, space: Space): Paint {
  const { loft } = core;
  const { muscle, strands, rows, length } = loft;
  const origins = strands.map((strand) => strand[0].segment);
  const insertions = strands.map((strand) => strand[strand.length - 1].segment);
  const pinMask = new Float32Array(sources.length);
  const tendon = new Float32Array(sources.length);
  const fibres = new Float32Array(3 * sources.length);
  for (const [vertex, source] of sources.entries()) {
    const u = Math.floor(vertex / ringSize) / (rows - 1);
    const atOrigin = u <= (muscle.cling ?? PIN_LENGTH / length);
    if (atOrigin || 1 - u <= PIN_LENGTH / length) {
      const isNear = space.visit([...positions.subarray(3 * vertex, 3 * vertex + 3)]).boneDistance() < PIN_DISTANCE;
      pinMask[vertex] = Number(isNear && (atOrigin ? origins : insertions).includes(space.nearestSegment()));
    }
    const belly = bellyAt(muscle, u + ((grain(vertex % ringSize) - 0.5) * FEATHERING) / length);
    const flesh = clamp((belly - FLESH_FROM[0]) / (FLESH_FROM[1] - FLESH_FROM[0]), 0, 1);
    tendon[vertex] = muscle.fibre === undefined ? 1 : clamp(bandAt(loft, u) ** 4, 1 - flesh, 1);
    fibres.set(core.tangents[source], 3 * vertex);
  }
  return { pinMask, fibres, tendon };
}
