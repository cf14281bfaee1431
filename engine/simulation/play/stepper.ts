import { vec3d } from 'wgpu-matrix';
import { TICK_SECONDS } from '../../core/time.ts';
import { Ground } from '../level/ground.ts';
import type { Level } from '../level/level.ts';
import type { Course, Goal } from '../motion/course.ts';
import { centreOfMass, type Posture } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import type { Placement } from '../skeleton/placement.ts';
import { bear } from './bearing.ts';
import { Drive } from './drive.ts';
import { feelFoot } from './feet.ts';
import { createGait, findGait, LEG_LENGTH } from './gaits.ts';
import { followGround } from './height.ts';
import { Recruiter } from './recruit.ts';
import { ReferenceMaker } from './reference.ts';
import { takeStance } from './stance.ts';
import { stand, stopIfAble } from './standing.ts';
import { steer } from './steering.ts';
import { createStride, type Stepping, type Walker } from './stride.ts';
import { advanceCycle, timeSteps } from './timing.ts';

/** It minds the colliders within this many leg lengths of its centre. */
const SIGHT = 3;
/** With this many kilograms in a hand, its arms swing half as far: a heavy swing would twist it off its feet. */
const HEAVY_HAND = 4;
const NO_WRENCH = new Float64Array(6);

/** Stands, walks and runs one character, with no policy: it plans each tick's steps anew from how the body is moving. */
export class Stepper implements Stepping {
  stride = createStride();
  readonly gait = createGait();
  readonly ground = new Ground();
  readonly centre = new Float64Array(3);
  readonly velocity = new Float64Array(3);
  readonly acceleration = new Float64Array(3);
  readonly touches = new Float64Array(2);
  readonly lags = new Float64Array(2);
  readonly correction = new Float64Array(2);
  /** The speed that it is asked for, m/s. */
  asked = 0;
  heading = 0;
  turnLeft = 0;
  yielded = 0;
  lift = 0;
  burden = 0;
  armFreedom = 1;
  readonly drive: Drive;
  readonly recruiter: Recruiter;
  private readonly maker: ReferenceMaker;
  private readonly inertia: MassMatrix;
  private readonly momentum: Float64Array;

  constructor(
    readonly walker: Walker,
    readonly multibody: Multibody,
    placement: Placement,
  ) {
    this.drive = new Drive(this, multibody, placement);
    this.recruiter = new Recruiter(this);
    this.maker = new ReferenceMaker(multibody.state);
    this.inertia = MassMatrix.of(multibody.model.compiled);
    this.momentum = multibody.dynamics.qvel.slice();
  }

  /** Starts afresh, standing on the ground under a posture's root, or on top of what buries that. */
  place(level: Level, heading: number, posture: Posture): void {
    const start = { posture: posture.slice(), velocity: this.multibody.state.velocity.map(() => 0) };
    this.stride = createStride();
    findGait(0, 0, this.gait);
    const [x, y, z] = posture;
    this.ground.survey(level, posture, Number.POSITIVE_INFINITY);
    const surface = this.ground.surfaceAt(x, y, z);
    if (Number.isFinite(surface)) start.posture[1] = surface + this.walker.size * LEG_LENGTH;
    takeStance(this, heading, start.posture);
    this.multibody.reset(start);
    this.takeOver(level, heading);
  }

  /** Stands on its feet as they are now. */
  takeOver(level: Level, heading: number): void {
    this.stride = createStride();
    for (const foot of this.stride.feet) foot.print.yaw = heading;
    this.sense(level);
    this.stride.level = Math.min(...this.stride.feet.map(({ print }) => print.place[1]));
  }

  /** Writes one tick's `goals`. @param command The velocity that is asked for, x and z. */
  plan(level: Level, command: Float64Array, course: Course, goals: readonly Goal[]): void {
    const { stride, multibody } = this;
    if (!stride.standing) advanceCycle(this);
    this.sense(level);
    const asked = steer(this, command, course);
    this.asked = asked;
    if (!stride.standing && asked === 0 && stride.idleSteps > 0) stopIfAble(this);
    if (stride.standing) stand(this, asked);
    if (!stride.standing) timeSteps(this);
    const [left, right] = bear(this, multibody.poses, TICK_SECONDS, NO_WRENCH);
    vec3d.add(left.force, right.force, this.acceleration)[1] = 0;
    followGround(this);
    this.maker.write(this, multibody.state, goals);
  }

  /** All that it carries from one tick to the next. */
  save(): number[] {
    return this.carried().map(([owner, key]) => Number(owner[key]));
  }

  load(numbers: readonly number[]): void {
    for (const [i, [owner, key]] of this.carried().entries()) {
      owner[key] = typeof owner[key] === 'boolean' ? numbers[i] === 1 : numbers[i];
    }
  }

  private carried(): Leaf[] {
    return leavesOf([this.stride, this.gait, this.acceleration, this.lags]);
  }

  private sense(level: Level): void {
    const { multibody, walker } = this;
    centreOfMass(multibody.model.figure, multibody.poses, this.centre, multibody.loads);
    const [left, right] = walker.carriage.hands;
    this.armFreedom = 1 / (1 + (Math.max(multibody.loads[left], multibody.loads[right]) / HEAVY_HAND) ** 2);
    this.burden = multibody.mass / walker.mass - 1;
    this.inertia.multiply(multibody.dynamics.M, multibody.dynamics.qvel, this.momentum);
    vec3d.divScalar(this.momentum, multibody.mass, this.velocity);
    this.ground.survey(level, this.centre, SIGHT * walker.size);
    for (let foot = 0; foot < 2; foot++) feelFoot(this, foot, multibody.poses);
  }
}

type Leaf = [owner: Record<string, unknown>, key: string];

const leavesOf = (owner: object): Leaf[] =>
  Object.entries(owner).flatMap(([key, value]) =>
    typeof value === 'object' ? leavesOf(value) : [[owner as Leaf[0], key]],
  );
