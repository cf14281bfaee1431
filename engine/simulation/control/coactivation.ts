import { LeastActivation } from '../lines/least-activation.ts';
import { Lines } from '../lines/lines.ts';
import { mainJoints } from '../lines/main-joints.ts';
import { type Figure, perFigure } from '../skeleton/figure.ts';
import { type Posture, poseFigure, restPosture, rotationAt } from '../skeleton/kinematics.ts';
import { fromRotationVector } from '../skeleton/rotations.ts';

/** About what people reach in antagonists when they stiffen a joint as hard as they can. */
const FULL_TENSION = 0.6;

/** Turns the tension of joints, one a bone from 0 to 1, into activations that pull against each other. */
export class Coactivation {
  /** It keeps nothing between calls, so the characters of one figure share one. */
  static readonly of = perFigure((figure) => new Coactivation(figure));
  private readonly joints: Int32Array;
  private readonly noTorques: Float64Array;
  /** Of the whole body, half bent, under full tension. The stronger side of each joint holds back. */
  private readonly pattern: Float64Array;
  private readonly estimated: Float64Array;
  private readonly balanced: Float64Array;

  private constructor(figure: Figure) {
    const lines = new Lines(figure);
    lines.update(poseFigure(figure, halfBent(figure)));
    this.joints = mainJoints(figure);
    this.noTorques = new Float64Array(lines.routes.dofs.length);
    [this.pattern, this.estimated, this.balanced] = [0, 1, 2].map(() => new Float64Array(figure.lines.length));
    this.pattern.fill(FULL_TENSION);
    this.pattern.set(this.balance(lines, new Float64Array(figure.bones.length).fill(1)));
  }

  /** Activations that would give no torque when half bent, for a solve that will take up what they do give. */
  estimate(tensions: Float64Array): Float64Array {
    const { estimated, pattern, joints } = this;
    for (let line = 0; line < joints.length; line++) estimated[line] = pattern[line] * tensions[joints[line]];
    return estimated;
  }

  /** The nearest to those that give no torque in the lines' present pose. */
  balance(lines: Lines, tensions: Float64Array): Float64Array {
    const { balanced } = this;
    if (tensions.every((tension) => tension === 0)) return balanced.fill(0);
    const tones = this.estimate(tensions);
    LeastActivation.of(lines.figure).solve(lines, this.noTorques, tones, tones, balanced);
    for (let line = 0; line < balanced.length; line++) balanced[line] = Math.min(balanced[line], 1);
    return balanced;
  }
}

/** Each hinge is in the middle of its range, where neither side of it has lost its leverage. */
function halfBent(figure: Figure): Posture {
  const posture = restPosture(figure);
  for (const [bone, { joint }] of figure.bones.entries()) {
    if (joint.type !== 'hinge') continue;
    fromRotationVector(joint.axis, (joint.range[0] + joint.range[1]) / 2, posture, rotationAt(bone));
  }
  return posture;
}
