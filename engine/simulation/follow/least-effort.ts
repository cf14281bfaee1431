import { vec3d } from 'wgpu-matrix';
import type { Contact } from '../../../components/contacts.ts';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { GRAVITY, sum } from '../../core/math.ts';
import { tangentsOf } from '../level/level.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { rotate } from '../skeleton/rotations.ts';

/**
 * What costs as much as one joint at its usual torque: a force (body weights) or a moment (body weights times metres)
 * that the whole body is left without, or a force on one edge of a sure contact. The moment gives way before the force,
 * as it is where a recording's errors show.
 */
const UNIT_COST = { force: 0.001, moment: 0.005, contact: 0.5 };
const MOST_NEWTON_STEPS = 30;
const BISECTIONS = 16;
/** A friction cone is taken as the pyramid within it. */
const EDGES = 4;
const SIDEWAYS = [1, 0, 0];

/** One equation of motion: the root has six, and each dof one. */
interface Row {
  readonly bone: number;
  /** The row before it on the way to the root, or -1. */
  readonly parent: number;
  /** Its dot product with a force and a moment on this bone, or one beyond it, is what they give to the equation. */
  readonly screw: Float64Array;
}

/** One edge of a contact's friction pyramid. */
interface Edge {
  contact: Contact;
  /** Its direction, then that direction's moment about the centre of mass. */
  readonly wrench: Float64Array;
  /** The inverse of its cost. Its force is this times `demand`, where that is positive. */
  weight: number;
  demand: number;
  nextDemand: number;
}

const [axis, arm, first, second, side] = Array.from({ length: 5 }, () => new Float64Array(3));
const product = new Float64Array(6);

/**
 * Shares a body's load among its contacts as a person would: so that the joints have the least to do. With x ≥ 0 the
 * forces along the edges of the friction pyramids, it minimises ‖A x − b‖² + Σ x² / w, where b is what each equation of
 * motion lacks, in units of its cost. The residual λ = b − A x gives x = w max(Aᵀλ, 0), so Newton's method runs on λ,
 * whose Hessian I + A W Aᵀ is built and factored as a tree's mass matrix is (Featherstone 2008, chapter 6).
 */
export class LeastEffort {
  private readonly rows: Row[] = [];
  private readonly rootRows: 0 | 6;
  private readonly edges: Edge[] = [];
  private edgeCount = 0;
  private readonly centre = new Float64Array(3);
  private readonly bodyWeight: number;
  private readonly lacks: Float64Array;
  private readonly residual: Float64Array;
  private readonly next: Float64Array;
  private readonly hessian: Float64Array;
  /** For each bone: the sum of λ times the screws above it, and the 6 × 6 sum of w a aᵀ over the edges on and beyond it. */
  private readonly twists: Float64Array;
  private readonly grips: Float64Array;

  /**
   * @param torqueScales For each dof, a torque that is usual for it, N m.
   * @param borne For each dof, the share of a push beyond it that its muscles bear.
   */
  constructor(
    private readonly figure: Figure,
    private readonly dofs: readonly Dof[],
    private readonly torqueScales: readonly number[],
    private readonly borne: readonly number[],
  ) {
    const { bones } = figure;
    this.bodyWeight = GRAVITY * sum(bones.map(({ mass }) => mass));
    this.rootRows = bones[0].joint.type === 'free' ? 6 : 0;
    const lastRow = (bone: number): number => {
      const own = this.rows.findLastIndex((row) => row.bone === bone);
      return own >= 0 || bone < 0 ? own : lastRow(bones[bone].parent);
    };
    for (const bone of [...Array(this.rootRows).fill(0), ...dofs.map((dof) => dof.bone)]) {
      this.rows.push({ bone, parent: lastRow(bone), screw: new Float64Array(6) });
    }
    [this.lacks, this.residual, this.next] = [0, 1, 2].map(() => new Float64Array(this.rows.length));
    this.hessian = new Float64Array(this.rows.length ** 2);
    this.twists = new Float64Array(6 * bones.length);
    this.grips = new Float64Array(36 * bones.length);
  }

  /**
   * Starts a problem, with no contacts.
   * @param centre Of mass.
   * @param lacking The force, and the moment about the origin, that the whole body needs.
   * @param torques What each dof would need with no support.
   */
  begin(poses: Poses, centre: Float64Array, lacking: Float64Array, torques: Float64Array): void {
    const { rows, rootRows, lacks, dofs, bodyWeight } = this;
    this.centre.set(centre);
    vec3d.cross(centre, lacking, arm);
    for (let k = 0; k < rootRows; k++) {
      const scale = 1 / (bodyWeight * (k < 3 ? UNIT_COST.force : UNIT_COST.moment));
      rows[k].screw[k] = scale;
      lacks[k] = scale * (k < 3 ? lacking[k] : lacking[k] - arm[k - 3]);
    }
    for (const [dof, { bone, axis: own }] of dofs.entries()) {
      const { screw } = rows[rootRows + dof];
      vec3d.scale(rotate(poses, bone * POSE_STRIDE + 3, own, 0, axis), this.borne[dof] / this.torqueScales[dof], axis);
      vec3d.subtract(posePoint(poses, bone, this.figure.bones[bone].joint.centre, arm), centre, arm);
      vec3d.cross(arm, axis, screw);
      screw.set(axis, 3);
      lacks[rootRows + dof] = torques[dof] / this.torqueScales[dof];
    }
    // Pyramids turn with the body, so that its heading changes nothing.
    rotate(poses, 3, SIDEWAYS, 0, side);
    this.edgeCount = 0;
  }

