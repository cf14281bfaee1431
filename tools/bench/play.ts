import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Character, createRuntime, type Runtime, type SpawnOptions } from '../../api/node/index.ts';
import { mean } from '../../engine/core/math.ts';
import { TICK_SECONDS, TICKS_PER_SECOND } from '../../engine/core/time.ts';
import { Score } from '../../engine/simulation/control/score.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { jointAngle } from '../../engine/simulation/skeleton/dofs.ts';
import { rotationAt, spinAt, velocityBetween } from '../../engine/simulation/skeleton/kinematics.ts';
import { squaredLength } from '../../engine/simulation/skeleton/rotations.ts';
import { rowOf } from '../../engine/simulation/world.ts';
import { withProgress } from '../cli/terminal.ts';
import { hardwareOf } from '../run/report.ts';
import { type Bench, median } from './bench.ts';

/** A character is on its clip while its joints are within this of it on average, degrees. */
const ON_CLIP = 8;
/** A clip that loops is played this far beyond its seam, and for this long at least, seconds. */
const LOOPED = { beyond: 1, least: 4 };
/** A push is spread over a tenth of a second, and has shaken the neck within this many ticks. */
const BLOW_TICKS = 8;
const DEGREES = 180 / Math.PI;
/** Forward, backward, and to each side. */
const WAYS = [
  [0, 0, 1],
  [0, 0, -1],
  [1, 0, 0],
  [-1, 0, 0],
];

/** Assisted characters, left alone and hit. `seconds` cuts each clip short. */
export const benchPlay: Bench = ({ seconds = Number.POSITIVE_INFINITY }) =>
  withProgress('measuring', async (progress) => {
    const files = listClips();
    const clips = [];
    for (const clip of files) {
      progress(clips.length / files.length, basename(clip));
      clips.push({ clip: basename(clip), ...(await measureTracking({ clip, loop: clip.endsWith('_Loop') }, seconds)) });
    }
    const walk = await measureTracking({}, 5);
    const each = async (bone: string, impulse: number, watch: number) => {
      const hits = [];
      for (const way of WAYS)
        hits.push(
          await measureHit(
            bone,
            way.map((share) => share * impulse),
            watch,
          ),
        );
      return hits;
    };
    const [chest, hand, thrown] = [
      await each('chest', 60, 2.5),
      await each('rightHand', 15, 1.5),
      await each('chest', 300, 9),
    ];
    const [ragdoll, costRatio] = [await measureRagdoll(), await measureCost()];
    const within = clips.filter(({ jointDeg, fell }) => jointDeg <= ON_CLIP && !fell).length;
    const fallen = clips.filter(({ fell }) => fell).map(({ clip }) => clip);
    const peakForce = Math.max(...[...clips, walk, ...chest, ...thrown].map((run) => run.peakForce));
    const range = (hits: typeof chest, key: keyof (typeof chest)[number], scale = 1) => {
      const values = hits.map((hit) => scale * Number(hit[key]));
      return `${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)}`;
    };
    const falls = (hits: typeof chest) => `${hits.filter(({ fell }) => fell).length} of ${hits.length} fall`;
    return {
      figures: {
        within,
        fallen,
        peakForce,
        walk,
        chest,
        hand,
        thrown,
        ragdoll,
        costRatio,
        clips,
        hardware: hardwareOf(undefined),
      },
      lines: [
        clips.length > 0
          ? `undisturbed: ${within} of ${clips.length} clips within ${ON_CLIP}° (median ${median(clips.map(({ jointDeg }) => jointDeg)).toFixed(1)}°); fell: ${fallen.join(', ') || 'none'}`
          : 'undisturbed: set FASCICLE_DATA to measure its clips',
        `assist: ${walk.meanForce.toFixed(3)} body weights on average in the walk, and ${peakForce.toFixed(2)} at most`,
        `60 N s on the chest: the head moves ${range(chest, 'headMoved', 100)} cm, back in ${range(chest, 'backSeconds')} s; ${falls(chest)}`,
        `15 N s on a hand: it moves ${range(hand, 'boneMoved', 100)} cm, and the hips ${range(hand, 'rootMoved', 100)} cm; ${falls(hand)}`,
        `300 N s: ${falls(thrown)}, back in ${range(thrown, 'backSeconds')} s; the fastest joint turns ${range(thrown, 'stepDeg')}° in a tick, ${range(thrown, 'laterStepDeg')}° once the blow is over, and ${range(thrown, 'risingStepDeg')}° once it is down`,
        `ragdoll: its fastest joint turns ${ragdoll.spin.toFixed(3)} rad/s, and the worst is ${ragdoll.pastLimitDeg.toFixed(1)}° past its limit`,
        `a tick costs ${costRatio.toFixed(2)} times a posed one's, on ${hardwareOf(undefined)}`,
      ],
    };
  });

function listClips(): string[] {
  const data = process.env.FASCICLE_DATA;
  if (!data) return [];
  const [folder, model] = [join(data, 'motion', 'accad'), join(data, 'characters', 'human-base-animations.glb')];
  const glb = readFileSync(model);
  const { animations }: { animations: { name: string }[] } = JSON.parse(
    glb.toString('utf8', 20, 20 + glb.readUInt32LE(12)),
  );
  const recordings = readdirSync(folder).filter((name) => name.endsWith('.bvh'));
  return [...recordings.map((name) => join(folder, name)), ...animations.map(({ name }) => `${model}#${name}`)];
}

