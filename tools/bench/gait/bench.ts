import { createRuntime, type Runtime } from '../../../api/node/index.ts';
import { nodePlatform } from '../../../api/node/platform.ts';
import { compare } from '../../../engine/authoring/emg/agreement.ts';
import { CHANNELS, type Channel } from '../../../engine/authoring/emg/channels.ts';
import { curveAt, type EmgReference, overCycle } from '../../../engine/authoring/emg/envelope.ts';
import { mean, sum } from '../../../engine/core/math.ts';
import { PHYSICS_REVISION } from '../../../engine/core/physics-revision.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { type Bench, percent } from '../bench.ts';
import { type Data, readTable } from './data.ts';
import { COORDINATES, compareMomentArms } from './moment-arms.ts';
import { readTrial, WALK_START, WALKER, walkAsBvh } from './rajagopal.ts';
import { santuzEmg } from './santuz.ts';
import { type Trace, traceClip } from './trace.ts';

/** Nothing was tuned on these, nor on the EMG that they are scored against. Keep it so. */
const HELD_OUT = ['walk_cmu_12_01', 'accad/Male1_B1_StandToWalk', 'accad/Male1_B2_WalkToStand'];
/** The part of the tuned walk that is scored, seconds. */
const SCORED = [0.52, 1.74];
const RAJAGOPAL_LINES = {
  soleus: /^soleus/,
  gastrocnemius: /^gastrocnemius/,
  tibialis_anterior: /^tibialis_anterior/,
  medial_hamstrings: /^semi(membranosus|tendinosus)/,
  biceps_femoris: /^biceps_femoris_long/,
  vastus_lateralis: /^vastus_lateralis/,
  vastus_medius: /^vastus_medialis/,
  rectus_femoris: /^rectus_femoris/,
  gluteus_maximus: /^gluteus_maximus/,
  gluteus_medius: /^gluteus_medius/,
};
const SCHWARTZ_ROWS: Partial<Record<Channel, string>> = {
  rectusFemoris: 'Rectus Femoris',
  semitendinosus: 'Medial Hamstrings',
  bicepsFemoris: 'Lateral Hamstrings',
  tibialisAnterior: 'Anterior Tibialis',
  gastrocnemiusMedialis: 'Medial Gastrocnemius',
};

/** Follow mode against measured people, today and as version 0.1.0 had it. Every figure is with no shift in time. */
export const benchGait: Bench = async () => {
  const data: Data = (file) => nodePlatform.resolve(`$FASCICLE_DATA/${file}`, 'bench gait');
  const runtime = await createRuntime({ backend: 'cpu', threads: 1, onWarning() {} });
  try {
    const [now, released] = [await measureGait(runtime, data, PHYSICS_REVISION), await measureGait(runtime, data, 1)];
    return { figures: { ...now, released }, lines: [...describe(now), '', 'At revision 1:', ...describe(released)] };
  } finally {
    runtime.dispose();
  }
};

export async function measureGait(runtime: Runtime, data: Data, revision: number) {
  const clip = { name: 'walk.bvh', bytes: new TextEncoder().encode(walkAsBvh(data)) };
  const tuned = await traceClip(runtime, { clip }, revision);
  const walks: Trace[] = [];
  for (const name of HELD_OUT) walks.push(await traceClip(runtime, { clip: data(`motion/${name}.bvh`) }, revision));
  const arms = compareMomentArms(data, tuned.figure);
  return {
    heldOut: {
      strides: walks.map(({ strides }) => strides),
      santuz: scoreWalks(
        walks,
        santuzEmg(data, (_, index) => index >= 10),
      ),
      schwartz: scoreWalks(walks, schwartzEmg(data)),
    },
    tuned: scoreOwnWalk(tuned, data),
    momentArms: { near: mean(arms.map(({ isNear }) => Number(isNear))), misses: arms.filter(({ isNear }) => !isNear) },
  };
}

