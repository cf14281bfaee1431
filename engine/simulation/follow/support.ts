import { vec3d } from 'wgpu-matrix';
import type { Contact } from '../../../components/contacts.ts';
import { type Poses, posePoint, unposePoint } from '../../core/geometry/poses.ts';
import { ContactFinder } from '../level/contact-finder.ts';
import { findDefaultFloor, type Level } from '../level/level.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { GroundForces } from './ground-forces.ts';
import type { InverseDynamics, Stencil } from './inverse-dynamics.ts';
import { LeastEffort } from './least-effort.ts';
import { bearerOf, followBelt, narrowSole, nearness, REACH, stillestVelocity, TOE_SHARE, unfitness } from './touch.ts';

/** A host's feet may hover this high over the floor, or poke this far through it as a kneeler's toes do. Metres. */
const HOST_ERROR = { above: 0.08, below: 0.2 };
/** A surface whose normal rises by less than this is a wall, on which nothing stands. */
const STANDABLE = 0.5;
/** Flesh stands out from a bone's box by about this much, metres. A sole has none. */
const FLESH = 0.02;
/** Contacts that are this much less fit than the fittest are not solved for. */
const LEAST_BEARING = 1e-3;

const [rest, force] = [new Float64Array(3), new Float64Array(3)];
const lacking = new Float64Array(6);

/**
 * Estimates how the level pushes on a posed body. The motion fixes the whole force and moment, but not which contact
 * gives what. On its soles on the default floor, that is shared as force plates show; anywhere else, by least effort.
 */
export class Support {
  /** Undefined for a figure that is fixed, or in open water: it has no default floor. */
  readonly ground: GroundForces | undefined;
  /** The ground's velocity on top of its collider's, m/s, which is not zero under a character that walks on the spot. */
  readonly belt: Float64Array;
  /** In the last call: that, with the velocity of the colliders that bore the weight. */
  readonly groundVelocity = new Float64Array(3);
  private readonly finder: ContactFinder;
  private readonly solver: LeastEffort;
  private readonly torques: Float64Array;
  /** For each contact, its velocity over its collider (m/s), and how unfit it is to carry weight. */
  private readonly slips: Float64Array[] = [];
  private readonly unfit: number[] = [];

  /** @param torqueScales For each dof, a torque that is usual for it, N m. */
  constructor(
    private readonly figure: Figure,
    dofs: readonly Dof[],
    torqueScales: readonly number[],
  ) {
    const { bones, submerged } = figure;
    this.ground = bones[0].joint.type === 'free' && !submerged ? new GroundForces(figure) : undefined;
    this.belt = this.ground?.belt ?? new Float64Array(3);
    this.finder = new ContactFinder(figure);
    const borne = dofs.map(({ bone }) => (bearerOf(figure, bone) === bone ? 1 : TOE_SHARE));
    this.solver = new LeastEffort(figure, dofs, torqueScales, borne);
    this.torques = new Float64Array(dofs.length);
  }

  /** With all but the default floor, in the last call. */
  get contacts(): readonly Contact[] {
    return this.finder.contacts;
  }

  /**
   * Gives `dynamics` as much of what it lacks as the level can.
   * @param centre Of mass. @param floor The default floor's height, if it is known.
   */
  apply(
    dynamics: InverseDynamics,
    level: Level,
    poses: Poses,
    stencil: Stencil,
    centre: Float64Array,
    floor?: number,
  ): void {
    const { ground, finder } = this;
    const contacts = finder.find(level, poses, REACH);
    const listed = contacts.length;
    const defaultFloor = findDefaultFloor(level);
    ground?.clear();
    this.groundVelocity.set(this.belt);
    if (ground && defaultFloor !== undefined) {
      ground.findTouching(poses, stencil);
      const height = floor ?? floorUnderHost(ground.lowest, contacts);
      if (listed === 0 && ground.lowestOffFeet > height + REACH) {
        ground.push(dynamics, centre, floor);
        return;
      }
      finder.addFloor(defaultFloor, height, poses, REACH);
    }
    if (contacts.length > 0) this.share(dynamics, level, poses, stencil, centre);
    contacts.length = listed;
  }

  private share(dynamics: InverseDynamics, level: Level, poses: Poses, stencil: Stencil, centre: Float64Array): void {
    const { figure, solver, slips, unfit, belt } = this;
    const { contacts } = this.finder;
    let [least, nearest] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (const [i, { bone, point, gap, velocity }] of contacts.entries()) {
      slips[i] ??= new Float64Array(3);
      posePoint(poses, bone, narrowSole(figure, bone, unposePoint(poses, bone, point, rest)), point);
      stillestVelocity(stencil, bone, rest, vec3d.add(velocity, belt, force), slips[i]);
      vec3d.subtract(slips[i], velocity, slips[i]);
      const height = Math.max(gap - (figure.bones[bone].contact ? 0 : FLESH), 0);
      unfit[i] = unfitness(height, slips[i], belt);
      least = Math.min(least, unfit[i]);
      nearest = Math.min(nearest, height);
    }
    dynamics.finish(poses, this.torques);
    solver.begin(poses, centre, dynamics.total(lacking), this.torques);
    for (const [i, contact] of contacts.entries()) {
      const bearing = Math.exp(least - unfit[i]);
      if (bearing > LEAST_BEARING) solver.add(contact, level.Collider.friction[contact.collider], bearing);
    }
    solver.solve();

    const load = contacts.reduce((sum, contact) => sum + vec3d.length(contact.force), 0);
    for (const [i, { bone, point, force: push, velocity }] of contacts.entries()) {
      if (this.ground && load > 0) followBelt(belt, slips[i], vec3d.length(push) / load);
      if (load > 0) vec3d.addScaled(this.groundVelocity, velocity, vec3d.length(push) / load, this.groundVelocity);
      vec3d.scale(push, nearness(nearest), push);
      const bearer = bearerOf(figure, bone);
      this.ground?.record(bearer, point, push);
      dynamics.push(bone, point, vec3d.scale(push, TOE_SHARE, force));
      dynamics.push(bearer, point, vec3d.scale(push, 1 - TOE_SHARE, force));
    }
  }
}

/** A host need not declare its ground, so the default floor is under whatever is lowest, unless a collider holds it up. */
function floorUnderHost(lowest: number, contacts: readonly Contact[]): number {
  const isHeldUp = lowest > HOST_ERROR.above && contacts.some(({ normal }) => normal[1] > STANDABLE);
  const isSunk = lowest < 0 && lowest > -HOST_ERROR.below;
  return isHeldUp || isSunk ? 0 : lowest;
}
