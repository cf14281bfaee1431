import { cpus } from 'node:os';
import type { EntityId } from 'bitecs';
import { hasComponent, query } from 'bitecs';
import type { BackendInfo } from '../../api/backend-manager.ts';
import type { Fault } from '../../api/options.ts';
import type { Runtime } from '../../api/runtime.ts';
import type { EmgScore } from '../../engine/authoring/emg/agreement.ts';
import { sum } from '../../engine/core/math.ts';
import type { Profiler, Timing } from '../../engine/core/profiler.ts';
import { TICKS_PER_SECOND } from '../../engine/core/time.ts';
import type { Tracking } from '../../engine/simulation/control/score.ts';
import type { TissueFigures } from '../../engine/simulation/tissue/measure.ts';
import type { Tier } from '../../engine/simulation/tissue/quality.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import type { CharacterDescription } from '../../scenes/schema.ts';

/** docs/reference/commands.md defines each figure. Outside scripts rely on these names. */
export interface Report {
  mode: 'policy' | 'follow';
  backend: 'cpu' | 'gpu';
  adapter: string;
  seconds: number;
  fell: boolean;
  stateHash: string;
  counts: { dofs: number; tendons: number; muscles: number; tets: number; cageTets: number };
  tracking?: Tracking;
  saturated?: Saturation[];
  emg?: EmgScore;
  tissue?: TissueFigures & { detailMassScale: { mean: number; max: number }; settings: TissueSettings };
  skin?: { outsideShare: number; outsideMm: number };
  skinning?: {
    builtIn: boolean;
    flesh: Tier | undefined;
    vertices: number;
    gain: number;
    jiggle: number;
    peakMm: number;
  };
  characters: {
    name: string;
    skeleton: CharacterDescription['skeleton'];
    fell: boolean;
    distance: number;
    tracking: Tracking;
    /** In body weights, and body weights times metres. */
    assist: { meanForce: number; peakForce: number; meanTorque: number; peakTorque: number };
  }[];
  faults: { code: string; character?: string; tick: number }[];
  systems: Record<string, Timing>;
  stages: Record<string, Timing>;
  frame: Timing;
}

interface Saturation {
  readonly character: string;
  /** The bone that the joint turns, by its role if it has one. */
  readonly joint: string;
  /** Of the ticks. */
  readonly share: number;
  /** The most torque that it lacked, N m. */
  readonly shortfall: number;
}

/** What can be told from the world at the end of a run. The recorders add the rest. */
export async function startReport(
  runtime: Runtime,
  characters: readonly EntityId[],
  profiler: Profiler,
  faults: readonly Fault[],
): Promise<Report> {
  const { world, backend } = runtime;
  const { Anatomy, Controller, Musculoskeleton } = world.components;
  const anatomies = [...query(world, [Anatomy])];
  const lattices = anatomies.flatMap((character) => Anatomy.body[character].muscles.map(({ lattice }) => lattice));
  return {
    mode: characters.some((character) => hasComponent(world, character, Controller)) ? 'policy' : 'follow',
    backend: backend?.kind ?? 'cpu',
    adapter: hardwareOf(backend),
    seconds: world.tick / TICKS_PER_SECOND,
    fell: false,
    stateHash: await runtime.stateHash(),
    counts: {
      dofs: sum(characters.map((character) => Musculoskeleton.torques[character].length)),
      tendons: sum(characters.map((character) => Musculoskeleton.activations[character].length)),
      muscles: lattices.length,
      tets: sum(lattices.map(({ fill }) => fill.length)),
      cageTets: sum(lattices.map(({ cage }) => cage.tets.length / 4)),
    },
    tracking: undefined,
    saturated: undefined,
    emg: undefined,
    tissue: undefined,
    characters: [],
    faults: faults.map(({ code, character, tick }) => ({ code, character: character?.name, tick })),
    systems: profiler.systems(),
    stages: profiler.stages(),
    frame: profiler.frame(),
  };
}

export function hardwareOf(backend: Pick<BackendInfo, 'kind' | 'adapter'> | undefined): string {
  if (backend?.kind === 'gpu') return backend.adapter;
  return [cpus()[0]?.model ?? 'unknown CPU', ...(backend ? [backend.adapter] : [])].join(', ');
}

export function describeTissue(figures: TissueFigures): string {
  return [
    `${(100 * figures.invertedShare).toFixed(3)} % of tets inverted`,
    `volume error ${(100 * figures.volumeError).toFixed(1)} %`,
    `${figures.penetrationMm.toFixed(1)} mm into bone`,
    `attachment gap ${figures.attachmentGapMm.toFixed(1)} mm`,
    `drift ${figures.driftMm.toFixed(0)} mm`,
  ].join(', ');
}

/** A line for people, which names the worst few. */
function describeSaturation(saturated: readonly Saturation[], most = 6): string {
  const named = saturated.map(
    ({ joint, share, shortfall }) => `${joint} ${Math.ceil(100 * share)} % (${shortfall.toFixed(0)} N m short)`,
  );
  const others = named.length > most ? `, and ${named.length - most} more` : '';
  return named.length > 0 ? `saturated joints: ${named.slice(0, most).join(', ')}${others}` : 'no joint is saturated';
}

export function describeReport({
  seconds,
  backend,
  counts,
  characters,
  saturated,
  emg,
  tissue,
  skin,
  skinning,
  frame,
}: Report): string {
  const lines = characters.map(({ name, fell, distance, tracking, assist }) =>
    [
      `${name}: ${fell ? 'fell' : `went ${distance.toFixed(2)} m`}`,
      `joints ${tracking.jointDeg.toFixed(1)}° and end effectors ${tracking.endEffectorMm.toFixed(0)} mm from the clip`,
      `torque residual ${tracking.torqueResidual.toFixed(3)}`,
      `mean activation ${tracking.meanActivation.toFixed(3)}`,
      ...(assist.peakForce > 0
        ? [`assist ${assist.meanForce.toFixed(2)} body weights, at most ${assist.peakForce.toFixed(2)}`]
        : []),
    ].join(', '),
  );
  if (saturated) lines.push(describeSaturation(saturated));
  if (emg?.correlation !== undefined) {
    const band = emg.inBand === undefined ? '' : `, ${(100 * emg.inBand).toFixed(0)} % of the cycle in its band`;
    lines.push(`against measured EMG: correlation ${emg.correlation.toFixed(2)}${band}`);
  }
  if (tissue) lines.push(`tissue at its worst: ${describeTissue(tissue)}`);
  if (skinning) {
    const { builtIn, flesh, vertices, gain, peakMm } = skinning;
    const what = `${builtIn ? 'built-in skin' : 'character'} of ${vertices} vertices, at ${flesh} quality and gain ${gain}`;
    lines.push(`${what}: up to ${peakMm.toFixed(1)} mm from plain skinning`);
  }
  if (skin) {
    const share = `${(100 * skin.outsideShare).toFixed(3)} %`;
    lines.push(`skin at its worst: ${share} of muscle and bone outside it, by up to ${skin.outsideMm.toFixed(1)} mm`);
  }
  const volumes = tissue ? `, ${counts.muscles} volumes in ${counts.tets} tets` : '';
  const size = `${counts.dofs} dofs, ${counts.tendons} line muscles${volumes}`;
  return [`${seconds.toFixed(2)} s on the ${backend} at ${frame.meanMs.toFixed(2)} ms a tick: ${size}`, ...lines].join(
    '\n',
  );
}
