import { vec3d } from 'wgpu-matrix';
import type { ColliderShape } from '../../../components/collider.ts';
import type { Contact } from '../../../components/contacts.ts';
import { POSE_STRIDE, type Poses, posePoint, restPoses, unposePoint } from '../../core/geometry/poses.ts';
import type { Figure } from '../skeleton/figure.ts';
import { multiply, rotate } from '../skeleton/rotations.ts';
import { collide } from './collide.ts';
import { poseAfter } from './colliders.ts';
import { distanceTo, isDefaultFloor, type Level, velocityAt } from './level.ts';
import { type OnContact, OrientedBox } from './oriented-box.ts';

/** Only so many are kept, the deepest, which bounds a solve's time and memory. A body that lies flat has about 80. */
const MOST_CONTACTS = 160;

const PLANE: ColliderShape = { type: 'plane' };
const STILL = new Float64Array(6);
const AXES = [1, 0, 0, 0, 1, 0, 0, 0, 1];

const [local, carried] = [new Float64Array(3), new Float64Array(3)];
const turn = new Float64Array(4);
const box = new OrientedBox();

/** Finds where one figure's boxes meet the level. Simulated and posed skeletons both start from this. */
export class ContactFinder {
  /** In an order that depends on nothing but the poses and the level. */
  readonly contacts: Contact[] = [];
  private readonly pool: Contact[] = [];
  private readonly near: number[] = [];
  /** Each box's centre in the world, and the radius of the sphere around it. */
  private readonly centres: readonly Float64Array[];
  private readonly radii: Float64Array;
  private readonly boxRotations: Float64Array;
  /** The pair that is being looked at. */
  private readonly pair = { bone: 0, collider: 0, pose: restPoses(1), velocity: STILL as Float64Array };

  constructor(private readonly figure: Figure) {
    this.centres = figure.bones.map(() => new Float64Array(3));
    this.radii = Float64Array.from(figure.bones, ({ box }) => Math.hypot(...box.size) / 2);
    this.boxRotations = Float64Array.from(figure.bones.flatMap(({ box }) => box.rotation));
  }

  /**
   * Lists the contacts with all solids but the default floor.
   * @param margin The widest gap that counts, metres.
   * @param early How long before the end of the tick the poses are, seconds.
   * @param ahead The margin grows by as far as a collider travels in this long, seconds.
   */
  find(level: Level, poses: Poses, margin: number, early = 0, ahead = 0): Contact[] {
    const { Collider } = level;
    const { pair } = this;
    this.contacts.length = 0;
    if (level.colliders.length === 1 && isDefaultFloor(level, level.colliders[0])) return this.contacts;
    for (const collider of this.findNear(level, poses, margin, early + ahead)) {
      pair.collider = collider;
      pair.velocity = Collider.velocity[collider];
      poseAfter(Collider.pose[collider], pair.velocity, -early, pair.pose);
      this.collideBones(Collider.shape[collider], poses, margin, ahead);
    }
    if (this.contacts.length > MOST_CONTACTS) {
      for (const [i, contact] of this.contacts.sort((a, b) => a.gap - b.gap).entries()) this.pool[i] = contact;
      this.contacts.length = MOST_CONTACTS;
    }
    return this.contacts;
  }

  /** Adds the contacts with the default floor, as if it were at this height. */
  addFloor(floor: number, height: number, poses: Poses, margin: number): void {
    const { pair } = this;
    pair.collider = floor;
    pair.velocity = STILL;
    pair.pose.set([0, height, 0, 0, 0, 0, 1]);
    this.placeBones(poses);
    this.collideBones(PLANE, poses, margin, 0);
  }

  /** @returns The radius of a sphere about the root's centre that holds them all. */
  private placeBones(poses: Poses): number {
    const { centres, radii } = this;
    let radius = 0;
    for (let bone = 0; bone < centres.length; bone++) {
      posePoint(poses, bone, this.figure.bones[bone].box.centre, centres[bone]);
      radius = Math.max(radius, vec3d.distance(centres[bone], centres[0]) + radii[bone]);
    }
    return radius;
  }

  private findNear(level: Level, poses: Poses, margin: number, seconds: number): number[] {
    const { colliders, Collider } = level;
    const { near } = this;
    const [root] = this.centres;
    const reach = this.placeBones(poses) + margin;
    near.length = 0;
    for (let i = 0; i < colliders.length; i++) {
      const collider = colliders[i];
      if (Collider.water[collider] || isDefaultFloor(level, collider)) continue;
      velocityAt(Collider.pose[collider], Collider.velocity[collider], root, carried);
      const distance = distanceTo(Collider.shape[collider], unposePoint(Collider.pose[collider], 0, root, local));
      if (distance < reach + seconds * vec3d.length(carried)) near.push(collider);
    }
    return near.sort((a, b) => Collider.serial[a] - Collider.serial[b]);
  }

  private collideBones(shape: ColliderShape, poses: Poses, margin: number, ahead: number): void {
    const { pair, centres } = this;
    for (let bone = 0; bone < centres.length; bone++) {
      velocityAt(pair.pose, pair.velocity, centres[bone], carried);
      const widened = margin + ahead * vec3d.length(carried);
      if (!(distanceTo(shape, unposePoint(pair.pose, 0, centres[bone], box.centre)) < this.radii[bone] + widened))
        continue;
      multiply(poses, bone * POSE_STRIDE + 3, this.boxRotations, 4 * bone, turn, 0);
      for (let k = 0; k < 3; k++) {
        box.half[k] = this.figure.bones[bone].box.size[k] / 2;
        rotate(pair.pose, 3, rotate(turn, 0, AXES, 3 * k, local), 0, box.axes[k], -1);
      }
      pair.bone = bone;
      collide(box, shape, widened, this.record);
    }
  }

  private readonly record: OnContact = (point, normal, gap) => {
    const { contacts, pool, pair } = this;
    pool[contacts.length] ??= createContact();
    const contact = pool[contacts.length];
    contact.bone = pair.bone;
    contact.collider = pair.collider;
    contact.gap = gap;
    posePoint(pair.pose, 0, point, contact.point);
    rotate(pair.pose, 3, normal, 0, contact.normal);
    velocityAt(pair.pose, pair.velocity, contact.point, contact.velocity);
    contact.force.fill(0);
    contacts.push(contact);
  };
}

export function createContact(): Contact {
  const [point, normal, velocity, force] = Array.from({ length: 4 }, () => new Float64Array(3));
  return { bone: 0, collider: 0, gap: 0, point, normal, velocity, force };
}
