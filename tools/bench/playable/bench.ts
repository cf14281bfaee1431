import { loadEmg } from '../../../api/load-emg.ts';
import { readGaitController } from '../../../api/load-player.ts';
import { createRuntime } from '../../../api/node/index.ts';
import { nodePlatform } from '../../../api/node/platform.ts';
import { loadScene } from '../../../api/scene.ts';
import type { Site } from '../../../engine/authoring/emg/sites.ts';
import type { HumanOptions } from '../../../engine/authoring/human/options.ts';
import type { GaitController } from '../../../engine/simulation/play/policy.ts';
import type { Load } from '../../../engine/simulation/skeleton/edits.ts';
import { withProgress } from '../../cli/terminal.ts';
import { hardwareOf } from '../../run/report.ts';
import { prepareBuild } from '../../train/play/arena.ts';
import { type Bench, median } from '../bench.ts';
import {
  measureAgility,
  measureGround,
  measurePushes,
  measureRoaming,
  measureSpeed,
  measureStanding,
  measureWalk,
  WALK,
} from './rows.ts';
import { Trial } from './trial.ts';

const SPEEDS = [0.3, 0.6, 1, 1.4, 1.8, 2.2, 2.6, 3];
const [PUSHES, FLIGHTS] = [20, 10];
/** The first two builds are among training's. */
const BODIES: Record<string, { build?: HumanOptions; loads?: Load[] }> = {
  '1.5 m, 50 kg': { build: { height: 1.5, mass: 50 } },
  '2 m, 110 kg': { build: { height: 2, mass: 110 } },
  '1.62 m, 88 kg': { build: { height: 1.62, mass: 88 } },
  '1.84 m, 60 kg': { build: { height: 1.84, mass: 60 } },
  '20 kg on the chest': { loads: [{ bone: 'chest', mass: 20 }] },
  '10 kg in each hand': { loads: ['leftHand', 'rightHand'].map((bone) => ({ bone, mass: 10 })) },
};

/** The playable character, with its policy and with that at zero. `seconds` is how long it roams. */
export const benchPlayable: Bench = async ({ seconds = 600, controller: file }) => {
  const scene = await loadScene(nodePlatform, 'play', { controller: file });
  const [character] = scene.characters;
  const controller = await readGaitController(nodePlatform, character.unloaded, character.controllerFile ?? '');
  const sites = await loadEmg(nodePlatform, character, scene.file);
  const trained = await measurePlayable(controller, sites, seconds);
  const untrained = await measurePlayable(undefined, sites, seconds);
  const tickRatio = await measureCost(file);
  const hardware = hardwareOf(undefined);
  return {
    figures: { playable: { ...trained, tickRatio, untrained }, hardware },
    lines: [
      'playable:',
      ...describePlayable(trained),
      `  a tick costs ${tickRatio.toFixed(2)} times the walk's, on ${hardware}`,
      "playable, with the policy's output at zero:",
      ...describePlayable(untrained),
    ],
  };
};

export const measurePlayable = (controller: GaitController | undefined, sites: readonly Site[], seconds: number) =>
  withProgress(controller ? 'playing' : 'playing with no policy', async (progress) => {
    const bodies = [];
    for (const [name, { build = {}, loads }] of Object.entries(BODIES)) {
      progress(bodies.length / 20, name);
      const trial = new Trial(await prepareBuild(build), controller);
      const [walk, run] = [WALK, 3].map((asked) => measureSpeed(trial, asked, { loads }).speed);
      bodies.push({ name, walk, run, falls: measureRoaming(trial, seconds / 10, { loads }) });
      trial.arena.dispose();
    }
    progress(0.3, 'the default human');
    const trial = new Trial(await prepareBuild({}), controller);
    const figures = {
      seconds,
      standing: measureStanding(trial, seconds / 10),
      speeds: SPEEDS.map((asked) => measureSpeed(trial, asked)),
      ...measureAgility(trial),
      falls: measureRoaming(trial, seconds),
      pushes: { standing: measurePushes(trial, 0, 50, PUSHES), walking: measurePushes(trial, WALK, 50, PUSHES) },
      ground: measureGround(trial, FLIGHTS),
      walk: measureWalk(trial, sites),
      bodies,
    };
    trial.arena.dispose();
    return figures;
  });

export function describePlayable(figures: Awaited<ReturnType<typeof measurePlayable>>): string[] {
  const { seconds, standing, speeds, start, stop, turn, turnOnSpot, falls, pushes, ground, walk, bodies } = figures;
  const time = (taken: number) => (Number.isFinite(taken) ? `${taken.toFixed(2)} s` : 'failed');
  const pace = (speed: number) => (speed === 0 ? 'a fall' : speed.toFixed(2));
  const [across, along] = standing.swayMm.map((sway) => sway.toFixed(1));
  const stood = standing.fell ? 'it falls' : standing.stepped ? 'it steps' : 'no step';
  const runsFrom = speeds.find(({ speed, flight }) => speed > 0 && flight > 0.02)?.asked;
  return [
    `standing ${seconds / 10} s: ${stood}, and a sway of ${across} mm across and ${along} along (rms)`,
    `speed, m/s: ${speeds.map(({ asked, speed }) => `${asked} gives ${pace(speed)}`).join(', ')}; flight from ${runsFrom ?? 'none'}`,
    `start ${time(start)}, stop ${time(stop)}, turn round ${time(turn)}, and on the spot ${time(turnOnSpot)}`,
    `${seconds} s of random commands: ${falls} falls`,
    `50 N s on the chest: ${pushes.standing} of ${PUSHES} survived standing, and ${pushes.walking} walking`,
    `10° at ${WALK} m/s: ${pace(ground.up)} up, ${pace(ground.down)} down, ${pace(ground.across)} across`,
    `flights of 10 cm steps: ${ground.stepsUp} of ${FLIGHTS} up, and ${ground.stepsDown} down`,
    ...bodies.map(
      (body) =>
        `${body.name}: ${WALK} gives ${pace(body.walk)}, 3 gives ${pace(body.run)}; ${body.falls} falls in ${seconds / 10} s`,
    ),
    walk.fell
      ? 'a normal walk: it falls'
      : `a normal walk: EMG correlation ${walk.emg?.correlation?.toFixed(3)}; a planted foot slides ${walk.slideMm.toFixed(1)} mm at most`,
  ].map((line) => `  ${line}`);
}

/** In processor time, in turns, once both are warm. */
async function measureCost(controller: string | undefined): Promise<number> {
  const [walking, playing] = [await createRuntime(), await createRuntime()];
  await walking.spawn('walk', { tissue: false });
  (await playing.spawn('play', { tissue: false, controller })).move([0, WALK]);
  const ratios = Array.from({ length: 9 }, () => {
    const [walk, play] = [walking, playing].map((runtime) => {
      const start = process.cpuUsage();
      for (let tick = 0; tick < 600; tick++) runtime.step();
      return process.cpuUsage(start).user;
    });
    return play / walk;
  });
  for (const runtime of [walking, playing]) runtime.dispose();
  return median(ratios.slice(4));
}
