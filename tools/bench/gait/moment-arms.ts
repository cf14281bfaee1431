import { fromEuler } from '../../../engine/authoring/motion/euler.ts';
import { sum } from '../../../engine/core/math.ts';
import { Lines } from '../../../engine/simulation/lines/lines.ts';
import { findBone } from '../../../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../../../engine/simulation/skeleton/figure.ts';
import { poseFigure, restPosture, rotationAt } from '../../../engine/simulation/skeleton/kinematics.ts';
import { type Data, readTable } from './data.ts';

/** OpenSim's coordinates of the right leg: the bone, the axis, and the sense about it. */
export const COORDINATES = {
  hip_flexion_r: ['rightUpperLeg', 0, -1],
  hip_adduction_r: ['rightUpperLeg', 2, 1],
  knee_angle_r: ['rightLowerLeg', 0, 1],
  ankle_angle_r: ['rightFoot', 0, -1],
} as const;

/** How the names of each muscle's lines begin, there and here. */
// biome-ignore format: a table
const MUSCLES = {
  addbrev: 'adductor_brevis', addlong: 'adductor_longus', addmag: 'adductor_magnus', bflh: 'biceps_femoris_long',
  bfsh: 'biceps_femoris_short', edl: 'extensor_digitorum_longus', ehl: 'extensor_hallucis_longus',
  fdl: 'flexor_digitorum_longus', fhl: 'flexor_hallucis_longus', gaslat: 'gastrocnemius_lateral',
  gasmed: 'gastrocnemius_medial', glmax: 'gluteus_maximus', glmed: 'gluteus_medius', glmin: 'gluteus_minimus',
  grac: 'gracilis', iliacus: 'iliacus', perbrev: 'fibularis_brevis', perlong: 'fibularis_longus', piri: 'piriformis',
  psoas: 'psoas', recfem: 'rectus_femoris', sart: 'sartorius', semimem: 'semimembranosus', semiten: 'semitendinosus',
  soleus: 'soleus', tfl: 'tensor_fasciae', tibant: 'tibialis_anterior', tibpost: 'tibialis_posterior',
  vasint: 'vastus_intermedius', vaslat: 'vastus_lateralis', vasmed: 'vastus_medialis',
};
const TOLERANCE = { share: 0.2, metres: 0.008 };

interface Row {
  muscle: string;
  coordinate: string;
  degrees: number;
  moment_arm_m: number;
  peak_force_N: number;
}

const weightedMean = (parts: number[][]) =>
  sum(parts.map(([force, arm]) => force * arm)) / sum(parts.map(([force]) => force));

/** Each muscle's arm at each angle of each joint that it crosses, beside that of Rajagopal et al. Lines count by force. */
export function compareMomentArms(data: Data, figure: Figure) {
  const table = readTable<Row>(data, 'models/rajagopal_moment_arms.csv');
  const lines = new Lines(figure);
  const { dofs, firstEntry, entryDof } = lines.routes;
  return Object.entries(COORDINATES).flatMap(([coordinate, [name, axis, sense]]) => {
    const bone = findBone(figure, name, 'moment arms');
    const dof = dofs.findIndex((own) => own.bone === bone && own.axis[axis] === 1);
    const entryOf = (line: number) =>
      firstEntry[line] + entryDof.subarray(firstEntry[line], firstEntry[line + 1]).indexOf(dof);
    const rows = table.filter((row) => row.coordinate === coordinate);
    return [...new Set(rows.map(({ degrees }) => degrees))].flatMap((degrees) => {
      const posture = restPosture(figure);
      posture.set(fromEuler('XYZ'[axis], [sense * degrees]), rotationAt(bone));
      lines.update(poseFigure(figure, posture));
      return Object.entries(MUSCLES).flatMap(([theirs, muscle]) => {
        const own = figure.lines.flatMap(({ name, peakForce }, line) =>
          name.startsWith(muscle) && entryOf(line) >= firstEntry[line]
            ? [[peakForce, sense * lines.momentArms[entryOf(line)]]]
            : [],
        );
        const published = rows.filter((row) => row.degrees === degrees && row.muscle.startsWith(theirs));
        if (own.length === 0 || published.length === 0) return [];
        const arm = weightedMean(own);
        const reference = weightedMean(published.map((row) => [row.peak_force_N, row.moment_arm_m]));
        const isNear = Math.abs(arm - reference) <= Math.max(TOLERANCE.metres, TOLERANCE.share * Math.abs(reference));
        return [{ muscle, coordinate, degrees, arm, reference, isNear }];
      });
    });
  });
}
