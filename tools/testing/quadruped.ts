import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import type { Figure, FigureBone, LineMuscle } from '../../engine/simulation/skeleton/figure.ts';

//   [  rump  ]=[ withers ]  → z     Seen from the side. Every joint is a hinge about x, with a muscle on each side
//      \            \               of it. The knees are bent, so that it takes muscle to stand.
//      /            /
//     ‾‾           ‾‾

const LEVER = 0.03;

/** A dog-sized body of 20 kg, whose bones have no humanoid role. */
export function quadruped(stiffness = 60): Figure {
  const bones: FigureBone[] = [];
  const lines: LineMuscle[] = [];
  const add = (name: string, parent: number, at: Vec3, centre: Vec3, size: Vec3, mass: number, contact = false) => {
    const swingsLeg = name.startsWith('thigh');
    const bone = bones.length;
    bones.push({
      name,
      parent,
      joint:
        parent < 0 ? { type: 'free', centre: at } : { type: 'hinge', centre: at, axis: [1, 0, 0], range: [-1.5, 1.5] },
      mass,
      box: { centre, size, rotation: [0, 0, 0, 1] },
      contact,
      endEffector: contact,
      control: { stiffness, actionScale: 0.05, torqueScale: 5, balances: true, swingsLeg },
    });
    for (const side of parent < 0 ? [] : [1, -1]) {
      const path = [parent, bone].map((on, end) => ({
        bone: on,
        point: [at[0], at[1] + 0.05 - 0.1 * end, at[2] + side * LEVER] as const,
      }));
      lines.push({
        name: `${name} ${side > 0 ? 'front' : 'back'}`,
        peakForce: 2000,
        optimalLength: 0.1,
        tendonLength: 0.005,
        path,
      });
    }
    return bone;
  };
  const rump = add('rump', -1, [0, 0.4, -0.15], [0, 0.4, -0.15], [0.2, 0.15, 0.3], 7);
  const withers = add('withers', rump, [0, 0.4, 0], [0, 0.4, 0.15], [0.2, 0.15, 0.3], 7);
  for (const [trunk, z] of [
    [rump, -0.25],
    [withers, 0.25],
  ]) {
    for (const x of [-0.1, 0.1]) {
      const thigh = add(`thigh ${x} ${z}`, trunk, [x, 0.35, z], [x, 0.27, z + 0.03], [0.05, 0.16, 0.05], 0.8);
      const shank = add(`shank ${x} ${z}`, thigh, [x, 0.2, z + 0.06], [x, 0.12, z + 0.03], [0.04, 0.14, 0.04], 0.5);
      add(`paw ${x} ${z}`, shank, [x, 0.04, z], [x, 0.02, z], [0.06, 0.04, 0.08], 0.2, true);
    }
  }
  return { bones, lines };
}
