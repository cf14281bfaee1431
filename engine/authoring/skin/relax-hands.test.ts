import { expect, test } from 'vitest';
import { vec3n } from 'wgpu-matrix';
import { readCharacter } from '../../../tools/run/skins.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import { largestGap } from '../../../tools/testing/states.ts';
import { humanFigure } from '../human/generate.ts';
import { DEGREE } from '../rig/directions.ts';
import { relaxFingers } from './relax-hands.ts';
import { standModel } from './stance.ts';

test.for(['makehuman-male', 'makehuman-female', 'human-base-animations'])(
  'the fingers of %s curl towards the palm, once, and nothing else moves',
  async (name, context) => {
    const { model } = await readCharacter(dataFile(context, `characters/${name}.glb`));
    const stance = standModel(model, humanFigure());
    const relaxed = relaxFingers(model, stance);
    const moved = model.nodes.filter((_, node) => largestGap(relaxed[node], stance.matrices[node]) > 1e-9);
    expect(moved.filter(({ name }) => !/thumb|index|middle|ring|pinky/i.test(name))).toEqual([]);

    const [knuckles, middles, lasts] = [1, 2, 3].map((joint) =>
      [...model.nodes.keys()].filter((node) => new RegExp(`middle[._]?0?${joint}`, 'i').test(model.nodes[node].name)),
    );
    expect(knuckles).toHaveLength(2);
    for (const side of [0, 1]) {
      const [knuckle, middle, last] = [knuckles, middles, lasts].map((nodes) => [
        ...relaxed[nodes[side]].subarray(12, 15),
      ]);
      expect(vec3n.angle(vec3n.subtract(middle, knuckle), vec3n.subtract(last, middle)) / DEGREE).toBeCloseTo(34, -1);
      // In an A-pose or a T-pose, the palms face down and inwards.
      expect(last[1] + Math.abs(last[0])).toBeLessThan(
        stance.matrices[lasts[side]][13] + Math.abs(stance.matrices[lasts[side]][12]) - 0.005,
      );
    }
    const again = relaxFingers(model, { ...stance, matrices: relaxed });
    expect(
      largestGap(
        again.flatMap((matrix) => [...matrix.subarray(12)]),
        relaxed.flatMap((matrix) => [...matrix.subarray(12)]),
      ),
    ).toBeLessThan(0.005);
  },
);

test('a hand with no finger joints is left as it is', async (context) => {
  const { model } = await readCharacter(dataFile(context, 'characters/CesiumMan.glb'));
  const stance = standModel(model, humanFigure());
  expect(relaxFingers(model, stance)).toEqual(stance.matrices);
});
