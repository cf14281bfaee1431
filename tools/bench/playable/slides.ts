import { vec3d } from 'wgpu-matrix';
import { posePoint, unposePoint } from '../../../engine/core/geometry/poses.ts';
import { GRAVITY, sum } from '../../../engine/core/math.ts';
import type { Stepper } from '../../../engine/simulation/play/stepper.ts';

/** A foot is planted while it bears this share of the body's weight. */
const PLANTED = 0.05;

/** How far feet slide, by the physics' own contacts: the motion of the points of the sole that bear, weighted by their loads. */
export class Slides {
  /** The farthest that each finished stance has gone from where it began, metres. */
  readonly distances: number[] = [];
  private readonly stances: ({ readonly slid: Float64Array; farthest: number } | undefined)[] = [];
  private readonly before: Float64Array;

  constructor(private readonly stepper: Stepper) {
    this.before = stepper.multibody.poses.slice();
  }

  sample(): void {
    const { multibody, walker } = this.stepper;
    const point = new Float64Array(3);
    for (const [foot, leg] of walker.legs.entries()) {
      const bones = [leg.foot, ...leg.toes.map(({ bone }) => bone)];
      const contacts = multibody.contacts.filter(({ bone }) => bones.includes(bone));
      const load = sum(contacts.map(({ force }) => force[1]));
      const stance = this.stances[foot] ?? { slid: new Float64Array(3), farthest: 0 };
      if (load < PLANTED * GRAVITY * multibody.mass) {
        if (this.stances[foot]) this.distances.push(stance.farthest);
        this.stances[foot] = undefined;
        continue;
      }
      // In the tick that it lands, it was still on its way down.
      for (const contact of this.stances[foot] ? contacts : []) {
        posePoint(this.before, contact.bone, unposePoint(multibody.poses, contact.bone, contact.point, point), point);
        vec3d.addScaled(stance.slid, vec3d.subtract(contact.point, point, point), contact.force[1] / load, stance.slid);
      }
      stance.farthest = Math.max(stance.farthest, Math.hypot(stance.slid[0], stance.slid[2]));
      this.stances[foot] = stance;
    }
    this.before.set(multibody.poses);
  }
}
