import type { Site } from '../../../engine/authoring/emg/sites.ts';
import { mean, sum } from '../../../engine/core/math.ts';
import { findBone } from '../../../engine/simulation/skeleton/edits.ts';
import { StrideEmg } from '../../run/stride-emg.ts';
import type { Setting } from '../../train/play/arena.ts';
import { slopingGround, terracedGround } from '../../train/play/grounds.ts';
import { Random } from '../../train/random.ts';
import { Slides } from './slides.ts';
import type { Trial } from './trial.ts';

/** A normal walk, m/s. */
export const WALK = 1.3;
/** Training's streams have three keys, so these of two are never its own. */
const SEED = 17;
/** Commands are changed at these shares of a second, so that each part of a stride is tried. */
const PHASES = [0, 0.13, 0.27, 0.4];
/** It has turned once its pelvis is this near to the new way, radians. */
const TURNED = Math.PI / 12;
const SLOPE = Math.PI / 18;

export function measureStanding(trial: Trial, seconds: number) {
  const { moments, fell } = trial.begin().play(seconds);
  const spread = (k: number) => {
    const places = moments.slice(moments.length / 10).map(({ place }) => place[k]);
    const middle = mean(places);
    return 1000 * Math.sqrt(mean(places.map((place) => (place - middle) ** 2)));
  };
  return { fell, stepped: moments.some(({ isStanding }) => !isStanding), swayMm: [spread(0), spread(2)] };
}

/** Over five seconds, after five to get there. */
export function measureSpeed(trial: Trial, asked: number, setting?: Setting) {
  const speed = trial.begin(setting).move(asked).play(10).speed(5);
  return {
    asked,
    speed,
    flight: mean(trial.moments.slice(trial.moments.length / 2).map(({ isAirborne }) => +isAirborne)),
  };
}

/** The worst of several tries, seconds. A start is to 90 % of a walk's speed, and a stop to under 0.1 m/s. */
export function measureAgility(trial: Trial) {
  const worst = (time: (wait: number) => number) => Math.max(...PHASES.map(time));
  const standing = (wait: number) => trial.begin().play(0.5 + 8 * wait);
  const walking = (wait: number) =>
    trial
      .begin()
      .move(WALK)
      .play(3 + wait);
  const isRound = (x: number, z: number) => Math.abs(Math.atan2(x, -z)) < TURNED;
  return {
    start: worst((wait) =>
      standing(wait)
        .move(WALK)
        .settle(3, 'velocity', (_, z) => z > 0.9 * WALK),
    ),
    stop: worst((wait) =>
      walking(wait)
        .move(0)
        .settle(3.5, 'velocity', (x, z) => Math.hypot(x, z) < 0.1),
    ),
    turn: worst((wait) => walking(wait).move(WALK, Math.PI).settle(4, 'facing', isRound)),
    turnOnSpot: worst((wait) => {
      standing(wait).arena.course.wanted = Math.PI;
      return trial.settle(4, 'facing', isRound);
    }),
  };
}

/** Each command lasts 1 to 3 s. One in seven is to stand, and the rest are any way, at 0.3 to 3 m/s. @returns The falls. */
export function measureRoaming(trial: Trial, seconds: number, setting?: Setting): number {
  const random = new Random(SEED, 0);
  let falls = 0;
  trial.begin(setting);
  for (let left = seconds; left > 0; ) {
    const lasts = 1 + 2 * random.uniform();
    const speed = random.uniform() < 1 / 7 ? 0 : 0.3 + 2.7 * random.uniform();
    left -= lasts;
    if (!trial.move(speed, 2 * Math.PI * random.uniform()).play(lasts).fell) continue;
    falls++;
    trial.begin(setting);
  }
  return falls;
}

/** Pushes of 0.2 s on the chest, from evenly spread sides, at any part of a stride. @returns How many it survives. */
export function measurePushes(trial: Trial, speed: number, impulse: number, count: number): number {
  const random = new Random(SEED, 1);
  const { multibody, walker } = trial.arena.stepper;
  const survived = Array.from({ length: count }, (_, i) => {
    const way = (2 * Math.PI * (i + random.uniform())) / count;
    trial
      .begin()
      .move(speed)
      .play((speed > 0 ? 2.5 : 0.5) + random.uniform());
    const force = impulse / 0.2;
    multibody.pushes.add(
      findBone(walker.figure, 'chest', 'play'),
      [force * Math.sin(way), 0, force * Math.cos(way)],
      0.2,
    );
    return +!trial.play(3.5).fell;
  });
  return sum(survived);
}

/** Its speed on each slope, and how many of `count` flights of four 10 cm steps it gets to the end of. */
export function measureGround(trial: Trial, count: number) {
  const random = new Random(SEED, 2);
  const onSlope = (heading: number) =>
    trial
      .begin({ ground: slopingGround(SLOPE), heading })
      .move(WALK, heading)
      .play(10)
      .speed(5, heading);
  const flights = (rise: number) => {
    const crossed = Array.from({ length: count }, () => {
      const [start, length] = [1.5 + random.uniform(), 0.5 + random.uniform()];
      const ground = terracedGround(start, Array(4).fill({ length, rise, slope: 0 }));
      const end = start + 3 * length + 1;
      const { fell, moments } = trial
        .begin({ ground })
        .move(WALK)
        .play(2.5 + end / WALK);
      return +(!fell && moments.some(({ place }) => place[2] > end));
    });
    return sum(crossed);
  };
  return {
    up: onSlope(0),
    down: onSlope(Math.PI),
    across: onSlope(Math.PI / 2),
    stepsUp: flights(0.1),
    stepsDown: flights(-0.1),
  };
}

export function measureWalk(trial: Trial, sites: readonly Site[]) {
  const { stepper, activations } = trial.arena;
  trial.begin().move(WALK).play(4);
  const [emg, slides] = [new StrideEmg(sites), new Slides(stepper)];
  stepper.multibody.listsContacts = true;
  trial.play(12, () => {
    emg.sample(stepper.stride, activations);
    slides.sample();
  });
  stepper.multibody.listsContacts = false;
  return { fell: trial.fell, emg: emg.trace.score(), slideMm: 1000 * Math.max(...slides.distances) };
}
