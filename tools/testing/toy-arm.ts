import { BoxGeometry, type BufferGeometry, LatheGeometry, Vector2 } from 'three';
import type { AnatomyDescription } from '../../engine/authoring/anatomy/description.ts';
import type { Surface } from '../../engine/core/geometry/surface.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import type { Figure, FigureBone, Joint, LineMuscle } from '../../engine/simulation/skeleton/figure.ts';

// A left arm small enough to reason about. The figure holds it out along +X; the anatomy lets it hang.
//
//   y = 1.0  shoulder  |\      flexor, from y = 0.95 to 0.62: a spindle that bows forwards (+Z),
//                      | )     with a thin tendon at each end. `brace` lies beside it, towards +X.
//   y = 0.7  elbow     o/
//   y = 0.45           |

function toSurface(name: string, geometry: BufferGeometry): Surface {
  const positions = Float32Array.from(geometry.attributes.position.array);
  return { name, positions, triangles: Uint32Array.from(geometry.index?.array ?? []) };
}

export const box = (name: string, centre: Vec3, size: Vec3): Surface =>
  toSurface(name, new BoxGeometry(...size).translate(...centre));

/** Upright at `x`, 36 mm thick in the middle and 8 mm at its ends, which rest on the plane z = 0.01. */
export function spindle(name: string, x: number, bottom = 0.62, top = 0.95): Surface {
  const swell = (y: number) => Math.sin((Math.PI * (y - bottom)) / (top - bottom)) ** 2;
  const heights = Array.from({ length: 41 }, (_, i) => bottom + ((top - bottom) * i) / 40);
  const profile = heights.map((y) => new Vector2(0.004 + 0.014 * swell(y), y));
  const surface = toSurface(name, new LatheGeometry([new Vector2(0, bottom), ...profile, new Vector2(0, top)], 16));
  const { positions } = surface;
  for (let i = 0; i < positions.length; i += 3) {
    positions[i] += x;
    positions[i + 2] += 0.014 + 0.024 * swell(positions[i + 1]);
  }
  return surface;
}

export const figureBone = (name: string, parent: number, joint: Joint): FigureBone => ({
  name,
  parent,
  joint,
  mass: 1,
  box: { centre: joint.centre, size: [0.1, 0.1, 0.1], rotation: [0, 0, 0, 1] },
  contact: false,
  endEffector: false,
});

/** Straight along the figure's arm, `z` in front of it. Its fibres are at 0.9 of their optimal length. */
export const armLine = (name: string, z: number, x = [0.05, 0.38]): LineMuscle => ({
  name,
  peakForce: 500,
  tendonLength: 0.15,
  optimalLength: 0.2,
  path: x.map((along) => ({ bone: along < 0.3 ? 1 : 2, point: [along, 1, z] })),
});

const figure: Figure = {
  bones: [
    figureBone('chest', -1, { type: 'free', centre: [-0.2, 1, 0] }),
    { ...figureBone('upper', 0, { type: 'ball', centre: [0, 1, 0], maxAngle: 3 }), role: 'leftUpperArm' },
    figureBone('lower', 1, { type: 'hinge', centre: [0.3, 1, 0], axis: [0, -1, 0], range: [0, 2.5] }),
  ],
  lines: [armLine('L_Flexor1', 0.02), armLine('L_Extensor', -0.06)],
};

const description: AnatomyDescription = {
  version: 1,
  bones: [
    { name: 'thorax', surfaces: [], centre: [-0.2, 1, 0], follows: 'chest' },
    {
      name: 'humerus',
      surfaces: ['humerus'],
      parent: 'thorax',
      centre: [0, 1, 0],
      follows: 'leftUpperArm',
      tPose: { aim: 'ulna' },
    },
    {
      name: 'ulna',
      surfaces: ['ulna'],
      parent: 'humerus',
      centre: [0, 0.7, 0],
      follows: 'lower',
      hinge: { axis: [1, 0, 0] },
    },
  ],
  muscles: ['*'],
  bodyShare: 0.05,
};

const surfaces = [
  box('humerus', [0.02, 0.852, 0], [0.07, 0.296, 0.02]),
  box('ulna', [0.02, 0.574, 0], [0.07, 0.248, 0.02]),
  spindle('flexor_l', 0),
  spindle('brace_l', 0.038),
];

export const toyArm = { description, surfaces, figure };
