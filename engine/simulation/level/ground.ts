import { vec3d } from 'wgpu-matrix';
import type { ColliderShape } from '../../../components/collider.ts';
import { unposePoint } from '../../core/geometry/poses.ts';
import { rotate } from '../skeleton/rotations.ts';
import { heightAbove } from './collide-height-field.ts';
import { distanceTo, type Level } from './level.ts';

const DOWN = [0, -1, 0];
const MISS = Number.POSITIVE_INFINITY;
/** A ray is marched to a round shape or a height field in this many steps, and meets it within this gap, metres. */
const MARCH = { steps: 8, gap: 0.002 };
/** A way out of a solid is looked for in steps of this height, and this far up, metres. */
const CLIMB = { step: 0.5, most: 10_000 };

const [origin, way, point, facing] = Array.from({ length: 4 }, () => new Float64Array(3));

/** What there is to stand on near one place. */
export class Ground {
  /** Of the surface that `heightAt` last found. */
  readonly normal = Float64Array.of(0, 1, 0);
  collider = 0;
  private readonly near: number[] = [];
  private Collider: Level['Collider'] | undefined;

  /** Picks the solids within `reach` metres of `centre`, which are all that later calls look at. */
  survey({ colliders, Collider }: Level, centre: Float64Array, reach: number): void {
    this.Collider = Collider;
    this.near.length = 0;
    for (let i = 0; i < colliders.length; i++) {
      const collider = colliders[i];
      const distance = distanceTo(Collider.shape[collider], unposePoint(Collider.pose[collider], 0, centre, point));
      if (distance < reach && !Collider.water[collider]) this.near.push(collider);
    }
  }

  /**
   * The height of the first surface under (x, top, z). A solid that reaches above `top` is a wall, and is not counted.
   * @returns −∞ if there is none.
   */
  heightAt(x: number, top: number, z: number): number {
    const { Collider, near, normal } = this;
    let nearest = MISS;
    vec3d.set(0, 1, 0, normal);
    for (let i = 0; Collider && i < near.length; i++) {
      const pose = Collider.pose[near[i]];
      unposePoint(pose, 0, vec3d.set(x, top, z, origin), origin);
      rotate(pose, 3, DOWN, 0, way, -1);
      const distance = cast(Collider.shape[near[i]]);
      if (!(distance >= 0 && distance < nearest)) continue;
      nearest = distance;
      this.collider = near[i];
      rotate(pose, 3, facing, 0, normal);
    }
    return top - nearest;
  }

  /** The height of the surface under a point, or of the first above it, if it is within a solid. −∞ if there is none. */
  surfaceAt(x: number, y: number, z: number): number {
    let top = y;
    while (top < y + CLIMB.most && this.isSolid(x, top, z)) top += CLIMB.step;
    return this.heightAt(x, top, z);
  }

  private isSolid(x: number, y: number, z: number): boolean {
    const { Collider } = this;
    return this.near.some((collider) => {
      if (!Collider) return false;
      const shape = Collider.shape[collider];
      unposePoint(Collider.pose[collider], 0, vec3d.set(x, y, z, point), point);
      return (shape.type === 'heightfield' ? heightAbove(shape, point, facing) : distanceTo(shape, point)) < MARCH.gap;
    });
  }
}

/** How far along `way` from `origin` the shape is, in its own frame. It writes `facing`, the normal there. */
function cast(shape: ColliderShape): number {
  if (shape.type === 'box') return castAtBox(shape.size);
  if (shape.type === 'plane') {
    vec3d.set(0, 1, 0, facing);
    return way[1] < 0 ? -origin[1] / way[1] : MISS;
  }
  for (let step = 0, distance = 0; step < MARCH.steps && distance >= 0 && distance < MISS; step++) {
    vec3d.addScaled(origin, way, distance, point);
    const gap = shape.type === 'heightfield' ? heightAbove(shape, point, facing) : gapToRound(shape);
    if (Math.abs(gap) < MARCH.gap) return distance + gap;
    distance += gap;
  }
  return MISS;
}

function castAtBox(size: readonly number[]): number {
  let [enters, leaves] = [-MISS, MISS];
  for (let k = 0; k < 3; k++) {
    const sign = way[k] < 0 ? -1 : 1;
    const near = (-size[k] / 2 - sign * origin[k]) / Math.abs(way[k]);
    leaves = Math.min(leaves, (size[k] / 2 - sign * origin[k]) / Math.abs(way[k]));
    if (!(near > enters)) continue;
    enters = near;
    facing.fill(0)[k] = -sign;
  }
  return enters < leaves ? enters : MISS;
}

function gapToRound(shape: Extract<ColliderShape, { type: 'box' | 'sphere' | 'capsule' }>): number {
  const past = Math.max(Math.abs(point[1]) - (shape.size[1] - shape.size[0]) / 2, 0);
  vec3d.normalize(vec3d.set(point[0], Math.sign(point[1]) * past, point[2], facing), facing);
  return distanceTo(shape, point);
}
