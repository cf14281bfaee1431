import { Matrix4, Object3D, Quaternion, Vector3 } from 'three';
import type { Skin } from '../skin.ts';

const [matrix, inverse] = [new Matrix4(), new Matrix4()];
const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];

/** One value of a bone that both a mixer and physics write. A mixer writes only what has changed, so its last is kept. */
class SharedValue<Value extends { equals(other: Value): boolean; copy(other: Value): unknown; clone(): Value }> {
  private readonly animated: Value;
  private readonly written: Value;
  private isWritten = false;

  constructor(private readonly live: Value) {
    [this.animated, this.written] = [live.clone(), live.clone()];
  }

  write(value: Value): void {
    this.restore();
    this.animated.copy(this.live);
    this.live.copy(value);
    this.written.copy(value);
    this.isWritten = true;
  }

  restore(): void {
    if (this.isWritten && this.live.equals(this.written)) this.live.copy(this.animated);
    this.isWritten = false;
  }
}

/** Turns a model's own bones to where physics has them, before each frame, and gives back the animation for it to aim at. */
export class PhysicalPose extends Object3D {
  private readonly bones: readonly { node: number; bone: Object3D; rotation: SharedValue<Quaternion> }[];
  private readonly rootPosition: SharedValue<Vector3>;

  /** @param nodes The model's objects, as the skin numbers them. */
  constructor(
    private readonly skin: Skin,
    nodes: readonly Object3D[],
    private readonly model: Object3D,
  ) {
    super();
    this.bones = skin.boundModel.joints.map((node) => ({
      node,
      bone: nodes[node],
      rotation: new SharedValue(nodes[node].quaternion),
    }));
    this.rootPosition = new SharedValue(this.bones[0].bone.position);
  }

  restore(): void {
    this.rootPosition.restore();
    for (const { rotation } of this.bones) rotation.restore();
  }

  /** A renderer calls this before each frame. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.skin.isPhysical) this.write();
    else this.restore();
    super.updateMatrixWorld(force);
  }

  /** Physics moves a body of the figure's size. A smaller or larger model has its hips that much nearer its ground. */
  private ownHeight(height: number): number {
    const [hips, { node, bone }] = this.bones;
    const own = hips.bone.getWorldPosition(position).distanceTo(bone.getWorldPosition(scale));
    position.fromArray(this.skin.matrices[hips.node], 12);
    const ground = this.model.matrixWorld.elements[13];
    return ground + ((height - ground) * own) / position.distanceTo(scale.fromArray(this.skin.matrices[node], 12));
  }

  private write(): void {
    for (const [index, { node, bone, rotation: shared }] of this.bones.entries()) {
      bone.parent?.updateWorldMatrix(true, false);
      inverse.copy(bone.parent?.matrixWorld ?? matrix.identity()).invert();
      matrix.fromArray(this.skin.matrices[node]);
      if (index === 0) matrix.elements[13] = this.ownHeight(matrix.elements[13]);
      matrix.premultiply(inverse).decompose(position, rotation, scale);
      shared.write(rotation);
      if (index === 0) this.rootPosition.write(position);
    }
    this.bones[0].bone.updateWorldMatrix(false, true);
  }
}
