import type { Figure, FigureBone, Joint, LineMuscle } from '../../engine/simulation/skeleton/figure.ts';

//        flexor        z
//   o---------___      ↑
//   [ base ]--O--[ rod ]→ x     The hinge is at the origin and about y, so gravity gives it no torque;
//   o---------‾‾‾               about z, the rod swings.
//       extensor

export const ROD = { mass: 2, length: 0.4, width: 0.05 };

/** Of the rod about its hinge, with the inertia that every joint is given, kg m². */
export const ROD_INERTIA = ROD.mass * (ROD.length ** 2 / 3 + ROD.width ** 2 / 12) + 0.01;

/** A rod on a hinge, with a muscle on each side. */
export function pendulum(axis: 'y' | 'z'): Figure {
  const bone = (name: string, x: number): Omit<FigureBone, 'parent' | 'joint'> => ({
    name,
    mass: ROD.mass,
    box: { centre: [x, 0, 0], size: [ROD.length, ROD.width, ROD.width], rotation: [0, 0, 0, 1] },
    contact: false,
    endEffector: x > 0,
  });
  const line = (name: string, side: number): LineMuscle => {
    const [y, z] = axis === 'y' ? [0, -side] : [side, 0];
    const path = [-0.2, 0.05].map((x, index) => ({ bone: index, point: [x, y, z] as const }));
    return { name, peakForce: 1000, optimalLength: 0.25, tendonLength: 0.025, path };
  };
  const hinge: Joint = {
    type: 'hinge',
    centre: [0, 0, 0],
    axis: axis === 'y' ? [0, 1, 0] : [0, 0, 1],
    range: [-2, 2],
  };
  return {
    bones: [
      { ...bone('base', -ROD.length / 2), parent: -1, joint: { type: 'fixed', centre: [0, 0, 0] } },
      { ...bone('rod', ROD.length / 2), parent: 0, joint: hinge },
    ],
    lines: [line('flexor', 0.04), line('extensor', -0.04)],
  };
}
