import { expect, test } from 'vitest';
import { largestGap } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { restPosture } from '../skeleton/kinematics.ts';
import { Course, restGoal } from './course.ts';

const DEGREE = Math.PI / 180;

test('the heading goes the shorter way round at 30° a second, and stops there', () => {
  const course = new Course(170 * DEGREE);
  course.wanted = -150 * DEGREE;
  const headings = [1, 1, 1].map((seconds) => {
    course.advance(seconds);
    return course.heading / DEGREE;
  });
  expect(largestGap(headings, [200, 210, 210])).toBeLessThan(1e-9);
});

test('a clip that goes along +Z is turned to +X, and spins while the course does', () => {
  const figure = humanFigure();
  const frames = [restPosture(figure), restPosture(figure)];
  frames[1][2] += 2;
  const [course, goal] = [new Course(), restGoal(figure)];
  course.wanted = 3;
  course.advance(3);
  course.sample({ frameTime: 1, frames, loop: true, driven: [] }, 1.25, goal);
  expect(largestGap(goal.posture.subarray(3, 7), [0, Math.SQRT1_2, 0, Math.SQRT1_2])).toBeLessThan(1e-9);
  expect(largestGap(goal.velocity.subarray(0, 6), [2, 0, 0, 0, 30 * DEGREE, 0])).toBeLessThan(1e-9);
  expect(goal.phase).toBe(0.25);
});
