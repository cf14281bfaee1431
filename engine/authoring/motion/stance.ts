import { vec3d } from 'wgpu-matrix';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { bendToe, boxCorners, type Footing, type Leg, toeBend } from '../../simulation/skeleton/leg.ts';
import { delayKeys, type Key, numberKeys, sampleLoop } from './curves.ts';
import { fromEuler } from './euler.ts';

/** What one foot does on the floor. */
export const stanceSchema = z.strictObject({
  /** The ankle's x and z with the foot flat, metres. */
  at: z.tuple([z.number().min(-10).max(10), z.number().min(-10).max(10)]),
  /** Degrees about Y. */
  turn: z.number().min(-90).max(90).default(0),
  /** The floor's upward push, in body weights. The foot is planted wherever this is above 0. */
  load: numberKeys(0, 10),
  /** Degrees: back on the heel below 0, up on the toes above it. */
  roll: numberKeys(-90, 90).default([[0, 0]]),
  /** Where along the sole the floor pushes, from 0 at the heel to 1 at the tips of the toes. */
  pressure: numberKeys(0, 1).default([[0, 0.4]]),
});

export type Stance = Pick<z.infer<typeof stanceSchema>, 'at' | 'turn'> &
  Record<'load' | 'roll' | 'pressure', readonly Key[]>;

/** One frame of a planted foot, on a treadmill: the floor moves back at the clip's speed, so that the cycle closes. */
export interface Contact extends Footing {
  readonly load: number;
  /** The centre of pressure. */
  readonly pressure: Float64Array;
}

/** The other foot, doing the same `delay` of a cycle later. */
export function mirrorStance({ at, turn, load, roll, pressure }: Stance, delay: number, travel: number): Stance {
  const later = (keys: readonly Key[]) => delayKeys(keys, delay);
  return {
    at: [-at[0], at[1] + delay * travel],
    turn: -turn,
    load: later(load),
    roll: later(roll),
    pressure: later(pressure),
  };
}

interface Cycle {
  readonly steps: number;
  /** Metres, before scaling. */
  readonly travel: number;
  /** From the clip's lengths to the figure's. */
  readonly scale: number;
}

/** A contact a frame, and nothing while the foot is in the air. It rolls from corner to corner of its own boxes. */
export function rollFoot(figure: Figure, leg: Leg, stance: Stance, cycle: Cycle, place: string) {
  const { steps, travel, scale } = cycle;
  const loads = Array.from({ length: steps }, (_, step) => sampleLoop(stance.load, step / steps)[0]);
  const isDown = (step: number) => loads[step % steps] > 1e-9;
  const landings = [...loads.keys()].filter((step) => isDown(step) && !isDown(step + steps - 1));
  if (landings.length !== 1 && !(travel === 0 && loads.every((_, step) => isDown(step)))) {
    const remedy = 'Give `load` one stretch above 0. A foot may stay down only in a clip with no travel.';
    throw new InputError(place, `the foot lands ${landings.length} times a cycle`, remedy);
  }
  const [landing = 0] = landings;
  const flat = shapeFoot(figure, leg, stance.turn, 0);
  const footprint = vec3d.create(stance.at[0] * scale, 0, stance.at[1] * scale);
  const [heel, tip] = soleEnds(figure, leg, stance.turn).map((end) => vec3d.add(footprint, end));
  const contacts: (Contact | undefined)[] = loads.map(() => undefined);
  let [before, ankle] = [flat, footprint];
  for (let step = landing; step < landing + steps && isDown(step); step++) {
    const phase = (step % steps) / steps;
    const shape = shapeFoot(figure, leg, stance.turn, sampleLoop(stance.roll, phase)[0]);
    const heights = shape.corners.map(([, y], i) => y + before.corners[i][1]);
    const pivot = heights.indexOf(Math.min(...heights));
    ankle = vec3d.add(ankle, vec3d.subtract(before.corners[pivot], shape.corners[pivot]));
    ankle[1] = -Math.min(...shape.corners.map(([, y]) => y));
    const treadmill = [0, 0, (-travel * scale * step) / steps];
    const pressure = vec3d.add(vec3d.lerp(heel, tip, sampleLoop(stance.pressure, phase)[0]), treadmill);
    const { rotation, bend } = shape;
    contacts[step % steps] = {
      ankle: vec3d.add(ankle, treadmill),
      rotation,
      bend,
      load: loads[step % steps],
      pressure,
    };
    before = shape;
  }
  return contacts;
}

/** The corners of the foot and its toes, from the ankle. The toes stay flat while they can. */
function shapeFoot({ bones }: Figure, leg: Leg, turn: number, roll: number) {
  const { foot, toes } = leg;
  const rotation = fromEuler('YX', [turn, roll]);
  const bend = toeBend(leg, (roll * Math.PI) / 180);
  const toeCorners = toes.flatMap(({ bone, hinge }) => {
    const centre = [...hinge.centre];
    const bent = (corner: Float64Array) => vec3d.transformQuat(vec3d.subtract(corner, centre), bendToe(hinge, bend));
    return boxCorners(bones[bone].box).map((corner) => vec3d.add(centre, bent(corner)));
  });
  const corners = [...boxCorners(bones[foot].box), ...toeCorners].map((corner) =>
    vec3d.transformQuat(vec3d.subtract(corner, [...bones[foot].joint.centre]), rotation),
  );
  return { rotation, bend, corners };
}

/** The two ends of the flat sole's middle line, from the floor under the ankle. */
function soleEnds(figure: Figure, leg: Leg, turn: number): Float64Array[] {
  const { corners } = shapeFoot(figure, leg, 0, 0);
  const middle = corners.reduce((sum, [x]) => sum + x, 0) / corners.length;
  const lengthwise = corners.map(([, , z]) => z);
  const ends = [Math.min(...lengthwise), Math.max(...lengthwise)];
  return ends.map((z) => vec3d.transformQuat([middle, 0, z], fromEuler('Y', [turn])));
}