const correlation = (ours: readonly number[], theirs: readonly number[]) =>
  compare(ours, { mean: theirs, spread: undefined }).correlation;
const peak = (values: readonly number[]) => Math.max(...values.map(Math.abs));
const mapValues = <From, To>(record: Record<string, From>, map: (value: From, key: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
const withMean = (channels: Record<string, number>) => ({ mean: mean(Object.values(channels)), channels });

/** Each walk is scored by itself, and the scores are averaged. */
function scoreWalks(walks: readonly Trace[], reference: EmgReference) {
  return withMean(
    mapValues(reference, (envelope, channel) =>
      mean(walks.map((walk) => correlation(walk.meanCycle(CHANNELS[channel as Channel].lines), envelope.mean))),
    ),
  );
}

function schwartzEmg(data: Data): EmgReference {
  const table = readTable<{ variable: string; free_mean: number }>(data, 'gait/emg.csv');
  return mapValues(SCHWARTZ_ROWS, (label) => {
    const curve = table.filter(({ variable }) => variable === label).map((row) => row.free_mean);
    return { mean: overCycle((share) => curveAt(curve, share)), spread: undefined };
  });
}

function scoreOwnWalk({ figure, activity, torque }: Trace, data: Data) {
  const timeOf = (tick: number) => WALK_START + (tick + 1) * TICK_SECONDS;
  const ticks = [...torque('rightFoot', 0).keys()].filter(
    (tick) => timeOf(tick) >= SCORED[0] && timeOf(tick) <= SCORED[1],
  );
  const ours = (values: number[]) => ticks.map((tick) => values[tick]);
  const theirs = (file: string) => {
    const read = readTrial(data, file);
    const times = read('time');
    const share = (tick: number) => (timeOf(tick) - times[0]) / (times[times.length - 1] - times[0]);
    return (column: string) => {
      const values = read(column);
      return ticks.map((tick) => curveAt(values, share(tick)));
    };
  };
  const [emg, moments] = ['electromyography.sto', 'opensim_joint_moments.csv'].map(theirs);
  const activations = mapValues(RAJAGOPAL_LINES, (lines) => ours(activity(lines, 'right')));
  const scale = WALKER.mass / sum(figure.bones.map(({ mass }) => mass));
  return {
    emg: withMean(mapValues(activations, (values, column) => correlation(values, emg(column)))),
    peaks: mapValues(activations, peak),
    /** `peak` is ours over OpenSim's, each for a kilogram of its body. */
    moments: mapValues(COORDINATES, ([bone, axis, sense], coordinate) => {
      const own = ours(torque(bone, axis)).map((value) => sense * scale * value);
      const reference = moments(`${coordinate}_moment`);
      return { correlation: correlation(own, reference), peak: peak(own) / peak(reference) };
    }),
  };
}

function describe({ heldOut, tuned, momentArms }: Awaited<ReturnType<typeof measureGait>>): string[] {
  const list = (values: Record<string, number>) =>
    Object.entries(values)
      .map(([name, value]) => `${name} ${value.toFixed(2)}`)
      .join(', ');
  const score = ({ mean, channels }: ReturnType<typeof withMean>) => `${mean.toFixed(2)} (${list(channels)})`;
  return [
    `held-out walks (${sum(heldOut.strides)} strides) against five of Santuz's walkers: r = ${score(heldOut.santuz)}`,
    `  against Schwartz's children: ${score(heldOut.schwartz)}`,
    `the tuned walk against its own EMG: ${score(tuned.emg)}`,
    `  peak activations: ${list(tuned.peaks)}`,
    `  moments against OpenSim's: ${list(mapValues(tuned.moments, ({ correlation }) => correlation))}`,
    `  their peaks over OpenSim's: ${list(mapValues(tuned.moments, ({ peak }) => peak))}`,
    `moment arms within 20 % or 8 mm of OpenSim's: ${percent(momentArms.near, 0)}`,
  ];
}
