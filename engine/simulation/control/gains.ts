import { listDofs } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';

/** How one dof is controlled. */
export interface Gains {
  /** N m a radian. */
  readonly stiffness: number;
  /** Radians of target offset for one unit of the policy's output. */
  readonly actionScale: number;
  /** A torque that is usual for this joint, N m. It puts a wrist's errors on a par with a hip's. */
  readonly torqueScale: number;
  /** Whether a free figure's policy steers it. Inverse dynamics alone keeps the other joints on the clip. */
  readonly balances: boolean;
}

const gains = (stiffness: number, actionScale: number, torqueScale: number, balances = false): Gains => ({
  stiffness,
  actionScale,
  torqueScale,
  balances,
});

/** For an adult, by the role of the bone that the joint turns, without its side. */
const BY_ROLE: Record<string, Gains> = {
  UpperLeg: gains(300, 0.1, 40, true),
  LowerLeg: gains(300, 0.1, 40, true),
  Foot: gains(300, 0.08, 30, true),
  spine: gains(400, 0.04, 30, true),
  chest: gains(400, 0.04, 30),
  upperChest: gains(400, 0.04, 30),
  neck: gains(60, 0.03, 5),
  head: gains(60, 0.03, 5),
  Shoulder: gains(100, 0.03, 8),
  UpperArm: gains(50, 0.05, 5),
  LowerArm: gains(30, 0.05, 3),
  Hand: gains(10, 0.03, 1),
};
/** Toes, and any bone without a role. */
const SMALL_JOINT = gains(10, 0.03, 3);

/** Damping over stiffness, seconds. */
export const DAMPING_TIME = 0.1;

/** Activations minimise Σ (L a + b − τ)² / torqueScale + EFFORT_WEIGHT Σ a², whether they are solved for or learnt. N m. */
export const EFFORT_WEIGHT = 1;

/** In the order of `listDofs`. */
export function dofGains(figure: Figure): Gains[] {
  const part = (bone: number) => figure.bones[bone].role?.replace(/^(left|right)/, '') ?? '';
  return listDofs(figure).map(({ bone }) => BY_ROLE[part(bone)] ?? SMALL_JOINT);
}
