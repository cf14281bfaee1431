import { SKELETON_STEP, STEPS_PER_ACTION } from '../../engine/core/time.ts';
import type { Course } from '../../engine/simulation/motion/course.ts';
import type { Skeleton } from '../../engine/simulation/skeleton/skeleton.ts';
import type { TrainingDescription } from '../../scenes/schema.ts';
import type { Random } from './random.ts';

/** The mean seconds between changes of course. */
const TURN_EVERY = 4;
const PUSH_SECONDS = 0.2;
/** The share of episodes with a load. */
const LOADED = 0.25;
const CARRIERS = ['leftHand', 'rightHand', 'chest'];

/** What a game may do to a character, done at random. */
export class Perturbations {
  constructor(
    private readonly plan: TrainingDescription,
    private readonly pushEvery: number,
    private readonly random: Random,
  ) {}

  beginEpisode(skeleton: Skeleton): void {
    const { plan, random } = this;
    if (plan.load === 0 || random.uniform() > LOADED) return;
    const carriers = bonesOf(skeleton, CARRIERS);
    if (carriers.length > 0) skeleton.loads[carriers[random.below(carriers.length)]] = plan.load * random.uniform();
  }

  beginAction(skeleton: Skeleton, course: Course): void {
    const { plan, random } = this;
    if (plan.steer && this.due(TURN_EVERY)) course.wanted = course.heading + 4 * (random.uniform() - 0.5);
    if (plan.push === 0 || !this.due(this.pushEvery)) return;
    const [angle, force] = [2 * Math.PI * random.uniform(), plan.push * Math.sqrt(random.uniform())];
    const [chest = 0] = bonesOf(skeleton, ['chest']);
    skeleton.pushes.add(chest, [force * Math.sin(angle), 0, force * Math.cos(angle)], PUSH_SECONDS);
  }

  private due(meanSeconds: number): boolean {
    return this.random.uniform() < (STEPS_PER_ACTION * SKELETON_STEP) / meanSeconds;
  }
}

function bonesOf({ figure }: Skeleton, roles: readonly string[]): number[] {
  return [...figure.bones.keys()].filter((bone) => roles.includes(figure.bones[bone].role ?? ''));
}
