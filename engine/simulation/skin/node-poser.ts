import { mat4d } from 'wgpu-matrix';
import type { BoundModel } from './bound-model.ts';

/** Turns a skin's world matrices into local ones. What lies outside its skeleton is left where the model has it. */
export class NodePoser {
  /** The nodes that need a local matrix once, and those of them that need one in every frame. */
  readonly placed: readonly number[];
  readonly moving: readonly number[];
  private readonly isCarried: boolean[] = [];

  constructor(private readonly boundModel: BoundModel) {
    const { nodes, meshes } = boundModel.model;
    const weighted = new Set(boundModel.joints);
    for (const { joints, weights, skeleton } of meshes) {
      for (let slot = 0; slot < joints.length; slot++) if (weights[slot] > 0) weighted.add(skeleton[joints[slot]]);
    }
    for (const [node, { parent }] of nodes.entries())
      this.isCarried.push(weighted.has(node) || !!this.isCarried[parent]);
    // What lies between two weighted joints is placed too, as the lower one's local matrix counts on it.
    for (const node of weighted) if (this.isCarried[nodes[node].parent]) weighted.add(nodes[node].parent);
    this.placed = [...weighted].sort((a, b) => a - b);
    const { carriers, joints } = boundModel;
    this.moving = this.placed.filter((node) => {
      const { parent } = nodes[node];
      const isAboveLimbs = !this.isCarried[parent] || !this.isCarried[nodes[parent].parent];
      return joints.includes(node) || isAboveLimbs || carriers[node] !== carriers[parent];
    });
  }

  local(node: number, matrices: readonly Float64Array[], out = mat4d.create()): Float64Array {
    const { nodes } = this.boundModel.model;
    const { parent } = nodes[node];
    if (parent < 0) return mat4d.copy(matrices[node], out);
    out.set(this.isCarried[parent] ? matrices[parent] : nodes[parent].matrix);
    return mat4d.multiply(mat4d.inverse(out, out), matrices[node], out);
  }
}
