import { ConeGeometry, CylinderGeometry, Group, Mesh, MeshBasicMaterial, type Ray, Vector3 } from 'three/webgpu';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import type { BoneHit } from './picking.ts';

/** The pull, as the acceleration that it would give the whole body: m/s² for each metre dragged, and at most. */
const STIFFNESS = 4;
const MOST_ACCELERATION = 6;
/** Metres. */
const HEAD_LENGTH = 0.06;
const UP = new Vector3(0, 1, 0);

/** A pull on a bone for as long as it is dragged, drawn as an arrow. */
export class DragForce extends Group {
  private readonly shaft: Mesh;
  private readonly head: Mesh;
  private held: { hit: BoneHit; start: Vector3 } | undefined;
  /** From where the drag began to where the pointer is, in metres at the depth of the bone. */
  private readonly reach = new Vector3();

  constructor() {
    super();
    const material = new MeshBasicMaterial({ color: 0x6fc3ff, depthTest: false, transparent: true });
    this.shaft = new Mesh(new CylinderGeometry(0.006, 0.006).translate(0, 0.5, 0), material);
    this.head = new Mesh(new ConeGeometry(0.022, HEAD_LENGTH).translate(0, HEAD_LENGTH / 2, 0), material);
    this.add(this.shaft, this.head).visible = false;
  }

  /** @param ray Rays are taken by their directions alone, since the camera travels with the character. */
  grab(hit: BoneHit, ray: Ray): void {
    this.held = { hit, start: ray.direction.clone() };
    this.reach.setScalar(0);
  }

  drag(ray: Ray): void {
    if (this.held) this.reach.subVectors(ray.direction, this.held.start).multiplyScalar(this.held.hit.distance);
  }

  release(): void {
    this.held = undefined;
  }

  /** Call it once a tick. */
  pull(): void {
    if (!this.held) return;
    const { actor, bone } = this.held.hit;
    const acceleration = this.reach.clone().multiplyScalar(STIFFNESS).clampLength(0, MOST_ACCELERATION);
    const impulse = acceleration.multiplyScalar(actor.mass * TICK_SECONDS).toArray();
    actor.push(impulse, bone, TICK_SECONDS);
  }

  update(): void {
    const length = this.reach.length();
    this.visible = this.held !== undefined && length > 0;
    if (!this.held || !this.visible) return;
    this.position.copy(this.held.hit.actor.boneCentre(this.held.hit.bone));
    this.quaternion.setFromUnitVectors(UP, this.reach.clone().normalize());
    this.shaft.scale.y = this.head.position.y = length;
  }
}
