import { Quaternion, Vector3 } from 'three';

// The level as plain data, in metres: +Y is up, and the player starts at the origin, facing +Z.

const TERRACE = { width: 11, height: 0.5, near: 6.5, depth: 3 };
const MIDDLE = TERRACE.near + TERRACE.depth / 2;
const STEP = { rise: 0.1, run: 0.7 };
const SLOPE = (9 * Math.PI) / 180;
const WAY_WIDTH = 3;
const BEAM_HEIGHT = 4;

const box = (kind, size, position, rotation) => ({ kind, collider: { shape: 'box', size, position, rotation } });

/** A tilted slab, whose top runs from the floor to the terrace's edge. */
function ramp(x) {
  const [length, thickness] = [TERRACE.height / Math.sin(SLOPE), 0.6];
  const tilt = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), -SLOPE);
  const centre = new Vector3(0, -thickness / 2, -length / 2).applyQuaternion(tilt);
  centre.add({ x, y: TERRACE.height, z: TERRACE.near });
  return box('ramp', [WAY_WIDTH, thickness, length], centre.toArray(), tilt.toArray());
}

/** Counted down from the terrace. */
function step(x, count) {
  const height = TERRACE.height - count * STEP.rise;
  const position = [x, height / 2, TERRACE.near - (count - 0.5) * STEP.run];
  return box(count % 2 ? 'step' : 'terrace', [WAY_WIDTH, height, STEP.run], position);
}

/** Each has a `collider` for Fascicle, and a `kind` that gives it its colour. */
export const BLOCKS = [
  box('terrace', [TERRACE.width, TERRACE.height, TERRACE.depth], [0, TERRACE.height / 2, MIDDLE]),
  ramp(4),
  ...[1, 2, 3, 4].map((count) => step(-4, count)),
  ...[5.6, -5.6].map((x) => box('frame', [0.2, BEAM_HEIGHT, 0.2], [x, BEAM_HEIGHT / 2, MIDDLE])),
  box('frame', [11.4, 0.2, 0.2], [0, BEAM_HEIGHT + 0.1, MIDDLE]),
];

export const DEPOT = { position: [0, 0, 0], radius: 1 };

export const WEIGHTS = [
  { kilograms: 5, position: [0.4, 0, 3] },
  { kilograms: 10, position: [0, TERRACE.height, MIDDLE] },
  { kilograms: 8, position: [-3.4, 0, 1.6] },
];

/** Each hangs from its `pivot`, and is kept swinging along Z by `swing` metres, the sign being the side that it starts on. */
export const BAGS = [
  { pivot: [1.8, BEAM_HEIGHT, MIDDLE], swing: 1.1 },
  { pivot: [-1.8, BEAM_HEIGHT, MIDDLE], swing: -1.1 },
];

export const CANNON = { position: [-7, 0.5, 2.4], range: 4.8 };
