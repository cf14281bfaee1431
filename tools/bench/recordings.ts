import { loadBody } from '../../api/load-body.ts';
import { loadMotion } from '../../api/load-motion.ts';
import { packagePath } from '../../api/node/package-path.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { Runtime } from '../../api/runtime.ts';
import { loadScene, type Scene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import { type Poses, restPoses } from '../../engine/core/geometry/poses.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { createRetargeter, mapLines } from '../../engine/simulation/anatomy/retarget.ts';
import { clipSeconds, samplePosture } from '../../engine/simulation/motion/clip.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { poseFigure } from '../../engine/simulation/skeleton/kinematics.ts';
import { measureTissue, type TissueFigures } from '../../engine/simulation/tissue/measure.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { warn } from '../cli/terminal.ts';
import { type BenchOptions, type SolverSetup, sceneOf } from './bench.ts';

// A recording is what drives the tissue, tick by tick. Tissue never feeds back, so one recording serves any solver settings.

export interface Frame {
  readonly poses: Poses;
  /** One a muscle. */
  readonly activations: readonly number[];
}

export type Recording = readonly Frame[];

/** A scene's first character. */
export interface Subject {
  readonly scene: Scene;
  readonly figure: Figure;
  readonly body: Body;
}

export async function loadSubject(options: Pick<BenchOptions, 'scene' | 'quality'>): Promise<Subject> {
  const scene = await loadScene(nodePlatform, sceneOf(options), { tissue: false });
  const body = await loadBody(nodePlatform, scene.characters[0], { quality: options.quality, onWarning: warn });
  if (!body) throw new InputError(scene.file, 'its first character has no anatomy', 'Give a scene with one.');
  return { scene, figure: scene.characters[0].figure, body };
}

/** The scene as it really runs, under its own controller. */
export async function recordScene({ scene, figure, body }: Subject, seconds: number): Promise<Recording> {
  const runtime = new Runtime(nodePlatform, { onWarning: warn });
  const [character] = await runtime.load(scene);
  const { Musculoskeleton, Skeleton } = runtime.world.components;
  const activations = Musculoskeleton.activations[character.entity];
  const retarget = retargeter({ figure, body });
  const lines = mapLines(body, figure);
  const recording = Array.from({ length: Math.round(seconds / TICK_SECONDS) }, () => {
    runtime.step();
    const means = lines.map((own) => own.reduce((mean, line) => mean + activations[line] / own.length, 0));
    return { poses: retarget(Skeleton.poses[character.entity]), activations: means };
  });
  runtime.dispose();
  return recording;
}

/** One pass of a shipped clip, played without dynamics, with each muscle at the activation given for its name. */
export async function recordClip(
  subject: Subject,
  name: string,
  activationOf: (muscle: string) => number,
): Promise<Recording> {
  const { figure, body } = subject;
  const { reference } = await loadMotion(nodePlatform, figure, {
    file: packagePath('assets', 'clips', `${name}.json`),
  });
  const retarget = retargeter(subject);
  const activations = body.muscles.map((muscle) => (muscle.lines.length > 0 ? activationOf(muscle.name) : 0));
  return Array.from({ length: Math.round(clipSeconds(reference) / TICK_SECONDS) + 1 }, (_, tick) => ({
    poses: retarget(poseFigure(figure, samplePosture(reference, tick * TICK_SECONDS))),
    activations,
  }));
}

export function retargeter({ figure, body }: Pick<Subject, 'figure' | 'body'>): (figurePoses: Poses) => Poses {
  const retarget = createRetargeter(body, figure);
  return (figurePoses) => {
    const poses = restPoses(body.rig.bones.length);
    retarget(figurePoses, poses);
    return poses;
  };
}

/** A tissue that has settled in the first frame. */
export function startTissue({ backend, settings }: SolverSetup, body: Body, first: Frame): Tissue {
  const tissue = new Tissue(backend, packTissue(body, settings));
  tissue.activations.set(first.activations);
  tissue.settle(first.poses);
  return tissue;
}

export function play(tissue: Tissue, { poses, activations }: Frame): void {
  tissue.activations.set(activations);
  tissue.step(poses);
}

/** Plays the recording, and gives the figures of every tick, or of one in `every`. */
export async function playMeasured(tissue: Tissue, recording: Recording, every = 1): Promise<TissueFigures[]> {
  const figures: TissueFigures[] = [];
  for (const [tick, frame] of recording.entries()) {
    play(tissue, frame);
    if (tick % every === 0) figures.push(measureTissue(tissue.packed, await tissue.readShape(), frame.poses));
  }
  return figures;
}

export const held = (frame: Frame, ticks: number): Recording => new Array<Frame>(ticks).fill(frame);
