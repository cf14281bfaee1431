export const SIDES = ['left', 'right'] as const;
export type Side = (typeof SIDES)[number];

/** A limb's three joints, from the trunk outwards. */
export const ARM = ['UpperArm', 'LowerArm', 'Hand'] as const;
export const LEG = ['UpperLeg', 'LowerLeg', 'Foot'] as const;
export type Limb = typeof ARM | typeof LEG;

const sided = <Part extends string>(parts: readonly Part[]) =>
  SIDES.flatMap((side) => parts.map((part) => `${side}${part}` as const));

/** What every humanoid has. */
export const ESSENTIAL_ROLES = ['hips', 'spine', ...sided([...LEG, ...ARM])] as const;

/** The VRM humanoid names of the joints that move the body. */
export const ROLES = [
  ...ESSENTIAL_ROLES,
  'chest',
  'upperChest',
  'neck',
  'head',
  ...sided(['Shoulder', 'Toes']),
] as const;
export type Role = (typeof ROLES)[number];

/** The index of the joint that plays each role. */
export type Humanoid = Partial<Record<Role, number>>;

/** Joint names by role, for those that are not found unaided. */
export type JointMap = Readonly<Partial<Record<Role, string>>>;

export const UP_AXES = ['y', 'z'] as const;
export type UpAxis = (typeof UP_AXES)[number];
