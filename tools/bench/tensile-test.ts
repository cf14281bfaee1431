import { POSE_STRIDE, type Poses, restPoses } from '../../engine/core/geometry/poses.ts';
import { placePoints } from '../../engine/core/geometry/tets.ts';
import { PEAK_STRESS } from '../../engine/simulation/hill/curves.ts';
import type { TissueModel } from '../../engine/simulation/tissue/model.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { pinReactions } from '../../engine/simulation/tissue/reactions.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import type { SolverSetup } from './bench.ts';
import { type BarShape, barMuscle, pulledPoses, specimenModel, tipOffset } from './specimens.ts';

export type Bar = Omit<BarShape, 'clampedEnds'>;

const RAMP_TICKS = 20;
const HOLD_TICKS = 40;

/** Returns a function that holds the bar at a fibre length and activation, and gives its pull over its peak force. */
export function tensileTest({ backend, settings }: SolverSetup, shape: Bar) {
  const [length, height, width] = shape.size;
  const bar = barMuscle({ ...shape, clampedEnds: 2 });
  const grips = placePoints(bar.pins, bar.lattice.tets, bar.lattice.positions);
  // Each pin has a bone of its own, so that the ends can thicken with the rest and all fibres have one length.
  const pins = { ...bar.pins, bones: bar.pins.bones.map((_, pin) => 1 + pin) };
  const fields = new Array<undefined>(1 + pins.bones.length).fill(undefined);
  const model: TissueModel = { fields, muscles: [{ ...bar, pins }], links: [] };
  const packed = packTissue(model, { ...settings, gravity: 0 });

  function gripPoses(stretch: number): Poses {
    const poses = restPoses(fields.length);
    for (const [i, rest] of grips.entries()) {
      const scale = i % 3 === 0 ? stretch : 1 / Math.sqrt(stretch);
      poses[(1 + Math.floor(i / 3)) * POSE_STRIDE + (i % 3)] = (rest - shape.size[i % 3] / 2) * (scale - 1);
    }
    return poses;
  }

  return async (fibreLength: number, activation: number): Promise<number> => {
    const tissue = new Tissue(backend, packed);
    tissue.activations[0] = activation;
    for (let tick = 1; tick <= RAMP_TICKS + HOLD_TICKS; tick++) {
      tissue.step(gripPoses(1 + (fibreLength - 1) * Math.min(1, tick / RAMP_TICKS)));
    }
    const forces = await pinReactions(tissue);
    tissue.dispose();
    const nearEnd = pins.bones.filter((_, pin) => grips[3 * pin] < length / 2);
    return nearEnd.reduce((sum, bone) => sum + forces[3 * bone], 0) / (PEAK_STRESS * height * width);
  };
}

/** Metres. A spring stretched this far pulls with an all but constant force. */
const FAR = 50;

/** The share of its length by which the bar shortens against a constant load, given as a share of its peak force. */
export async function shortening(
  { backend, settings }: SolverSetup,
  shape: Bar,
  load: number,
  activation: number,
): Promise<number> {
  const [length, height, width] = shape.size;
  const bar = barMuscle({ ...shape, clampedEnds: 2 });
  const { bones } = bar.pins;
  const spring = (load * PEAK_STRESS * height * width) / FAR / bones.filter((bone) => bone === 1).length;
  const pins = { ...bar.pins, stiffness: bar.pins.stiffness.map((clamp, pin) => (bones[pin] === 1 ? spring : clamp)) };
  const tissue = new Tissue(backend, packTissue(specimenModel({ ...bar, pins }), { ...settings, gravity: 0 }));
  tissue.activations[0] = activation;
  for (let tick = 0; tick < RAMP_TICKS + HOLD_TICKS; tick++) tissue.step(pulledPoses(FAR));
  const [stretch] = tipOffset(bar, (await tissue.readShape()).offsets);
  tissue.dispose();
  return -stretch / length;
}
