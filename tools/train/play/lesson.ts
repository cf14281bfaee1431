import type { HumanOptions } from '../../../engine/authoring/human/options.ts';
import { SPEEDS } from '../../../engine/simulation/play/steering.ts';
import { findBone, type Load } from '../../../engine/simulation/skeleton/edits.ts';
import type { Random } from '../random.ts';
import type { Arena } from './arena.ts';
import { slopingGround, terracedGround } from './grounds.ts';

/** Every other environment has one of these, and the rest the default human. */
export const BUILDS: readonly HumanOptions[] = [
  { height: 1.5, mass: 50 },
  { height: 2, mass: 110 },
  { height: 1.55, mass: 80 },
  { height: 1.97, mass: 66 },
  { height: 1.6, mass: 52 },
  { height: 1.85, mass: 90 },
  { height: 1.9, mass: 78 },
  { height: 1.75, mass: 105 },
];

/** At full difficulty: N s for the default human, radians, metres, and kilograms. */
const HARDEST = { push: 66, slope: 0.21, step: 0.12, load: 22 };
/** The chances that an episode has each. */
const CHANCES = { slope: 0.18, terraces: 0.24, load: 0.2, shoves: 0.3, steady: 0.25 };
const PUSH_SECONDS = 0.2;
const CARRIED = [['chest'], ['chest'], ['leftHand', 'rightHand'], ['leftHand'], ['rightHand']];

/** What befalls a character in one episode of training: its ground and load, its commands, and pushes. */
export class Lesson {
  private readonly kind: 'shoved' | 'steady' | 'roaming';
  private readonly ground: 'level' | 'slope' | 'terraces';
  private nextCommand = 0;
  private nextPush: number;

  /** @param difficulty From 0 to 1. */
  constructor(
    private readonly arena: Arena,
    private readonly random: Random,
    private readonly difficulty: number,
  ) {
    const [kind, ground] = [random.uniform(), random.uniform()];
    this.kind = kind < CHANCES.shoves ? 'shoved' : kind < CHANCES.shoves + CHANCES.steady ? 'steady' : 'roaming';
    const rough = this.kind === 'shoved' ? 4 * ground : ground;
    this.ground = rough < CHANCES.slope ? 'slope' : rough < CHANCES.slope + CHANCES.terraces ? 'terraces' : 'level';
    this.nextPush = this.kind === 'shoved' ? this.between(0.5, 2.5) : this.between(2, 40);
    arena.begin({ ground: this.layGround(), loads: this.pickLoads(), heading: this.pickHeading(0, Math.PI) });
  }

  /** Call it before each action. */
  advance(): void {
    const { seconds } = this.arena;
    if (seconds >= this.nextCommand) this.command();
    if (seconds >= this.nextPush) this.push();
  }

  private command(): void {
    const { arena, random, kind } = this;
    const stands = random.uniform() < { shoved: 0.3, steady: 0.08, roaming: 0.16 }[kind];
    const runs = random.uniform() < (kind === 'shoved' || this.ground !== 'level' ? 0.15 : 0.45);
    const walk = kind === 'roaming' || random.uniform() < 0.4 ? this.between(0.25, 2) : this.between(1.05, 1.55);
    const speed = stands ? 0 : runs ? this.between(2, SPEEDS.most) : walk;
    const turn = kind === 'roaming' && random.uniform() < 0.7 ? Math.PI : 0.4;
    const heading = this.pickHeading(arena.course.heading, turn);
    arena.command.set([speed * Math.sin(heading), speed * Math.cos(heading)]);
    if (stands && kind === 'roaming' && random.uniform() < 0.3) arena.course.wanted = heading;
    this.nextCommand = arena.seconds + (kind === 'roaming' ? this.between(1, 3) : stands ? 4 : this.between(5, 9));
  }

  /** Terraces are mostly crossed, not walked along. */
  private pickHeading(from: number, turn: number): number {
    const crosses = this.ground === 'terraces' && this.random.uniform() < 0.8;
    return crosses ? this.between(-0.7, 0.7) : from + this.between(-turn, turn);
  }

  private push(): void {
    const { walker, multibody } = this.arena.stepper;
    const isShoved = this.kind === 'shoved';
    const impulse = this.ease(HARDEST.push) * (isShoved ? this.between(0.5, 1) : this.between(0.1, 0.6));
    const force = (impulse * Math.min(walker.stiffening ** 0.6, 1.2)) / PUSH_SECONDS;
    const way = this.between(-Math.PI, Math.PI);
    const bone = findBone(walker.figure, this.random.uniform() < 0.8 ? 'chest' : 'hips', 'play');
    multibody.pushes.add(bone, [force * Math.sin(way), 0, force * Math.cos(way)], PUSH_SECONDS);
    this.nextPush = this.arena.seconds + (isShoved ? this.between(2, 3.2) : this.between(4, 20));
  }

  private layGround() {
    if (this.ground === 'level') return undefined;
    if (this.ground === 'slope') return slopingGround(this.ease(HARDEST.slope) * this.between(0.5, 1));
    let sign = 1;
    const terraces = Array.from({ length: 12 }, () => {
      if (this.random.uniform() < 0.4) sign = -sign;
      const [size, isRamp] = [sign * this.between(0.6, 1), this.random.uniform() < 0.25];
      return isRamp
        ? { length: this.between(1.5, 3), rise: 0, slope: size * this.ease(HARDEST.slope) }
        : { length: this.between(0.45, 2), rise: size * this.ease(HARDEST.step), slope: 0 };
    });
    return terracedGround(this.between(0.5, 1.5), terraces);
  }

  private pickLoads(): Load[] {
    if (this.random.uniform() > CHANCES.load) return [];
    const bones = CARRIED[this.random.below(CARRIED.length)];
    const isLopsided = bones.length === 1 && bones[0] !== 'chest';
    const mass = this.ease(HARDEST.load) * this.between(isLopsided ? 0.2 : 0.6, 1);
    return bones.map((bone) => ({ bone, mass: mass / bones.length }));
  }

  private ease(hardest: number): number {
    return hardest * (0.4 + 0.6 * this.difficulty);
  }

  private between(least: number, most: number): number {
    return least + (most - least) * this.random.uniform();
  }
}
