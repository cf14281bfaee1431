import { vec3n } from 'wgpu-matrix';
import type { Triple } from '../../../assets/human/tables.ts';
import { CALIBRATIONS, type Calibration, SLACK, TAUT } from '../../../assets/lines/calibrations.ts';
import { pathLength } from '../../core/geometry/polyline.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { lineage } from '../../simulation/skeleton/dofs.ts';
import type { Figure, LineMuscle, Waypoint } from '../../simulation/skeleton/figure.ts';
import { humanFigure } from '../human/generate.ts';
import { type HumanOptions, REFERENCE } from '../human/options.ts';

const JOINTS = { hip: 'UpperLeg', knee: 'LowerLeg', ankle: 'Foot' } as const;

/** The built-in human as it runs. Its tables give lines that follow its flesh, and those are then fitted to measurements. */
export function calibratedHuman(options: HumanOptions = {}): Figure {
  const figure = humanFigure(options);
  const scale = (options.height ?? REFERENCE.height) / REFERENCE.height / 1000;
  const lines = figure.lines.map((line) => {
    if (TAUT.test(line.name)) return line;
    const ofLeg = line.path.some(({ bone }) => /Leg|Foot/.test(figure.bones[bone].name));
    const slack = { ...line, slackLength: ofLeg ? SLACK.legs : SLACK.above };
    const calibration = CALIBRATIONS[line.name.replace(/(_\d)?_[lr]$/, '')];
    return calibration ? calibrateLine(figure, slack, calibration, scale) : slack;
  });
  return { ...figure, lines, uncalibratedLines: figure.lines };
}

/** Its tendon makes up the change in length, so its fibres stay as long at rest. @param scale Metres a millimetre. */
function calibrateLine(figure: Figure, line: LineMuscle, calibration: Calibration, scale: number): LineMuscle {
  const side = line.name.endsWith('_l') ? 'left' : 'right';
  const boneOf = (joint: keyof typeof JOINTS) => figure.bones.findIndex(({ name }) => name === side + JOINTS[joint]);
  const shift = (point: Vec3, [x, y, z]: Triple): Vec3 =>
    vec3n.addScaled([...point], [side === 'left' ? x : -x, y, z], scale) as unknown as Vec3;
  const path: Waypoint[] = [...line.path];
  const firstBeyond = (bone: number) => path.findIndex((point) => lineage(figure, point.bone).includes(bone));

  for (const joint of ['hip', 'knee', 'ankle'] as const) {
    const before = firstBeyond(boneOf(joint)) - 1;
    for (const [i, move] of calibration[joint]?.entries() ?? []) {
      path[before + i] = { ...path[before + i], point: shift(path[before + i].point, move) };
    }
  }
  const knee = boneOf('knee');
  const { centre } = figure.bones[knee].joint;
  for (const [bone, via] of [
    [boneOf('hip'), calibration.thighVia],
    [knee, calibration.shankVia],
  ] as const) {
    if (via) path.splice(firstBeyond(knee), 0, { bone, point: shift(centre, via) });
  }
  const { fibre = 1, force = 1, slack = line.slackLength, cost = 1, withVasti } = calibration;
  const fibreLength = fibre * (pathLength(line.path) - line.tendonLength);
  const [tendonLength, optimalLength] = [pathLength(path) - fibreLength, fibre * line.optimalLength];
  return {
    ...line,
    peakForce: force * line.peakForce,
    path,
    tendonLength,
    optimalLength,
    slackLength: slack,
    recruitment: { cost, synergist: withVasti ? [`vastus_lateralis_1_${side[0]}`, withVasti] : undefined },
  };
}
