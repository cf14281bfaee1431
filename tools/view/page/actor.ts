import { Group, Mesh, MeshStandardMaterial, SphereGeometry, Vector3 } from 'three/webgpu';
import type { Character, World } from '../../../api/index.ts';
import type { Site } from '../../../engine/authoring/emg/sites.ts';
import { posePoint } from '../../../engine/core/geometry/poses.ts';
import { findBone, type Load } from '../../../engine/simulation/skeleton/edits.ts';
import { ActivationHistory } from './activation-history.ts';
import { Layers } from './layers.ts';
import type { DisplayOptions } from './options.ts';
import { readDrawnLattice } from './read-back.ts';
import { WIRE_KINDS, type WireKind, WireLayer } from './wire-layer.ts';

/** kg/m³. */
const IRON_DENSITY = 7870;
const IRON = new MeshStandardMaterial({ color: 0x4a505a, roughness: 0.35 });
const BALL = new SphereGeometry(1, 32, 24);

type Anatomy = Pick<Character, 'figure' | 'poses' | 'mesh'>;

/** A character, and all that the viewer draws and remembers of it. */
export class Actor extends Group {
  /** Its own, and then its baseline's. */
  readonly sides: readonly Layers[];
  readonly history: ActivationHistory;
  private readonly wireLayers = new Group();
  private readonly wires = new Map<WireKind, WireLayer>();
  private readonly weights: readonly { bone: number; ball: Mesh }[];

  /** @param baseline The same character under plain skinning, for a comparison. It gets the same pushes. */
  constructor(
    readonly world: World,
    readonly character: Character,
    loads: readonly Load[],
    readonly emg: readonly Site[],
    baseline?: Character,
  ) {
    super();
    this.sides = (baseline ? [character, baseline] : [character]).map((each) => new Layers(world, each));
    this.history = new ActivationHistory(world, character);
    this.weights = loads.map(({ bone, mass }) => {
      const ball = new Mesh(BALL, IRON);
      ball.scale.setScalar(Math.cbrt((3 * mass) / (4 * Math.PI * IRON_DENSITY)));
      ball.castShadow = true;
      return { bone: findBone(character.figure, bone, 'loads'), ball };
    });
    this.add(...this.sides, this.wireLayers, ...this.weights.map(({ ball }) => ball));
  }

  push(impulse: readonly number[], bone: number, seconds: number): void {
    for (const { character } of this.sides) character.push(impulse, character.figure.bones[bone].name, seconds);
  }

  /** Keeps what the user set before a restart. */
  copyBulges({ character }: Actor): void {
    const bulges = new Map(character.muscles.map(({ name, bulge }) => [name, bulge]));
    for (const muscle of this.character.muscles) muscle.bulge = bulges.get(muscle.name) ?? muscle.bulge;
  }

  showBaseline(shown: boolean): void {
    const [own, baseline] = this.sides;
    own.visible = this.wireLayers.visible = !shown;
    if (baseline) baseline.visible = shown;
  }

  /** Its figure and muscles as they are drawn: its own, or those that are fitted to the user's character. */
  get anatomy(): Anatomy {
    return this.sides[0].fitted ?? this.character;
  }

  /** Where the middle of one of the figure's bones is. */
  boneCentre(bone: number, { poses, figure }: Anatomy = this.character): Vector3 {
    return new Vector3().fromArray(posePoint(poses, bone, figure.bones[bone].box.centre, [0, 0, 0]));
  }

  /** What a camera follows: the centre of mass, which sways least, unless the root is held. */
  centre(): Vector3 {
    const { bones } = this.character.figure;
    if (bones[0].joint.type === 'fixed') return this.boneCentre(0);
    const moment = bones.reduce(
      (sum, { mass }, bone) => sum.addScaledVector(this.boneCentre(bone), mass),
      new Vector3(),
    );
    return moment.divideScalar(this.mass);
  }

  get mass(): number {
    return this.character.figure.bones.reduce((sum, { mass }) => sum + mass, 0);
  }

  /**
   * Makes it ready to draw.
   * @param eye Where the camera is.
   * @param picked The name of the muscle that was clicked, if that is one of its own.
   */
  async update(display: DisplayOptions, eye: Vector3, picked: string | undefined, isStill: boolean): Promise<void> {
    const { character } = this;
    await Promise.all(this.sides.map((layers) => layers.update(display, picked, isStill)));
    for (const { bone, ball } of this.weights) ball.position.copy(this.boneCentre(bone, this.anatomy));
    for (const [kind, layer] of this.wires) layer.visible = display[kind];
    const wanted = WIRE_KINDS.filter((kind) => display[kind]);
    if (wanted.length === 0 || !character.mesh) return;
    const lattice = await readDrawnLattice(this.world, character);
    this.sides[0].fitted?.shiftLattices(lattice.vertices);
    for (const kind of wanted) {
      const layer = this.wires.get(kind) ?? new WireLayer(kind, lattice.body);
      if (!this.wires.has(kind)) this.wireLayers.add(layer);
      this.wires.set(kind, layer);
      layer.update(lattice, eye, picked);
    }
  }

  override dispose(): void {
    for (const part of [...this.sides, ...this.wires.values(), ...this.weights.map(({ ball }) => ball)]) part.dispose();
    this.removeFromParent();
    super.dispose();
  }
}
