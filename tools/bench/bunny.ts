import { MAX_MEGABYTES } from '../../api/limits.ts';
import { packagePath } from '../../api/node/package-path.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { coverSurface } from '../../engine/authoring/meshing/cover.ts';
import type { Lattice } from '../../engine/core/geometry/lattice.ts';
import { restPoses } from '../../engine/core/geometry/poses.ts';
import { readSurfaces } from '../../engine/formats/surfaces.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { type SolverSetup, timed } from './bench.ts';
import { looseMuscle, specimenModel } from './specimens.ts';

const LATTICE = { tets: 100_000, cageVertices: 400 };
const RUBBER: Partial<TissueSettings> = {
  shearModulus: 1e6,
  bulkModulus: 5e6,
  detailStiffness: 1e6,
  fibres: false,
  gravity: 0,
};
/** It starts at this share of its height. */
const SQUASHED = 0.2;
/** It has recovered once its distortion stays under this share of what it was. */
const RECOVERED = 0.05;
const MAX_SWEEPS = 1500;

export interface Recovery {
  readonly substeps: number;
  readonly recovered: boolean;
  /** Until it recovered, or until it was given up. */
  readonly ms: number;
  readonly ticks: number;
  /** Milliseconds, and the distortion left. */
  readonly curve: [number, number][];
}

export async function loadBunny(): Promise<Lattice> {
  const file = nodePlatform.resolve('$FASCICLE_DATA/meshes/stanford-bunny.obj', packagePath('package.json'));
  const [surface] = await readSurfaces(await nodePlatform.read(file, MAX_MEGABYTES.mesh), file);
  return coverSurface(surface, LATTICE).lattice;
}

export async function recoverBunny(
  setup: SolverSetup,
  lattice: Lattice,
  multigrid: boolean,
  substeps: number,
): Promise<Recovery> {
  const { backend, settings } = setup;
  const rest = lattice.positions;
  const tissue = new Tissue(
    backend,
    packTissue(specimenModel(looseMuscle(lattice)), { ...settings, ...RUBBER, multigrid, substeps }),
  );
  const poses = restPoses(2);
  // The first tick makes the cage's inverse, which is set-up, like packing.
  tissue.step(poses);
  const offsets = rest.map((value, i) => (i % 3 === 1 ? (SQUASHED - 1) * value : 0));
  const start = distortion(
    rest,
    rest.map((value, i) => value + offsets[i]),
  );
  tissue.writeOffsets(offsets);

  const curve: Recovery['curve'] = [[0, 1]];
  let lastBad = 0;
  // It must stay recovered for half as long again, so that swinging through the rest shape does not count.
  for (let tick = 1; tick <= 1.5 * lastBad + 3 && lastBad * substeps < MAX_SWEEPS; tick++) {
    const ms = curve[tick - 1][0] + (await timed(backend, () => tissue.step(poses)));
    curve.push([ms, distortion(rest, (await tissue.readShape()).positions) / start]);
    if (!(curve[tick][1] < RECOVERED)) lastBad = tick;
  }
  tissue.dispose();
  const ticks = Math.min(lastBad + 1, curve.length - 1);
  return { substeps, recovered: ticks > lastBad, ms: curve[ticks][0], ticks, curve };
}

/** The rms change in the distances between scattered pairs of vertices, which no rigid motion affects. */
export function distortion(rest: Float32Array, positions: Float32Array): number {
  const count = rest.length / 3;
  const span = (p: Float32Array, a: number, b: number): number =>
    Math.sqrt((p[3 * a] - p[3 * b]) ** 2 + (p[3 * a + 1] - p[3 * b + 1]) ** 2 + (p[3 * a + 2] - p[3 * b + 2]) ** 2);
  let sum = 0;
  for (let a = 0; a < count; a++) {
    const b = (7919 * a + 13) % count;
    sum += (span(positions, a, b) - span(rest, a, b)) ** 2;
  }
  return Math.sqrt(sum / count);
}
