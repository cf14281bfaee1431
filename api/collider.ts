import { type EntityId, hasComponent } from 'bitecs';
import type { ColliderShape } from '../components/collider.ts';
import { checkValue } from '../engine/formats/json.ts';
import { frictionSchema, poseOf, poseSchema } from '../engine/simulation/level/description.ts';
import { levelOf } from '../engine/simulation/queries.ts';
import { discardEntity, type World } from '../engine/simulation/world.ts';

interface Placed {
  /** For messages. The default is its shape and a number, such as `box 3`. */
  readonly name?: string;
  /** Of its centre, metres. The default is the origin. */
  readonly position?: ArrayLike<number>;
  /** A quaternion as x, y, z, w. */
  readonly rotation?: ArrayLike<number>;
  /** Coulomb's coefficient, from 0 to 10. The default is 1. */
  readonly friction?: number;
  /** Makes it a volume of still water, which buoys and slows the bones that are in it. */
  readonly water?: boolean;
}

/** Sizes are whole extents in metres. */
export type ColliderOptions = Placed &
  (
    | {
        /** It has no end, faces +Y, and is solid behind. */
        readonly shape: 'plane';
      }
    | {
        /** A capsule lies along Y: its size is its diameter, its height with the caps, and its diameter again. */
        readonly shape: 'box' | 'capsule';
        readonly size: ArrayLike<number>;
      }
    | { readonly shape: 'sphere'; readonly size: number | ArrayLike<number> }
    | {
        readonly shape: 'heightfield';
        /** In x and z. */
        readonly size: ArrayLike<number>;
        /** Metres above `position`: evenly spaced rows from −Z to +Z, each from −X to +X. */
        readonly heights: readonly ArrayLike<number>[];
      }
  );

/**
 * A handle on one part of the level. Once it is removed, all but `name`, `alive` and `remove` throw, until a snapshot
 * that holds it is restored.
 */
export class Collider {
  /** @internal */
  constructor(
    private readonly world: World,
    private readonly serial: number,
    readonly name: string,
    private id: EntityId | undefined,
  ) {}

  get alive(): boolean {
    return this.find() !== undefined;
  }

  /** Its entity in `runtime.world`, which has a `Collider` component. A restore may give it another. */
  get entity(): EntityId {
    const entity = this.find();
    if (entity !== undefined) return entity;
    throw new Error(`The collider "${this.name}" was removed, or its runtime disposed of. Check \`alive\` first.`);
  }

  get shape(): ColliderShape {
    return this.world.components.Collider.shape[this.entity];
  }

  /** Where it was last put. */
  get position(): [number, number, number] {
    const [x, y, z] = this.world.components.Collider.target[this.entity];
    return [x, y, z];
  }

  get rotation(): [number, number, number, number] {
    const [, , , x, y, z, w] = this.world.components.Collider.target[this.entity];
    return [x, y, z, w];
  }

  get friction(): number {
    return this.world.components.Collider.friction[this.entity];
  }

  set friction(friction: number) {
    const place = `collider "${this.name}": friction`;
    this.world.components.Collider.friction[this.entity] = checkValue(friction, place, frictionSchema);
  }

  /**
   * Has it travel there during the next frame, pushing and carrying what it touches. Over 0.5 m or 1 radian a tick is a
   * jump, which has no velocity. What is left out stays as it is.
   */
  moveTo(position?: ArrayLike<number>, rotation?: ArrayLike<number>): void {
    const target = this.world.components.Collider.target[this.entity];
    target.set(poseOf(checkValue({ position, rotation }, `collider "${this.name}": moveTo`, poseSchema), target));
  }

  /** It is safe to call twice. */
  remove(): void {
    const entity = this.find();
    if (entity !== undefined) discardEntity(this.world, entity);
  }

  private find(): EntityId | undefined {
    const { world, id } = this;
    const { colliders, Collider } = levelOf(world);
    const isOwn = (entity: EntityId) => Collider.serial[entity] === this.serial;
    if (id === undefined || !hasComponent(world, id, Collider) || !isOwn(id))
      this.id = Array.from(colliders).find(isOwn);
    return this.id;
  }
}
