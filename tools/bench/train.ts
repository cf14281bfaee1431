import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { withProgress } from '../cli/terminal.ts';
import { hardwareOf } from '../run/report.ts';
import { Agent } from '../train/agent.ts';
import { Evaluator } from '../train/evaluator.ts';
import { bearLoad, endure, turnRates, withstandPushes } from '../train/robustness.ts';
import type { Task } from '../train/task.ts';
import { loadTask, readController } from '../train/task.ts';
import { train } from '../train/train.ts';
import type { Bench, BenchResult } from './bench.ts';

/** The first rounds wait on the compiler. Together these end before the first trials. */
const ROUNDS = { warmUp: 2, timed: 3 };

/** How fast the trainer runs on one worker and on more, how soon it learns, and what the scene's controller stands. */
export const benchTrain: Bench = (options) =>
  withProgress('measuring', async (progress) => {
    const scene = await loadScene(nodePlatform, options.scene ?? 'walk');
    const { task } = await loadTask(scene);
    const { controllerFile } = scene.characters[0];
    const { threads = 2, seconds = 60, seeds = 3 } = options;
    const one = await samplesPerSecond(task, 1);
    const many = threads > 1 ? await samplesPerSecond(task, threads) : one;
    const survivedAt: (number | undefined)[] = [];
    for (let seed = 1; seed <= seeds; seed++) {
      progress(seed / (seeds + 2), `seed ${seed}`);
      survivedAt.push(await samplesToSurvive(task, seed, threads));
    }
    const controller = controllerFile && (await readController(controllerFile, task));
    const proof = controller
      ? await Evaluator.use(task, controller, (evaluator) => prove(evaluator, seconds))
      : undefined;
    const hardware = hardwareOf(undefined);
    const speed = { samplesPerSecond: { one, many }, threads, speedup: many / one };
    return {
      figures: { ...speed, survivedAt, ...proof?.figures, hardware },
      lines: [
        `${one.toFixed(0)} samples a second on one worker and ${many.toFixed(0)} on ${threads}: ${(many / one).toFixed(2)} ×`,
        ...survivedAt.map(
          (at, i) => `seed ${i + 1} ${at ? `survives every trial after ${at} samples` : 'never survives'}`,
        ),
        ...(proof?.lines ?? []),
        `on ${hardware}`,
      ],
    };
  });

/** The pace of a long run, so without the early rounds' extra work on the muscle network. */
async function samplesPerSecond(task: Task, threads: number): Promise<number> {
  const agent = new Agent({ ...task, plan: { ...task.plan, samples: Number.MAX_SAFE_INTEGER } }, 1);
  const marks: { ms: number; samples: number }[] = [];
  for await (const _ of train(agent, { threads })) {
    agent.history.borrowed = true;
    if (marks.push({ ms: performance.now(), samples: agent.history.samples }) === ROUNDS.warmUp + ROUNDS.timed) break;
  }
  const [first, last] = [marks[ROUNDS.warmUp - 1], marks[marks.length - 1]];
  return (1000 * (last.samples - first.samples)) / (last.ms - first.ms);
}

async function samplesToSurvive(task: Task, seed: number, threads: number): Promise<number | undefined> {
  const agent = new Agent(task, seed);
  for await (const _ of train(agent, { threads })) if (agent.history.polishFrom !== undefined) break;
  return agent.history.best?.survived === 1 ? agent.history.samples : undefined;
}

/** Only what the scene trains for is tried. */
export function prove(evaluator: Evaluator, seconds: number): BenchResult {
  const { plan } = evaluator.task;
  const endurance = endure(evaluator, seconds);
  const pushes = plan.push > 0 ? withstandPushes(evaluator) : undefined;
  const turns = plan.steer ? turnRates(evaluator) : undefined;
  const borne = plan.load > 0 ? bearLoad(evaluator) : undefined;
  const load = borne && { ...borne, lines: borne.lines.slice(0, 5) };
  const bearers = load?.lines.map(({ name, empty, loaded }) => `${name} ${empty.toFixed(2)} to ${loaded.toFixed(2)}`);
  const lines = [
    `${endurance.survived} of ${endurance.starts} starts last ${seconds} s`,
    `the ground force peaks at ${endurance.peakGroundForce.toFixed(2)} body weights`,
    pushes && `it survives ${pushes.survived} of ${pushes.count} pushes of ${pushes.newtons} N`,
    turns && `it turns left at ${turns[0].toFixed(1)}° a second, and right at ${turns[1].toFixed(1)}°`,
    load && `it ${load.survived ? 'carries' : 'falls with'} ${load.kilograms} kg in one hand: ${bearers?.join(', ')}`,
  ];
  return { figures: { endurance, pushes, turnRates: turns, load }, lines: lines.filter((line) => line !== undefined) };
}