async function withCharacter<Result>(options: SpawnOptions, use: (character: Character, runtime: Runtime) => Result) {
  const runtime = await createRuntime({ onWarning() {} });
  try {
    return use(await runtime.spawn('follow', { tissue: false, skeleton: 'assisted', ...options }), runtime);
  } finally {
    runtime.dispose();
  }
}

/** Scores the ticks at which it is called, against the clip where it has got to. */
function scorer({ world }: Runtime, { entity }: Character) {
  const { Musculoskeleton, Playback, Skeleton } = world.components;
  const { motion, course } = rowOf(Playback, entity);
  const score = new Score(rowOf(Skeleton, entity), Musculoskeleton.totals[entity], motion.reference, course);
  return () => {
    score.sample((world.tick - Playback.startTick[entity]) * TICK_SECONDS);
    return score;
  };
}

export const measureTracking = (options: SpawnOptions, most: number) =>
  withCharacter(options, (character, runtime) => {
    const { Assist, Playback } = runtime.world.components;
    const { reference } = Playback.motion[character.entity];
    const pass = clipSeconds(reference);
    const seconds = Math.min(reference.loop ? Math.max(pass + LOOPED.beyond, LOOPED.least) : pass, most);
    const sample = scorer(runtime, character);
    let fell = false;
    while (runtime.time < seconds) {
      runtime.step();
      fell = sample().fell || character.state !== 'upright' || fell;
    }
    const { steps, force, peakForce } = Assist.totals[character.entity];
    return { seconds, jointDeg: sample().tracking().jointDeg, fell, meanForce: force / steps, peakForce };
  });

/** A walker is hit after a second. Distances are from a twin that was left alone, at their greatest, in metres. */
export async function measureHit(bone: string, impulse: readonly number[], seconds: number) {
  const ticks = seconds * TICKS_PER_SECOND;
  const film = (shove: readonly number[]) =>
    withCharacter({}, (character, runtime) => {
      const { Assist, Display, Skeleton } = runtime.world.components;
      const { posture, velocity } = Skeleton.state[character.entity];
      while (runtime.time < 1) runtime.step();
      character.push(shove, bone);
      const turns = velocity.slice();
      const frames = Array.from({ length: ticks }, () => {
        runtime.step();
        velocityBetween(Display.lastPosture[character.entity], posture, 1, turns);
        const step =
          DEGREES * Math.sqrt(Math.max(...character.figure.bones.map((_, i) => squaredLength(turns, spinAt(i)))));
        const isOn = character.state === 'upright' && scorer(runtime, character)().tracking().jointDeg <= ON_CLIP;
        return {
          places: [bone, 'head', undefined].map((name) => character.jointPosition(name)),
          state: character.state,
          isOn,
          step,
        };
      });
      return { frames, peakForce: Assist.totals[character.entity].peakForce };
    });
  const [{ frames, peakForce }, twin] = [await film(impulse), await film([0, 0, 0])];
  const [boneMoved, headMoved, rootMoved] = [0, 1, 2].map((i) =>
    Math.max(
      ...frames.map(({ places }, tick) => Math.hypot(...places[i].map((x, k) => x - twin.frames[tick].places[i][k]))),
    ),
  );
  const down = frames.findIndex(({ state }) => state === 'down');
  return {
    boneMoved,
    headMoved,
    rootMoved,
    peakForce,
    fell: frames.some(({ state }) => state !== 'upright'),
    backSeconds: (frames.findLastIndex(({ isOn }) => !isOn) + 1) * TICK_SECONDS,
    stepDeg: Math.max(...frames.map(({ step }) => step)),
    laterStepDeg: Math.max(...frames.slice(BLOW_TICKS).map(({ step }) => step)),
    risingStepDeg: Math.max(0, ...frames.slice(down < 0 ? ticks : down).map(({ step }) => step)),
  };
}

export const measureRagdoll = () =>
  withCharacter({}, (character, runtime) => {
    character.assist = 0;
    for (const muscle of character.muscles) muscle.strength = 0;
    while (runtime.time < 10) runtime.step();
    const { posture, velocity } = runtime.world.components.Skeleton.state[character.entity];
    const beyond = character.figure.bones.map(({ joint }, bone) => {
      if (joint.type === 'ball')
        return 2 * Math.acos(Math.min(Math.abs(posture[rotationAt(bone) + 3]), 1)) - joint.maxAngle;
      if (joint.type !== 'hinge') return 0;
      const angle = jointAngle({ bone, axis: joint.axis }, posture);
      return Math.max(joint.range[0] - angle, angle - joint.range[1]);
    });
    return {
      state: character.state,
      spin: Math.max(...velocity.map(Math.abs)),
      pastLimitDeg: DEGREES * Math.max(...beyond),
    };
  });

/** In processor time, in turns, once both are warm. */
async function measureCost(): Promise<number> {
  const time = (skeleton: 'posed' | 'assisted') =>
    withCharacter({ skeleton }, (_, runtime) => {
      const start = process.cpuUsage();
      while (runtime.time < 10) runtime.step();
      return process.cpuUsage(start).user;
    });
  const ratios = [];
  for (let round = 0; round < 4; round++) ratios.push((await time('assisted')) / (await time('posed')));
  return mean(ratios.slice(1));
}
