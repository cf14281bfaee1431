import { restPoses } from '../../core/geometry/poses.ts';
import { dofGains } from '../control/gains.ts';
import { perFigure } from '../skeleton/figure.ts';
import { Lines } from './lines.ts';

/** For each line, the bone whose joint it does most for at rest, in that joint's usual torques: the biceps' is the elbow. */
export const mainJoints = perFigure((figure): Int32Array => {
  const lines = new Lines(figure);
  lines.update(restPoses(figure.bones.length));
  const { dofs, firstEntry, entryDof } = lines.routes;
  const gains = dofGains(figure);
  return Int32Array.from(figure.lines, (_, line) => {
    const leverage = new Float64Array(figure.bones.length);
    for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) {
      leverage[dofs[entryDof[e]].bone] += (lines.momentArms[e] / gains[entryDof[e]].torqueScale) ** 2;
    }
    return leverage.indexOf(Math.max(...leverage));
  });
});
