import { clamp } from '../../core/math.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { ACTIVATION_TIME, remaining } from '../lines/activation.ts';
import type { Lines } from '../lines/lines.ts';
import { type Relaxation, relax } from '../lines/relax.ts';
import { type Layer, layerSizes, Network } from '../networks/network.ts';
import { jointAngles } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Posture } from '../skeleton/kinematics.ts';
import { dofGains } from './gains.ts';

/** Brings joint angles, in radians, to about the size of the other inputs. */
const ANGLE_SCALE = 3;
/** In each joint's usual torques. */
const TORQUE_LIMIT = 8;
const HARMONICS = 5;
const TRIM = { sweeps: 2, damping: 3 };
/** The reflex sets in as a body drifts faster than `from`, and is whole at `to`, m/s. Tuned on pushes to the walk. */
const REFLEX = { from: 0.12, to: 0.25, sweeps: 3, damping: 1 };

/** The part of a controller that recruits muscles. */
export interface MuscleWeights {
  readonly muscles: readonly Layer[];
  /** The clip's, one a dof, radians. */
  readonly meanAngles: Float32Array;
  /** One a line, at least 1: it takes up this many times less of the torque that the network misses. */
  readonly trimDivisors: Float32Array;
}

/** Joint angles and torques, then the phase's harmonics if it is told them. */
export function muscleInputs(dofs: number, phased: boolean): number {
  return 2 * dofs + (phased ? 2 * HARMONICS : 0);
}

/** The learnt stand-in for `ActivationSolver`: joint angles and the torque wanted of L a in, activations out. */
export class MuscleNetwork {
  readonly network: Network;
  /** What the network was last asked for, one a dof, N m. */
  readonly wanted: Float64Array;
  /** Its last answer, after the trim. */
  readonly excitations: Float64Array;
  /** How far its own last answer was from that, before the trim, N m. */
  missed = 0;
  /** One over each dof's usual torque. */
  private readonly weights: Float64Array;
  private readonly meanAngles: Float32Array;
  private readonly angles: Float64Array;
  /**
   * The network does not know which muscles are still letting go, nor which a game has weakened. So each line in turn
   * then takes up a part of the torque that is still missing.
   */
  private readonly trim: Relaxation;
  /** A harder trim for a stumble, which the network has seldom met and EMG says nothing of. */
  private readonly reflex: Relaxation;

  constructor(figure: Figure, { muscles, meanAngles, trimDivisors }: MuscleWeights) {
    this.weights = Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale);
    this.meanAngles = meanAngles;
    this.angles = new Float64Array(meanAngles.length);
    this.excitations = new Float64Array(figure.lines.length);
    this.wanted = new Float64Array(meanAngles.length);
    this.trim = {
      weights: this.weights,
      effortWeight: 0,
      least: new Float64Array(figure.lines.length),
      damping: TRIM.damping,
      stepDivisors: Float64Array.from(trimDivisors),
      sweeps: TRIM.sweeps,
    };
    const { sweeps, damping } = REFLEX;
    this.reflex = { ...this.trim, sweeps, damping, stepDivisors: new Float64Array(figure.lines.length) };
    this.network = new Network(layerSizes(muscles));
    this.network.load(muscles);
  }

  /**
   * @param coactivations Added to the network's answer.
   * @param driftSpeed How fast the body is leaving its reference, m/s.
   * @returns An excitation a line, good until the next call.
   */
  recruit(
    lines: Lines,
    desiredTorques: Float64Array,
    activations: Float64Array,
    coactivations: Float64Array,
    posture: Posture,
    phase: number,
    driftSpeed: number,
  ): Float64Array {
    const { wanted, network, excitations } = this;
    const { least } = this.trim;
    for (let dof = 0; dof < wanted.length; dof++) wanted[dof] = desiredTorques[dof] - lines.passiveTorques[dof];
    this.writeInputs(jointAngles(lines.routes.dofs, posture, this.angles), phase);
    network.forward();
    const output = network.outputs[0];
    const kept = remaining(SKELETON_STEP, ACTIVATION_TIME.fall);
    for (let line = 0; line < activations.length; line++) {
      least[line] = kept * activations[line];
      excitations[line] = clamp(Math.max(output[line], 0) + coactivations[line], least[line], 1);
    }
    this.missed = relax(lines, excitations, desiredTorques, this.trim);
    const alarm = (driftSpeed - REFLEX.from) / (REFLEX.to - REFLEX.from);
    if (alarm <= 0) return excitations;
    this.reflex.stepDivisors.fill(Math.max(1 / alarm, 1));
    relax(lines, excitations, desiredTorques, this.reflex);
    return excitations;
  }

  private writeInputs(angles: Float64Array, phase: number): void {
    const { wanted, weights, meanAngles } = this;
    const input = this.network.inputs[0];
    for (let dof = 0; dof < angles.length; dof++) {
      input[dof] = ANGLE_SCALE * (angles[dof] - meanAngles[dof]);
      input[angles.length + dof] = clamp(wanted[dof] * weights[dof], -TORQUE_LIMIT, TORQUE_LIMIT);
    }
    for (let i = 2 * angles.length, harmonic = 1; i < input.length; i += 2, harmonic++) {
      input[i] = Math.sin(2 * Math.PI * harmonic * phase);
      input[i + 1] = Math.cos(2 * Math.PI * harmonic * phase);
    }
  }
}
