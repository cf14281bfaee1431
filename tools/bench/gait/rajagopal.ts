import { readFileSync } from 'node:fs';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import { type BvhJoint, writeBvh } from '../../../engine/formats/bvh.ts';
import { readColumns } from '../../../engine/formats/columns.ts';
import type { Data } from './data.ts';

// One walk of Rajagopal et al. (IEEE Trans. Biomed. Eng. 63, 2016), whose angles, forces and EMG are on one clock.

/** The time of the first row of angles, seconds. */
export const WALK_START = 0.45;
/** The mean of the plates' upward force over a stride is the weight of this, kg. */
export const WALKER = { mass: 85 };
/** Of the 1000 rows a second. */
const STRIDE = 10;

export function readTrial(data: Data, name: string): (column: string) => number[] {
  const columns = readColumns(readFileSync(data(`emg/rajagopal/${name}`), 'utf8'), name);
  return (wanted) => columns.find((column) => column.name.split('/').includes(wanted))?.read() ?? [];
}

/** The joint angles on a rig like OpenSim's, which faces +X with its arms down, and has no neck. */
export function walkAsBvh(data: Data): string {
  const read = readTrial(data, 'coordinates.sto');
  const joints: BvhJoint[] = [];
  const columns: number[][] = ['tx', 'ty', 'tz'].map((axis) => read(`pelvis_${axis}`));
  const add = (name: string, parent: number, offset: Vec3, angles: Record<string, number>, endSite?: Vec3) => {
    const turns = (['Zrotation', 'Xrotation', 'Yrotation'] as const).slice(0, Object.keys(angles).length);
    for (const [angle, sign] of Object.entries(angles))
      columns.push(read(angle).map((x) => (sign * x * 180) / Math.PI));
    const channels = parent < 0 ? (['Xposition', 'Yposition', 'Zposition', ...turns] as const) : turns;
    return joints.push({ name, parent, offset, channels, endSite }) - 1;
  };
  const sides = Object.entries({ r: 1, l: -1 });
  add('pelvis', -1, [0, 0, 0], { pelvis_tilt: 1, pelvis_list: 1, pelvis_rotation: 1 });
  for (const [s, out] of sides) {
    const hip = { [`hip_flexion_${s}`]: 1, [`hip_adduction_${s}`]: out, [`hip_rotation_${s}`]: out };
    const femur = add(`femur_${s}`, 0, [-0.056, -0.078, 0.077 * out], hip);
    const tibia = add(`tibia_${s}`, femur, [0, -0.41, 0], { [`knee_angle_${s}`]: -1 });
    add(`foot_${s}`, tibia, [0, -0.42, 0], { [`ankle_angle_${s}`]: 1 }, [0.13, -0.04, 0]);
  }
  const torso = add('torso', 0, [-0.1, 0.08, 0], { lumbar_extension: 1, lumbar_bending: 1, lumbar_rotation: 1 });
  for (const [s, out] of sides) {
    const shoulder = { [`arm_flex_${s}`]: 1, [`arm_add_${s}`]: out, [`arm_rot_${s}`]: out };
    const humerus = add(`humerus_${s}`, torso, [0, 0.37, 0.17 * out], shoulder);
    add(`radius_${s}`, humerus, [0, -0.29, 0], { [`elbow_flex_${s}`]: 1 }, [0, -0.25, 0]);
  }
  const rows = [...columns[0].keys()].filter((row) => row % STRIDE === 0);
  return writeBvh({
    joints,
    frameTime: STRIDE / 1000,
    frames: rows.map((row) => columns.map((column) => column[row])),
  });
}
