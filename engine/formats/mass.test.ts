import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { dataFile } from '../../tools/testing/needs.ts';
import { InputError } from '../core/errors.ts';
import { restPoses } from '../core/geometry/poses.ts';
import { Lines } from '../simulation/lines/lines.ts';
import type { Figure } from '../simulation/skeleton/figure.ts';
import { readMassFigure } from './mass.ts';

const QUARTER_TURN = '0 -1 0  1 0 0  0 0 1';
const at = (place: string, linear = '1 0 0 0 1 0 0 0 1') =>
  `<Transformation linear="${linear}" translation="${place}"/>`;
const SKELETON = `<Skeleton>
  <Node name="Pelvis" parent="None">
    <Body type="Box" mass="10" size="0.2 0.1 0.1">${at('0 1 0')}</Body>
    <Joint type="Free" bvh="Hips">${at('0 1 0')}</Joint>
  </Node>
  <Node name="FemurL" parent="Pelvis" endeffector="True">
    <Body type="Box" mass="5" size="0.4 0.1 0.1" contact="On">${at('0 0.7 0', QUARTER_TURN)}</Body>
    <Joint type="Revolute" axis="2 0 0" lower="0" upper="2">${at('0 0.9 0', QUARTER_TURN)}</Joint>
  </Node>
</Skeleton>`;
const MUSCLES = `<Muscle><Unit name="m" f0="100" lm="1.2" lt="0.2">
  <Waypoint body="Pelvis" p="0 1 0 "/><Waypoint body="FemurL" p="0 0.6 0.3"/>
</Unit></Muscle>`;
const read = (skeleton = SKELETON, muscles = MUSCLES) =>
  readMassFigure({ text: skeleton, file: 's.xml' }, { text: muscles, file: 'm.xml' });
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));

test('matrices are row-major, and muscle lengths are fractions of the path', () => {
  const { bones, lines } = read();
  expect(bones[1]).toMatchObject({ parent: 0, role: 'leftUpperLeg', contact: true, endEffector: true });
  expect(bones[1].box.rotation).toEqual(near(0, 0, Math.SQRT1_2, Math.SQRT1_2));
  expect(bones[1].joint).toEqual({ type: 'hinge', centre: [0, 0.9, 0], axis: near(0, 1, 0), range: [0, 2] });
  expect([lines[0].optimalLength, lines[0].tendonLength]).toEqual(near(0.6, 0.1));
});

test.for([
  ['mass="5"', 'mass="5,5"', 's.xml Node "FemurL" Body.mass'],
  ['mass="5"', 'mass=""', 'Body.mass'],
  [QUARTER_TURN, '0 0 0 0 0 0 0 0 0', 'expected a rotation'],
  ['parent="Pelvis"', 'parent="Hip"', 'its parent "Hip"'],
  ['name="FemurL"', 'name="Pelvis"', 'used twice'],
  ['</Skeleton>', '', 's.xml line'],
  ['body="FemurL"', 'body="Femur"', 'm.xml Unit "m": the skeleton has no body "Femur"'],
  ['p="0 0.6 0.3"', 'p="0 0.6"', 'expected 3 numbers'],
])('%s written as %s is refused', ([good, bad, message]) => {
  const attempt = () => read(SKELETON.replace(good, bad), MUSCLES.replace(good, bad));
  expect(attempt).toThrow(InputError);
  expect(attempt).toThrow(message);
});

function ankleArm(figure: Figure, name: string): number {
  const lines = new Lines({ ...figure, lines: figure.lines.filter((line) => line.name === name) });
  lines.update(restPoses(figure.bones.length));
  const dof = lines.routes.dofs.findIndex(({ bone }) => figure.bones[bone].role === 'leftFoot');
  return lines.momentArms[lines.routes.entryDof.indexOf(dof)] ?? 0;
}

test('the published model is read with its faults, which the walk scene mends', async (context) => {
  const [skeleton, muscles] = ['human', 'muscle284'].map((name) => readFileSync(dataFile(context, `mass/${name}.xml`)));
  const figure = read(`${skeleton}`, `${muscles}`);
  expect([figure.bones.length, figure.lines.length, figure.lines.flatMap(({ path }) => path).length]).toEqual([
    23, 284, 1212,
  ]);
  expect(figure.bones.reduce((sum, { mass }) => sum + mass, 0)).toBeCloseTo(61.4);

  const mended = (await loadScene(nodePlatform, 'scenes/real/walk.json')).characters[0].figure;
  const bigToeX = ({ bones }: Figure) => bones.find(({ name }) => name === 'FootThumbL')?.box.centre[0];
  expect([bigToeX(figure), bigToeX(mended)]).toEqual([0.1244, 0.0765]);
  expect(ankleArm(figure, 'L_Gastrocnemius_Medial_Head')).toBe(0);
  expect(ankleArm(mended, 'L_Gastrocnemius_Medial_Head')).toBeCloseTo(ankleArm(mended, 'L_Soleus'), 2);
});
