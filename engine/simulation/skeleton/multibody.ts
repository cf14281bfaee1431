import type { MainModule, MjData, MjModel } from '@mujoco/mujoco';
import { vec3d } from 'wgpu-matrix';
import type { Contact } from '../../../components/contacts.ts';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { PHYSICS_REVISION } from '../../core/physics-revision.ts';
import { SKELETON_STEP, SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../../core/time.ts';
import { findDefaultFloor, type Level } from '../level/level.ts';
import { findImmersion } from '../level/water.ts';
import { applyWater } from './buoyancy.ts';
import { depthFirst } from './dofs.ts';
import type { Figure } from './figure.ts';
import { FloorContacts } from './floor-contacts.ts';
import { type MotionState, poseFigure, rotationAt, spinAt } from './kinematics.ts';
import { LevelContacts } from './level-contacts.ts';
import { type Ligament, ligamentTorque } from './ligaments.ts';
import { toMjcf } from './mjcf.ts';
import type { PushQueue } from './pushes.ts';
import { along, fromRotationVector, rotationVector } from './rotations.ts';
import { restSkeleton, type Skeleton } from './skeleton.ts';

/** No joint of a sound simulation is this fast, in m/s or rad/s. */
const SPEED_LIMIT = 1e3;

const NO_ASSIST = new Float64Array(6);

const arm = new Float64Array(3);
let loading: Promise<MainModule> | undefined;

/** MuJoCo is 6 MB, so it is fetched when the first figure needs it. */
export function loadMujoco(): Promise<MainModule> {
  loading ??= import('@mujoco/mujoco').then((module) => module.default());
  return loading;
}

/** What the multibodies of one figure share. */
export interface MultibodyModel {
  readonly figure: Figure;
  readonly mujoco: MainModule;
  readonly compiled: MjModel;
  /** How many of MuJoCo's dofs belong to the root. Those of `listDofs` follow them. */
  readonly rootDofs: 0 | 6;
}

export async function compileMultibody(figure: Figure): Promise<MultibodyModel> {
  const mujoco = await loadMujoco();
  const compiled = mujoco.MjModel.from_xml_string(toMjcf(figure));
  return { figure, mujoco, compiled, rootDofs: figure.bones[0].joint.type === 'free' ? 6 : 0 };
}

/** What a step leaves for the next. The controller reads the last step's contact force. */
const CARRIED = ['qpos', 'qvel', 'qacc_warmstart', 'qfrc_constraint', 'xfrc_applied'] as const;
const VIEWS = [...CARRIED, 'M', 'qfrc_applied', 'qfrc_bias', 'qfrc_passive'] as const;
type Views = Record<(typeof VIEWS)[number], Float64Array>;

/** Moves a skeleton, in MuJoCo. Between calls, its state, poses and dynamics all describe the same instant. */
export class Multibody {
  /** These four are the skeleton's own. */
  readonly state: MotionState;
  readonly poses: Poses;
  readonly loads: Float64Array;
  readonly pushes: PushQueue;
  /** Of the physics that it moves under, from the next `sync`. */
  revision = PHYSICS_REVISION;
  /** Reading MuJoCo's contacts takes a tenth of a tick, which a trainer that needs none can save. */
  listsContacts = true;
  /** Passive springs in its joints, besides their limits. */
  ligaments: readonly Ligament[] = [];
  /** In the last step of the last tick. */
  readonly contacts: Contact[] = [];
  /** With other characters. Their forces act in the next step, which empties the list. */
  readonly bumps: Contact[] = [];
  /** The impulse of the last tick's pushes, N s. */
  readonly pushed = new Float64Array(3);
  private readonly levelContacts: LevelContacts;
  private readonly floorContacts: FloorContacts;
  private readonly immersion: Float64Array;
  private readonly data: MjData;
  private readonly order: readonly number[];
  private readonly turn = new Float64Array(3);
  /** The shared model, or one of its own while its loads or its revision make a difference. */
  private compiled: MjModel;
  private readonly compiledLoads: Float64Array;
  private compiledRevision = PHYSICS_REVISION;
  private views: Views | undefined;

  constructor(
    readonly model: MultibodyModel,
    { state, poses, loads, pushes }: Skeleton = restSkeleton(model.figure),
  ) {
    this.state = state;
    this.poses = poses;
    this.loads = loads;
    this.pushes = pushes;
    this.data = new model.mujoco.MjData(model.compiled);
    this.order = depthFirst(model.figure);
    this.compiled = model.compiled;
    this.compiledLoads = new Float64Array(loads.length);
    this.levelContacts = new LevelContacts(model.mujoco, model.figure);
    this.floorContacts = new FloorContacts(this.order);
    this.immersion = new Float64Array(loads.length);
  }

  /** With what it carries, kg. A figure that is fixed to the world has none to speak of. */
  get mass(): number {
    return this.model.rootDofs > 0 ? this.dynamics.M[0] : 0;
  }

  /** MuJoCo's own arrays. They go empty when its memory grows, so do not keep them. */
  get dynamics(): Views {
    if (!this.views?.qpos.length) this.views = Object.fromEntries(VIEWS.map((key) => [key, this.data[key]])) as Views;
    return this.views;
  }

  /** Starts afresh from `state`, raised by `lift` metres. */
  reset({ posture, velocity }: MotionState, lift = 0): void {
    this.state.posture.set(posture);
    this.state.posture[1] += lift;
    this.state.velocity.set(velocity);
    this.model.mujoco.mj_resetData(this.compiled, this.data);
    this.writeState();
    this.prepareStep();
  }

  /** Compiles the model anew if the loads or the revision have changed. */
  sync(): void {
    const { loads, revision } = this;
    if (revision === this.compiledRevision && loads.every((load, bone) => load === this.compiledLoads[bone])) return;
    const { mujoco, figure, compiled: shared } = this.model;
    this.compiledLoads.set(loads);
    this.compiledRevision = this.levelContacts.revision = revision;
    const bones = figure.bones.map((own, i) => ({ ...own, mass: own.mass + loads[i] }));
    const mjcf = toMjcf({ ...figure, bones }, revision);
    if (this.compiled !== shared) this.compiled.delete();
    this.compiled = mjcf === toMjcf(figure) ? shared : mujoco.MjModel.from_xml_string(mjcf);
    this.prepareStep();
  }

  /** The level's upward force over the last step, newtons. */
  get groundForce(): number {
    return this.model.rootDofs > 0 ? this.dynamics.qfrc_constraint[1] : 0;
  }

  /**
   * Advances by `SKELETON_STEP` under one finite torque a dof, and any pushes.
   * @param level Left out, there is only the default floor. @param substep Which step of its tick this is.
   * @param assist A force and a torque on a free root.
   * @returns False if the simulation has diverged: the state is then still the last good one, and needs a `reset`.
   */
  step(torques: Float64Array, level?: Level, substep = 0, assist: ArrayLike<number> = NO_ASSIST): boolean {
    const { mujoco, rootDofs } = this.model;
    if (rootDofs > 0) this.dynamics.qfrc_applied.set(assist);
    this.dynamics.qfrc_applied.set(torques, rootDofs);
    for (const ligament of this.ligaments) {
      this.dynamics.qfrc_applied[rootDofs + ligament.dof] += ligamentTorque(ligament, this.state);
    }
    if (substep === 0) this.pushed.fill(0);
    if (this.pushes.pending.length > 0) this.applyPushes();
    for (const bump of this.bumps) this.applyBump(bump);
    const isLast = substep === SKELETON_STEPS_PER_TICK - 1;
    const onFloor = isLast ? this.data.ncon : 0;
    const isWet = level && this.meet(level, substep);
    mujoco.mj_step2(this.compiled, this.data);
    if (level && isLast && this.listsContacts) this.listContacts(level, onFloor);
    if (isWet || this.bumps.length > 0) this.dynamics.xfrc_applied.fill(0);
    this.bumps.length = 0;
    const { qvel } = this.dynamics;
    // Negated, so that NaN also fails.
    for (let i = 0; i < qvel.length; i++) if (!(Math.abs(qvel[i]) < SPEED_LIMIT)) return false;
    this.prepareStep();
    return true;
  }

  /** The arrays that the next step depends on. After writing to them, call `prepareStep`. */
  carried(): Float64Array[] {
    return CARRIED.map((key) => this.dynamics[key]);
  }

  dispose(): void {
    this.data.delete();
    this.levelContacts.dispose();
    if (this.compiled !== this.model.compiled) this.compiled.delete();
  }

  /** Adds the level's contacts and water to the step that is prepared. @returns Whether it is in a volume of water. */
  private meet(level: Level, substep: number): boolean {
    const { compiled, data, poses, loads, immersion } = this;
    const { figure } = this.model;
    this.levelContacts.add(compiled, data, level, poses, this.state.velocity, TICK_SECONDS - substep * SKELETON_STEP);
    const isWet = !figure.submerged && findImmersion(level, figure, poses, immersion);
    if (isWet) applyWater(data, { figure, poses, loads }, this.order, immersion);
    return isWet;
  }

  private listContacts(level: Level, onFloor: number): void {
    const { contacts, levelContacts, data } = this;
    const floor = findDefaultFloor(level);
    levelContacts.readForces(data);
    contacts.length = 0;
    contacts.push(...levelContacts.contacts, ...this.bumps);
    if (floor !== undefined) this.floorContacts.read(data, onFloor, floor, contacts);
  }

  private applyBump({ bone, point, force }: Contact): void {
    const forces = this.dynamics.xfrc_applied;
    const at = 6 * (1 + this.order.indexOf(bone));
    posePoint(this.poses, bone, this.model.figure.bones[bone].box.centre, arm);
    vec3d.cross(vec3d.subtract(point, arm, arm), force, arm);
    for (let k = 0; k < 6; k++) forces[at + k] += k < 3 ? force[k] : arm[k - 3];
  }

  /** A spent push is dropped a step late, which clears its force. */
  private applyPushes(): void {
    const forces = this.dynamics.xfrc_applied.fill(0);
    this.pushes.spend(1, (bone, force) => {
      // MuJoCo's first body is the world.
      const body = 1 + this.order.indexOf(bone);
      for (let k = 0; k < 3; k++) forces[6 * body + k] += force[k];
      for (let k = 0; k < 3; k++) this.pushed[k] += SKELETON_STEP * force[k];
    });
  }

  /** The half of a MuJoCo step that needs no forces: it leaves the mass matrix and the bias ready for a controller. */
  prepareStep(): void {
    this.model.mujoco.mj_step1(this.compiled, this.data);
    this.readState();
    poseFigure(this.model.figure, this.state.posture, this.poses);
  }

  private writeState(): void {
    const { qpos, qvel } = this.dynamics;
    const { posture, velocity } = this.state;
    let [q, v] = [0, 0];
    for (const bone of this.order) {
      const { joint } = this.model.figure.bones[bone];
      if (joint.type === 'fixed') continue;
      if (joint.type === 'hinge') {
        rotationVector(posture, rotationAt(bone), this.turn, 0);
        qpos[q++] = along(joint.axis, this.turn, 0);
        qvel[v++] = along(joint.axis, velocity, spinAt(bone));
        continue;
      }
      for (let k = 0; joint.type === 'free' && k < 3; k++) [qpos[q++], qvel[v++]] = [posture[k], velocity[k]];
      // MuJoCo puts w first.
      for (let k = 0; k < 4; k++) qpos[q++] = posture[rotationAt(bone) + ((k + 3) % 4)];
      for (let k = 0; k < 3; k++) qvel[v++] = velocity[spinAt(bone) + k];
    }
  }

  private readState(): void {
    const { qpos, qvel } = this.dynamics;
    const { posture, velocity } = this.state;
    for (let i = 0, q = 0, v = 0; i < this.order.length; i++) {
      const bone = this.order[i];
      const { joint } = this.model.figure.bones[bone];
      if (joint.type === 'fixed') continue;
      if (joint.type === 'hinge') {
        fromRotationVector(joint.axis, qpos[q++], posture, rotationAt(bone));
        for (let k = 0; k < 3; k++) velocity[spinAt(bone) + k] = joint.axis[k] * qvel[v];
        v++;
        continue;
      }
      for (let k = 0; joint.type === 'free' && k < 3; k++) {
        posture[k] = qpos[q++];
        velocity[k] = qvel[v++];
      }
      for (let k = 0; k < 4; k++) posture[rotationAt(bone) + ((k + 3) % 4)] = qpos[q++];
      for (let k = 0; k < 3; k++) velocity[spinAt(bone) + k] = qvel[v++];
    }
  }
}
