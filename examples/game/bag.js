import { Quaternion, Vector3 } from 'three';

/** Kilograms, and metres: from the pivot to its centre, and its extents. */
export const BAG = { mass: 35, rope: 2.35, size: [0.44, 1.1, 0.44] };
const GRAVITY = 9.81;
/** For each second and metre that its swing is off, the share by which its speed is mended. */
const DRIVE = 0.6;
const DOWN = new Vector3(0, -1, 0);

/** A sandbag on a rope. It is a moving collider, which pushes the player; the player's push on it is the game's to work out. */
export class Bag {
  position = new Vector3();
  rotation = new Quaternion();

  constructor(runtime, { pivot, swing }) {
    this.pivot = new Vector3(...pivot);
    this.swing = Math.abs(swing);
    /** Of its centre, across the floor. */
    this.offset = new Vector3(0, 0, swing);
    this.velocity = new Vector3();
    this.collider = runtime.addCollider({ shape: 'capsule', size: BAG.size, friction: 0.2, ...this.place() });
  }

  update(seconds, contacts) {
    const { offset, velocity } = this;
    for (const { collider, force } of contacts) {
      if (collider !== this.collider.entity) continue;
      velocity.addScaledVector({ x: force[0], y: 0, z: force[2] }, -seconds / BAG.mass);
    }
    const stiffness = GRAVITY / BAG.rope;
    const swing = Math.hypot(offset.z, velocity.z / Math.sqrt(stiffness));
    velocity.x *= 1 - DRIVE * seconds;
    velocity.z *= 1 + DRIVE * (this.swing - swing) * seconds;
    velocity.addScaledVector(offset, -stiffness * seconds).clampLength(0, 3);
    offset.addScaledVector(velocity, seconds).clampLength(0, 0.8 * BAG.rope);
    const { position, rotation } = this.place();
    this.collider.moveTo(position, rotation);
  }

  place() {
    const rope = this.offset.clone().setY(-Math.sqrt(BAG.rope ** 2 - this.offset.lengthSq()));
    this.position.addVectors(this.pivot, rope);
    this.rotation.setFromUnitVectors(DOWN, rope.normalize());
    return { position: this.position.toArray(), rotation: this.rotation.toArray() };
  }
}