  /** @param bearing How sure it is that the contact can carry weight, from 0 to 1. */
  add(contact: Contact, friction: number, bearing: number): void {
    tangentsOf(contact.normal, side, first, second);
    vec3d.subtract(contact.point, this.centre, arm);
    for (let k = 0; k < EDGES; k++) {
      this.edges[this.edgeCount] ??= { contact, wrench: new Float64Array(6), weight: 0, demand: 0, nextDemand: 0 };
      const edge = this.edges[this.edgeCount++];
      edge.contact = contact;
      edge.weight = bearing * (UNIT_COST.contact * this.bodyWeight) ** 2;
      edge.demand = 0;
      vec3d.addScaled(contact.normal, k < 2 ? first : second, k % 2 ? -friction : friction, edge.wrench);
      edge.wrench.set(vec3d.cross(arm, edge.wrench, axis), 3);
    }
  }

  /** Adds to each contact's `force`. */
  solve(): void {
    const { edges, edgeCount, residual, next } = this;
    residual.fill(0);
    for (let step = 0, share = 0; step < MOST_NEWTON_STEPS && share < 1; step++) {
      this.assemble();
      this.solveTree();
      share = this.findDemands() ? 1 : this.searchLine();
      for (let row = 0; row < next.length; row++) residual[row] += share * (next[row] - residual[row]);
      for (let e = 0; e < edgeCount; e++) edges[e].demand += share * (edges[e].nextDemand - edges[e].demand);
    }
    for (let e = 0; e < edgeCount; e++) {
      const { contact, wrench, weight, demand } = edges[e];
      vec3d.addScaled(contact.force, wrench, weight * Math.max(demand, 0), contact.force);
    }
  }

  /** The lower triangle of the Hessian, over the edges that push. */
  private assemble(): void {
    const { rows, edges, hessian } = this;
    const { bones } = this.figure;
    const grips = this.grips.fill(0);
    for (let e = 0; e < this.edgeCount; e++) {
      const { contact, wrench, weight, demand } = edges[e];
      if (demand < 0) continue;
      for (let i = 0, o = 36 * contact.bone; i < 6; i++) {
        for (let j = 0; j < 6; j++) grips[o++] += weight * wrench[i] * wrench[j];
      }
    }
    for (let bone = bones.length - 1; bone > 0; bone--) {
      for (let k = 0, above = 36 * bones[bone].parent; k < 36; k++) grips[above + k] += grips[36 * bone + k];
    }
    for (let row = 0; row < rows.length; row++) {
      for (let i = 0; i < 6; i++) product[i] = dot6(rows[row].screw, grips, 36 * rows[row].bone + 6 * i);
      for (let above = row; above >= 0; above = rows[above].parent) {
        hessian[row * rows.length + above] = dot6(rows[above].screw, product, 0) + (above === row ? 1 : 0);
      }
    }
  }

  /** Solves H `next` = b by Lᵀ D L, which fills in nothing on a tree. */
  private solveTree(): void {
    const { rows, hessian: h, next } = this;
    const n = rows.length;
    next.set(this.lacks);
    for (let k = n - 1; k >= 0; k--) {
      for (let i = rows[k].parent; i >= 0; i = rows[i].parent) {
        const ratio = h[k * n + i] / h[k * n + k];
        if (ratio === 0) continue;
        for (let j = i; j >= 0; j = rows[j].parent) h[i * n + j] -= ratio * h[k * n + j];
        next[i] -= ratio * next[k];
      }
    }
    for (let k = 0; k < n; k++) {
      for (let i = rows[k].parent; i >= 0; i = rows[i].parent) next[k] -= h[k * n + i] * next[i];
      next[k] /= h[k * n + k];
    }
  }

  /** Aᵀ `next`. @returns Whether the same edges push as before, so that `next` is the answer. */
  private findDemands(): boolean {
    const { rows, edges, next } = this;
    const { bones } = this.figure;
    const twists = this.twists.fill(0);
    for (let row = 0; row < rows.length; row++) {
      for (let k = 0; k < 6; k++) twists[6 * rows[row].bone + k] += next[row] * rows[row].screw[k];
    }
    for (let i = 6; i < twists.length; i++) twists[i] += twists[6 * bones[Math.floor(i / 6)].parent + (i % 6)];
    let settled = true;
    for (let e = 0; e < this.edgeCount; e++) {
      const edge = edges[e];
      edge.nextDemand = dot6(edge.wrench, twists, 6 * edge.contact.bone);
      settled &&= edge.nextDemand < 0 === edge.demand < 0;
    }
    return settled;
  }

  /** The share of the way to `next`, short of 1, at which ½ ‖λ‖² − b · λ + ½ Σ w max(a · λ, 0)² stops falling. */
  private searchLine(): number {
    const { edges, residual, next, lacks } = this;
    let [start, growth] = [0, 0];
    for (let row = 0; row < next.length; row++) {
      start += (residual[row] - lacks[row]) * (next[row] - residual[row]);
      growth += (next[row] - residual[row]) ** 2;
    }
    let [low, high] = [0, 1];
    for (let i = 0; i < BISECTIONS; i++) {
      const share = (low + high) / 2;
      let slope = start + share * growth;
      for (let e = 0; e < this.edgeCount; e++) {
        const { weight, demand, nextDemand } = edges[e];
        slope += weight * Math.max(demand + share * (nextDemand - demand), 0) * (nextDemand - demand);
      }
      if (slope < 0) low = share;
      else high = share;
    }
    return (low + high) / 2;
  }
}

function dot6(a: Float64Array, b: Float64Array, o: number): number {
  return a[0] * b[o] + a[1] * b[o + 1] + a[2] * b[o + 2] + a[3] * b[o + 3] + a[4] * b[o + 4] + a[5] * b[o + 5];
}
