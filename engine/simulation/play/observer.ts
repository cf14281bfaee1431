import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { HEIGHT_AT, Observer } from '../control/observer.ts';
import type { Goal } from '../motion/course.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Stepper } from './stepper.ts';
import { forward, leadOf, leftward } from './stride.ts';

/** How many numbers tell of the plan. */
const PLANNED = 52;

const vector = new Float64Array(3);

/**
 * What a playable character's policy sees: all that a clip's does, and the plan of steps as well. It takes the foot
 * that struck last for the left.
 */
export class GaitObserver {
  readonly observation: Float32Array;
  private readonly body: Observer;
  private side = 1;
  private heading = 0;
  private count = 0;

  constructor(figure: Figure) {
    this.body = new Observer(figure, true);
    this.observation = new Float32Array(this.body.observation.length + PLANNED);
  }

  observe(stepper: Stepper, goal: Goal): Float32Array {
    const { observation, body } = this;
    const { walker, stride, multibody, centre, correction } = stepper;
    const lead = leadOf(stride);
    this.side = 1 - 2 * lead;
    this.heading = stepper.heading;
    observation.set(body.observe(multibody.state, goal, stride.phase));
    if (stride.standing) observation.fill(0, 0, HEIGHT_AT);
    observation[HEIGHT_AT] = multibody.state.posture[1] - goal.posture[1];
    this.count = body.observation.length;
    this.write(+stride.standing, stride.run, stride.haste);
    this.write(stride.pace, clamp(stepper.asked - stride.pace, -1, 1), stride.speed - stride.pace);
    this.write(this.side * stride.turnRate, this.side * clamp(stepper.turnLeft, -1, 1), this.side * stepper.yielded);
    this.write(this.side * correction[0], correction[1], stride.climb);
    this.write(this.side * stride.trim[0], stride.trim[1], multibody.mass / walker.mass);
    this.write(walker.size, walker.stiffening, stride.level - stride.feet[lead].print.place[1]);
    this.writeVector(stepper.velocity);
    this.writeVector(stride.error);
    this.writeVector(vec3d.subtract(multibody.state.posture, centre, vector));
    this.writeVector(stride.feet[lead].print.normal);
    for (let i = 0; i < 2; i++) {
      const foot = (lead + i) % 2;
      const { planted, ankle } = stride.feet[foot];
      const leg = walker.legs[foot];
      posePoint(multibody.poses, leg.foot, leg.ankle, vector);
      const [ankleHeight, astray] = [vector[1], forward(ankle, this.heading) - forward(vector, this.heading)];
      vec3d.subtract(vector, centre, vector)[1] = ankleHeight - stride.level;
      this.writeVector(vector);
      this.write(+planted, stepper.touches[foot], planted ? stepper.lags[foot] : astray);
    }
    const next = stride.feet[1 - lead];
    vec3d.subtract(next.landing.place, centre, vector)[1] = next.landing.place[1] - stride.feet[lead].print.place[1];
    this.writeVector(stride.standing ? vector.fill(0) : vector);
    const splay = (foot: number) => this.side * (stride.feet[foot].print.yaw - this.heading);
    this.write(next.obstacle, splay(lead), splay(1 - lead));
    this.write(next.dodge, stride.feet[lead].pitch, next.pitch);
    observation[this.count] = stride.rate;
    return observation;
  }

  private write(a: number, b: number, c: number): void {
    this.observation[this.count++] = a;
    this.observation[this.count++] = b;
    this.observation[this.count++] = c;
  }

  private writeVector(v: Float64Array): void {
    this.write(this.side * leftward(v, this.heading), v[1], forward(v, this.heading));
  }
}
