import type { Figure, JointControl } from '../../simulation/skeleton/figure.ts';

const TRUNK = { stiffness: 400, actionScale: 0.04, torqueScale: 30 };
const NECK = { stiffness: 60, actionScale: 0.03, torqueScale: 5 };
const LEG = { stiffness: 300, actionScale: 0.1, torqueScale: 40, balances: true };

/** For an adult, by role without its side. Shipped controllers were trained on these numbers, and hold only for them. */
const BY_ROLE: Record<string, JointControl> = {
  // A swimmer's legs trail, so they bend the other way from its trunk.
  UpperLeg: { ...LEG, swingsLeg: true, swimBend: -0.3 },
  LowerLeg: LEG,
  // An ankle is a ball here, but in life its bones keep it from twisting.
  Foot: { ...LEG, actionScale: 0.08, torqueScale: 30, lockedAxis: 'y' },
  spine: { ...TRUNK, balances: true, swimBend: 0.45 },
  chest: { ...TRUNK, swimBend: 0.45 },
  upperChest: TRUNK,
  neck: NECK,
  head: NECK,
  Shoulder: { stiffness: 100, actionScale: 0.03, torqueScale: 8 },
  UpperArm: { stiffness: 50, actionScale: 0.05, torqueScale: 5 },
  LowerArm: { stiffness: 30, actionScale: 0.05, torqueScale: 3 },
  Hand: { stiffness: 10, actionScale: 0.03, torqueScale: 1 },
};

/** Gives each bone that has a humanoid role the control that suits it. */
export function withHumanoidControl(figure: Figure): Figure {
  const bones = figure.bones.map((bone) => {
    const control = BY_ROLE[bone.role?.replace(/^(left|right)/, '') ?? ''];
    // A spread would give the bones a dozen hidden classes in V8, and slow every loop over them.
    return Object.assign({}, bone, { control });
  });
  return { ...figure, bones };
}
