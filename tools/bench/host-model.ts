import { mat4d, vec3d } from 'wgpu-matrix';
import type { Character, HostSkeleton, Runtime, Skin, SkinModel, SkinOptions } from '../../api/index.ts';
import { applyEach, INFLUENCES, skinningOf } from '../../engine/simulation/skin/skinning.ts';

/** A model that a game poses by hand, with a character's muscles following it. It stands as its skin's bind pose does. */
export class HostModel {
  /** All its meshes as one. For each vertex, the role of the bone that it is weighted most to. */
  readonly roles: readonly string[];
  readonly triangles: Uint32Array;
  /** Metres by which it is lifted. */
  height = 0;
  private readonly matrices: Float64Array[];
  private turns: { role: string; matrix: Float64Array }[] = [];

  private constructor(
    private readonly runtime: Runtime,
    readonly character: Character,
    readonly skin: Skin,
  ) {
    const { surface, rig, carriers, bindMatrices } = skin.boundModel;
    this.matrices = bindMatrices.map((matrix) => matrix.slice());
    this.triangles = surface.triangles;
    this.roles = Array.from({ length: surface.positions.length / 3 }, (_, vertex) => {
      const weights = [...surface.weights.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1))];
      return rig.bones[carriers[surface.joints[INFLUENCES * vertex + weights.indexOf(Math.max(...weights))]]].name;
    });
  }

  static async create(runtime: Runtime, character: Character, options: SkinOptions & { model: SkinModel }) {
    const host = new HostModel(runtime, character, await character.addSkin(options));
    await character.follow(host.skeleton());
    return host;
  }

  /** Where a joint is in the bind pose. */
  joint(role: string): Float64Array {
    return Float64Array.from(this.skin.boundModel.rig.bones.find(({ name }) => name === role)?.centre ?? []);
  }

  /** Turns joints from the bind pose, each about an axis of that pose, parents first. */
  pose(turns: readonly { role: string; axis: ArrayLike<number>; degrees: number }[]): void {
    this.turns = turns.map(({ role, axis, degrees }) => {
      const centre = this.joint(role);
      const turned = mat4d.axisRotate(mat4d.translation(centre), Array.from(axis), (degrees * Math.PI) / 180);
      return { role, matrix: mat4d.translate(turned, vec3d.negate(centre)) };
    });
  }

  /** Overrides the muscles whose names match, and relaxes the rest. */
  tense(activation: number, names = /./): void {
    for (const muscle of this.character.muscles) muscle.override = names.test(muscle.name) ? activation : 0;
  }

  /** Holds its pose, and brings its skin up to date at the end. */
  async hold(ticks: number): Promise<void> {
    const { rig, carriers, bindMatrices } = this.skin.boundModel;
    const isUnder = (bone: number, role: string): boolean =>
      bone >= 0 && (rig.bones[bone].name === role || isUnder(rig.bones[bone].parent, role));
    for (const [node, matrix] of this.matrices.entries()) {
      mat4d.translation([0, this.height, 0], matrix);
      for (const turn of this.turns)
        if (isUnder(carriers[node], turn.role)) mat4d.multiply(matrix, turn.matrix, matrix);
      mat4d.multiply(matrix, bindMatrices[node], matrix);
    }
    this.skin.drawn = false;
    for (let tick = 0; tick < ticks; tick++) this.runtime.step();
    this.skin.drawn = true;
    await this.skin.refresh();
  }

  /** Its vertices as the game skins them, or with `isPosed` false, before that. */
  vertices(isPosed = true): Float32Array {
    const { model, meshes, boundModel } = this.skin;
    const matrices = isPosed ? this.matrices : boundModel.bindMatrices;
    const all = new Float32Array(boundModel.surface.positions.length);
    let first = 0;
    for (const [index, mesh] of model.meshes.entries()) {
      applyEach(skinningOf(mesh, matrices), meshes[index].positions, 1, all.subarray(first));
      first += mesh.positions.length;
    }
    return all;
  }

  private skeleton(): HostSkeleton {
    const { nodes, meshes } = this.skin.model;
    const bones = nodes.map(({ name }, node) => ({
      name,
      parent: null as object | null,
      matrixWorld: { elements: this.matrices[node] },
    }));
    for (const [node, { parent }] of nodes.entries()) bones[node].parent = bones[parent] ?? null;
    return { bones: [...new Set(meshes.flatMap(({ skeleton }) => skeleton))].map((node) => bones[node]) };
  }
}
