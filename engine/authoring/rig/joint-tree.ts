import { vec3n } from 'wgpu-matrix';
import { type JointLabel, labelJoint } from './joint-names.ts';
import type { SourceJoint } from './source.ts';

export interface PlacedJoint extends SourceJoint {
  /** In the rig's world, in any unit and any pose. */
  readonly position: ArrayLike<number>;
}

/** A rig's hierarchy, ready to be searched. */
export class JointTree {
  readonly labels: readonly JointLabel[];
  readonly children: readonly number[][];
  /** For each joint, itself and then its ancestors, up to its root. */
  readonly lineages: readonly number[][];
  /** Whether each joint carries skin. With no mesh to tell, those that are named so do, or else all. */
  readonly deforms: readonly boolean[];
  /** The length of the longest path down from a root. */
  readonly size: number;
  /** For each joint, the length of the longest path down from it. */
  private readonly reaches: number[];

  constructor(readonly joints: readonly PlacedJoint[]) {
    this.labels = joints.map(({ name }) => labelJoint(name));
    this.children = joints.map(() => []);
    this.reaches = joints.map(() => 0);
    this.lineages = joints.map(({ parent }, joint) => {
      this.children[parent]?.push(joint);
      const lineage = [joint];
      for (let above = parent, reach = 0; above >= 0; above = joints[above].parent) {
        reach += this.distance(above, lineage[lineage.length - 1]);
        this.reaches[above] = Math.max(this.reaches[above], reach);
        lineage.push(above);
      }
      return lineage;
    });
    this.size = Math.max(0, ...this.reaches);
    const signs = [joints.map(({ skinCentre }) => !!skinCentre), this.labels.map(({ deform }) => deform)];
    this.deforms = signs.find((marks) => marks.includes(true)) ?? joints.map(() => true);
  }

  depth(joint: number): number {
    return this.lineages[joint].length;
  }

  isBelow(joint: number, ancestor: number): boolean {
    return joint !== ancestor && this.lineages[joint][this.depth(joint) - this.depth(ancestor)] === ancestor;
  }

  /** The lowest joint that both hang from. */
  fork(a: number, b: number): number | undefined {
    return this.lineages[a].find((above) => this.isBelow(b, above));
  }

  at(joint: number): number[] {
    return Array.from(this.joints[joint].position);
  }

  span(from: number, to: number): number[] {
    return vec3n.subtract(this.at(to), this.at(from));
  }

  distance(a: number, b: number): number {
    return vec3n.length(this.span(a, b));
  }

  /** Of the children given, the one through which the joint reaches furthest. */
  longestChild(joint: number, children: readonly number[] = this.children[joint]): number | undefined {
    const reach = (child: number) => this.distance(joint, child) + this.reaches[child];
    return children.toSorted((a, b) => reach(b) - reach(a)).at(0);
  }

  /** From the joint down to its furthest leaf. */
  longestChain(joint: number): number[] {
    const chain: number[] = [];
    for (let at: number | undefined = joint; at !== undefined; at = this.longestChild(at)) chain.push(at);
    return chain;
  }
}
