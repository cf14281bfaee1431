import type { MainModule, MjContact, MjData, MjModel } from '@mujoco/mujoco';
import { vec3d } from 'wgpu-matrix';
import type { Contact } from '../../../components/contacts.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { PHYSICS_REVISION } from '../../core/physics-revision.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { ContactFinder } from '../level/contact-finder.ts';
import { findDefaultFloor, type Level, tangentsOf } from '../level/level.ts';
import { depthFirst } from './dofs.ts';
import type { Figure } from './figure.ts';
import { softnessOf } from './mjcf.ts';

/**
 * A bone sinks in by this much, metres, as softly as into the floor. Then it is stopped, so it cannot pass through a
 * plank. A sole has the room that a runner's takes.
 */
const GIVE = { sole: 0.02, other: 0.005 };
/** A bone that is deeper, as when a collider is put on top of it, is eased out by this share a step, and at most this fast, m/s. */
const RECOVERY = { share: 0.2, speed: 1 };
/** A limb is taken to move at most this much faster than the root, m/s, in looking a step ahead. */
const LIMB_SPEED = 2;
/** MuJoCo's friction pyramid is as much stiffer as it is narrower, and cannot be solved for when it is a line. */
const LEAST_FRICTION = 0.01;
/** A contact is four rows, the edges of its friction pyramid: the normal, plus and minus the friction times each tangent. */
const EDGES = 4;

const [slip, first, second] = Array.from({ length: 3 }, () => new Float64Array(3));

/** Hands MuJoCo the contacts between one figure and the level. Its model holds only the default floor, and never changes. */
export class LevelContacts {
  revision = PHYSICS_REVISION;
  private readonly finder: ContactFinder;
  /** MuJoCo's geom for each bone; -1 for one that is fixed to the world, which nothing can move. */
  private readonly geoms: readonly number[];
  private readonly gives: readonly number[];
  private readonly record: MjContact;
  /** For each contact, the directions of its pyramid's edges. */
  private readonly edges: Float64Array[] = [];

  constructor(
    private readonly mujoco: MainModule,
    private readonly figure: Figure,
  ) {
    const { bones } = figure;
    const order = depthFirst(figure);
    const moves = (bone: number): boolean =>
      bone >= 0 && (bones[bone].joint.type !== 'fixed' || moves(bones[bone].parent));
    this.geoms = bones.map((_, bone) => (moves(bone) ? 1 + order.indexOf(bone) : -1));
    this.gives = bones.map(({ contact }) => (contact ? GIVE.sole : GIVE.other));
    this.finder = new ContactFinder(figure);
    this.record = new mujoco.MjContact();
    this.record.dim = 3;
    for (const key of ['flex', 'elem', 'vert'] as const) this.record[key].fill(-1);
  }

  get contacts(): readonly Contact[] {
    return this.finder.contacts;
  }

  /**
   * Call it between `mj_step1` and `mj_step2`.
   * @param rootVelocity m/s. @param early How long before the end of the tick this step begins, seconds.
   */
  add(model: MjModel, data: MjData, level: Level, poses: Poses, rootVelocity: Float64Array, early: number): void {
    const { mujoco } = this;
    const margin = SKELETON_STEP * (vec3d.length(rootVelocity) + LIMB_SPEED);
    const contacts = this.keepMovable(this.finder.find(level, poses, margin, early, SKELETON_STEP));
    const dropsFloor = findDefaultFloor(level) === undefined && data.ncon > 0;
    if (contacts.length === 0 && !dropsFloor) return;
    if (dropsFloor) data.ncon = 0;
    for (const [i, contact] of contacts.entries()) {
      this.describe(i, contact, Math.max(level.Collider.friction[contact.collider], LEAST_FRICTION), rootVelocity);
      mujoco.mj_addContact(model, data, this.record);
    }
    mujoco.mj_makeConstraint(model, data);
    mujoco.mj_island(model, data);
    mujoco.mj_projectConstraint(model, data);
    mujoco.mj_referenceConstraint(model, data);
    this.aim(data);
  }

  /** Call it after `mj_step2`. */
  readForces(data: MjData): void {
    const { contacts, edges } = this;
    if (contacts.length === 0) return;
    const forces: Float64Array = data.efc_force.subarray(-EDGES * contacts.length);
    for (let row = 0; row < forces.length; row++) {
      const { force } = contacts[Math.floor(row / EDGES)];
      vec3d.addScaled(force, edges[row], forces[row], force);
    }
  }

  dispose(): void {
    this.record.delete();
  }

  private keepMovable(contacts: Contact[]): Contact[] {
    let kept = 0;
    for (const contact of contacts) if (this.geoms[contact.bone] >= 0) contacts[kept++] = contact;
    contacts.length = kept;
    return contacts;
  }

  /** A pyramid grips as a cone would only along its tangents, so one is laid the way that the body slides. */
  private describe(index: number, contact: Contact, friction: number, rootVelocity: Float64Array): void {
    const { record, edges } = this;
    const { bone, point, normal, gap, velocity } = contact;
    tangentsOf(normal, vec3d.subtract(rootVelocity, velocity, slip), first, second);
    for (let edge = 0; edge < EDGES; edge++) {
      edges[EDGES * index + edge] ??= new Float64Array(3);
      vec3d.addScaled(normal, edge < 2 ? first : second, edge % 2 ? -friction : friction, edges[EDGES * index + edge]);
    }
    const { frame } = record;
    frame.set(normal);
    frame.set(first, 3);
    frame.set(second, 6);
    vec3d.addScaled(point, normal, -gap / 2, record.pos);
    const { solref, solimp } = softnessOf(this.figure, bone, this.revision);
    record.solref.set(solref);
    record.solimp.set(solimp);
    record.friction.fill(friction);
    record.geom[1] = this.geoms[bone];
    record.dist = clamp(gap, -this.gives[bone], 0);
  }

  /** Sets the acceleration that each row aims for. MuJoCo's own takes the collider to be still, and has no hard stop. */
  private aim(data: MjData): void {
    const { contacts, edges } = this;
    if (contacts.length === 0) return;
    const rows = EDGES * contacts.length;
    const aims: Float64Array = data.efc_aref.subarray(-rows);
    const speeds: Float64Array = data.efc_vel.subarray(-rows);
    // Each row has a stiffness, a damping, an impedance and its slope.
    const springs: Float64Array = data.efc_KBIP.subarray(-4 * rows);
    for (const [i, { bone, gap, velocity }] of contacts.entries()) {
      let [soft, parting] = [0, 0];
      for (let row = EDGES * i; row < EDGES * (i + 1); row++) {
        const carried = vec3d.dot(edges[row], velocity);
        aims[row] += springs[4 * row + 1] * carried;
        soft += aims[row] / EDGES;
        parting += (speeds[row] - carried) / EDGES;
      }
      const room = (gap + this.gives[bone]) / SKELETON_STEP;
      const slowest = room > 0 ? -room : Math.min(-RECOVERY.share * room, RECOVERY.speed);
      const stop = (slowest - parting) / SKELETON_STEP;
      for (let row = EDGES * i; row < EDGES * (i + 1); row++) {
        aims[row] = gap > 0 ? stop : aims[row] + Math.max(stop - soft, 0);
      }
    }
  }
}
