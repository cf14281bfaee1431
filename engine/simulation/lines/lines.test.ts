import { describe, expect, test } from 'vitest';
import { pendulum } from '../../../tools/testing/pendulum.ts';
import { advance, largestGap, randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { activeCurve, passiveCurve } from '../hill/curves.ts';
import { depthFirst } from '../skeleton/dofs.ts';
import { poseFigure, restPosture, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { toMjcf } from '../skeleton/mjcf.ts';
import { compileMultibody, Multibody } from '../skeleton/multibody.ts';
import { Lines } from './lines.ts';

describe('a whole body in a random pose', () => {
  const figure = humanFigure();
  const state = randomState(figure, 1);
  const lines = new Lines(figure);
  lines.update(poseFigure(figure, state.posture));
  const { dofs, firstEntry, entryDof } = lines.routes;
  const armsOf = (line: number) => {
    const arms = dofs.map(() => 0);
    for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) arms[entryDof[e]] = lines.momentArms[e];
    return arms;
  };

  test("has the lengths and moment arms of MuJoCo's own spatial tendons", async () => {
    let xml = toMjcf(figure);
    for (const bone of depthFirst(figure)) {
      const { centre } = figure.bones[bone].joint;
      const sites = figure.lines.flatMap(({ path }, line) =>
        path.map(({ bone: owner, point }, i) =>
          owner === bone ? `<site name="${line}-${i}" pos="${point.map((x, k) => x - centre[k]).join(' ')}"/>` : '',
        ),
      );
      xml = xml.replace(new RegExp(`<body name="bone${bone}".*>`), `$&${sites.join('')}`);
    }
    const tendons = figure.lines.map(
      ({ path }, line) => `<spatial>${path.map((_, i) => `<site site="${line}-${i}"/>`).join('')}</spatial>`,
    );
    const skeleton = new Multibody(await compileMultibody(figure));
    skeleton.reset(state);
    const { mujoco } = skeleton.model;
    const model = mujoco.MjModel.from_xml_string(xml.replace('</mujoco>', `<tendon>${tendons.join('')}</tendon>$&`));
    const data = new mujoco.MjData(model);
    data.qpos.set(skeleton.dynamics.qpos);
    mujoco.mj_forward(model, data);

    expect(largestGap(lines.lengths, data.ten_length)).toBeLessThan(1e-12);
    for (const line of figure.lines.keys()) {
      const arms = new Float64Array(model.nv);
      for (let e = model.ten_J_rowadr[line], n = 0; n < model.ten_J_rownnz[line]; e++, n++) {
        arms[model.ten_J_colind[e]] = -data.ten_J[e];
      }
      expect(largestGap([0, 0, 0, 0, 0, 0, ...armsOf(line)], arms)).toBeLessThan(1e-10);
    }
  });

  test('has moment arms that are the slopes of its path lengths', () => {
    const probe = new Lines(figure);
    const arms = figure.lines.map((_, line) => armsOf(line));
    for (const [dof, { bone, axis }] of dofs.entries()) {
      const velocity = state.velocity.map(() => 0);
      velocity.set(axis, spinAt(bone));
      const [before, after] = [-1e-6, 1e-6].map((angle) => {
        probe.update(poseFigure(figure, advance({ posture: state.posture, velocity }, angle)));
        return probe.lengths.slice();
      });
      const slopes = before.map((length, line) => (length - after[line]) / 2e-6);
      expect(
        largestGap(
          slopes,
          arms.map((row) => row[dof]),
        ),
      ).toBeLessThan(1e-7);
    }
  });
});

test('torque is the Hill force times the distance of the line from the hinge', () => {
  const figure = pendulum('z');
  const angle = -0.3;
  const posture = restPosture(figure);
  posture.set([0, 0, Math.sin(angle / 2), Math.cos(angle / 2)], rotationAt(1));
  const lines = new Lines({ ...figure, lines: [{ ...figure.lines[0], optimalLength: 0.2 }] });
  lines.update(poseFigure(figure, posture));

  const [x, y] = [0.05 * Math.cos(angle) - 0.04 * Math.sin(angle), 0.05 * Math.sin(angle) + 0.04 * Math.cos(angle)];
  const length = Math.hypot(x + 0.2, y - 0.04);
  const arm = (0.04 * x + 0.2 * y) / length;
  const l = (length - 0.025) / 0.2;
  expect(passiveCurve.value(l)).toBeGreaterThan(0);
  const [torque] = lines.torques(Float64Array.of(0.5), new Float64Array(1));
  expect(torque / arm).toBeCloseTo(1000 * (0.5 * activeCurve.value(l) + passiveCurve.value(l)), 1);
});
