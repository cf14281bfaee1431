import type { EntityId } from 'bitecs';
import { quatn, vec3n } from 'wgpu-matrix';
import { checkValue } from '../engine/formats/json.ts';
import { DEFAULT_FLOOR, spawnCollider } from '../engine/simulation/level/colliders.ts';
import { type ColliderDescription, colliderSchema, poseOf, shapeOf } from '../engine/simulation/level/description.ts';
import { inOrder } from '../engine/simulation/level/level.ts';
import { levelOf } from '../engine/simulation/queries.ts';
import type { World } from '../engine/simulation/world.ts';
import { Collider, type ColliderOptions } from './collider.ts';
import type { Scene } from './scene.ts';

/** A runtime's handles on its colliders. */
export class LevelHandles {
  readonly floor: Collider;
  private handles: Map<number, Collider>;
  /** What each scene has added, by its file and where it was put. */
  private readonly fromScenes = new Map<string, readonly Collider[]>();

  constructor(private readonly world: World) {
    this.floor = new Collider(world, DEFAULT_FLOOR.serial, DEFAULT_FLOOR.name, undefined);
    this.handles = new Map([[DEFAULT_FLOOR.serial, this.floor]]);
  }

  get all(): Collider[] {
    const { serial } = this.world.components.Collider;
    this.handles = new Map(inOrder(levelOf(this.world)).map((entity) => [serial[entity], this.handleOf(entity)]));
    return [...this.handles.values()];
  }

  add(options: ColliderOptions): Collider {
    const label = options?.name ?? options?.shape;
    const place = typeof label === 'string' ? `addCollider "${label}"` : 'addCollider';
    const description = checkValue(options, place, colliderSchema);
    return this.spawn(description, poseOf(description));
  }

  /**
   * A scene's level goes where its characters do, and is not added again while it is there.
   * @param pivot Where the first of them stands, about which `heading` turned it.
   */
  addScene(
    { file, floor, colliders }: Scene,
    [x, z]: readonly [number, number],
    heading: number,
    pivot: ArrayLike<number>,
  ): void {
    if (!floor) this.floor.remove();
    if (colliders.length === 0) return;
    const key = JSON.stringify([file, x, z, heading]);
    const earlier = this.fromScenes.get(key);
    const turn = quatn.fromAxisAngle([0, 1, 0], heading);
    const added = colliders.map((description, i) => {
      if (earlier?.[i]?.alive) return earlier[i];
      const pose = poseOf(description);
      const fromPivot = [pose[0] + x - pivot[0], pose[1], pose[2] + z - pivot[2]];
      const position = heading
        ? vec3n.add(vec3n.transformQuat(fromPivot, turn), [pivot[0], 0, pivot[2]])
        : vec3n.add(pose, [x, 0, z]);
      return this.spawn(description, [...position, ...quatn.multiply(turn, pose.slice(3))]);
    });
    this.fromScenes.set(key, added);
  }

  private spawn(description: ColliderDescription, pose: readonly number[]): Collider {
    const serial = ++this.world.lastCollider;
    const { name = `${description.shape} ${serial}`, friction, water } = description;
    const entity = spawnCollider(this.world, { serial, name, shape: shapeOf(description), friction, water, pose });
    const handle = this.handleOf(entity);
    // A game that adds and removes without end must not pile up handles.
    if (this.handles.size > 2 * levelOf(this.world).colliders.length) void this.all;
    this.handles.set(serial, handle);
    return handle;
  }

  private handleOf(entity: EntityId): Collider {
    const { serial, name } = this.world.components.Collider;
    return this.handles.get(serial[entity]) ?? new Collider(this.world, serial[entity], name[entity], entity);
  }
}
