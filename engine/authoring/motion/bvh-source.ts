import { quatn, vec3n } from 'wgpu-matrix';
import type { Bvh, BvhJoint } from '../../formats/bvh.ts';
import type { Placement, SourceAnimation } from '../rig/source.ts';
import { fromEuler } from './euler.ts';

const POSITION = ['Xposition', 'Yposition', 'Zposition'] as const;
/** An offset is not a joint's own if its position channels differ from it by this share. */
const STALE = 0.05;

/** An End Site becomes a joint of its own, after all the others: it shows where a foot points. */
export function animationFromBvh(bvh: Bvh): SourceAnimation {
  const ends = bvh.joints.flatMap(({ name, endSite }, parent): BvhJoint[] =>
    endSite ? [{ name: `${name} End`, parent, offset: endSite, channels: [] }] : [],
  );
  const joints = [...bvh.joints, ...ends];
  let column = 0;
  const readers = joints.map(({ offset, channels }) => {
    const start = column;
    column += channels.length;
    const turns = [...channels.keys()].filter((i) => channels[i].endsWith('rotation'));
    const axes = turns.map((i) => channels[i][0]);
    const shiftIn = (row: ArrayLike<number>, absent: readonly number[]) =>
      POSITION.map((channel, k) => (channels.includes(channel) ? row[start + channels.indexOf(channel)] : absent[k]));
    // Exporters disagree on whether position channels replace the offset or add to it. Those that add start near 0.
    const first = shiftIn(bvh.frames[0] ?? [], offset);
    const adds = vec3n.length(first) < vec3n.distance(first, [...offset]) && start > 0;
    // Some give the bones' lengths in those channels alone, and leave anything in the offsets.
    const isStale = start > 0 && !adds && vec3n.distance(first, [...offset]) > STALE * vec3n.length(first);
    return {
      rest: isStale ? first : [...offset],
      shift: (row: ArrayLike<number>) =>
        adds ? vec3n.add(shiftIn(row, [0, 0, 0]), [...offset]) : shiftIn(row, offset),
      turn: (row: ArrayLike<number>) =>
        fromEuler(
          axes,
          turns.map((i) => row[start + i]),
        ),
    };
  });
  const place = (row?: ArrayLike<number>) => {
    const pose: Placement[] = [];
    for (const [joint, { parent }] of joints.entries()) {
      const above = pose[parent] ?? { position: [0, 0, 0], rotation: quatn.identity() };
      const shift = row ? readers[joint].shift(row) : readers[joint].rest;
      pose.push({
        position: vec3n.add(above.position, vec3n.transformQuat(shift, above.rotation)),
        rotation: row ? quatn.multiply(above.rotation, readers[joint].turn(row)) : above.rotation,
      });
    }
    return pose;
  };
  const { frames, frameTime } = bvh;
  return { joints, rest: place(), frameTime, frameCount: frames.length, pose: (frame) => place(frames[frame]) };
}
