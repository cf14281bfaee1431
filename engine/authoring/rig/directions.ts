import { quatn, vec3n } from 'wgpu-matrix';
import type { Humanoid, Role } from './roles.ts';
import type { SourcePose } from './source.ts';

// Measures of a posed humanoid, and the vector sums that they need.

export const DEGREE = Math.PI / 180;

/** The part of `vector` that is square to the unit vector `axis`. */
export function across(vector: number[], axis: number[]): number[] {
  return vec3n.addScaled(vector, axis, -vec3n.dot(vector, axis));
}

/** Radians about the unit vector `axis`, from one vector to the other. */
export function angleAbout(axis: number[], from: number[], to: number[]): number {
  return Math.atan2(vec3n.dot(axis, vec3n.cross(from, to)), vec3n.dot(across(from, axis), to));
}

export function angleBetween(a: number[], b: number[]): number {
  return Math.atan2(vec3n.length(vec3n.cross(a, b)), vec3n.dot(a, b));
}

/** From one unit vector to another. `quatn.rotationTo` takes those within 0.08° for the same. */
export function shortestTurn(from: number[], to: number[]): number[] {
  const cosine = vec3n.dot(from, to);
  return cosine < 0 ? quatn.rotationTo(from, to) : quatn.normalize([...vec3n.cross(from, to), 1 + cosine]);
}

/** Turns `vector` by the inverse of `rotation`. */
export function inFrame(vector: number[], rotation: number[]): number[] {
  return vec3n.transformQuat(vector, quatn.conjugate(rotation));
}

/** The nearest of the six directions along an axis if it is `within` so many radians, else the direction as it is. */
export function snapToAxis(direction: number[], within: number): number[] {
  const longest = Math.max(...direction.map(Math.abs));
  const axis = direction.map((value) => (Math.abs(value) === longest ? Math.sign(value) : 0));
  return angleBetween(axis, direction) < within ? axis : direction;
}

/** Reads a pose by roles. A pair such as `UpperLeg` stands for the point between its two sides. */
export class Landmarks {
  constructor(
    readonly humanoid: Humanoid,
    readonly pose: SourcePose,
  ) {}

  has(...roles: Role[]): boolean {
    return roles.every((role) => this.humanoid[role] !== undefined);
  }

  at(role: Role): number[] {
    return this.pose[this.humanoid[role] as number].position;
  }

  rotation(role: Role): number[] {
    return this.pose[this.humanoid[role] as number].rotation;
  }

  span(from: Role, to: Role): number[] {
    return vec3n.subtract(this.at(to), this.at(from));
  }

  between(pair: 'UpperLeg' | 'Foot' | 'UpperArm'): number[] {
    return vec3n.midpoint(this.at(`left${pair}`), this.at(`right${pair}`));
  }

  /** From the hip joints to the shoulder joints. */
  get trunk(): number[] {
    return vec3n.subtract(this.between('UpperArm'), this.between('UpperLeg'));
  }

  /** From hip to knee to ankle, as the mean of both sides. */
  get legLength(): number {
    const length = (from: Role, to: Role) => vec3n.length(this.span(from, to));
    const left = length('leftUpperLeg', 'leftLowerLeg') + length('leftLowerLeg', 'leftFoot');
    return (left + length('rightUpperLeg', 'rightLowerLeg') + length('rightLowerLeg', 'rightFoot')) / 2;
  }

  /** The largest angle by which a thigh or a shin is out of line with the trunk, radians. */
  get crouch(): number {
    const { trunk } = this;
    const bones = (['left', 'right'] as const).flatMap((side) => [
      this.span(`${side}LowerLeg`, `${side}UpperLeg`),
      this.span(`${side}Foot`, `${side}LowerLeg`),
    ]);
    return Math.max(...bones.map((bone) => angleBetween(bone, trunk)));
  }
}
