import { z } from 'zod';
import { InputError } from '../../core/errors.ts';

/** The man whom the tables describe, in metres and kilograms. */
export const REFERENCE = { height: 1.72, mass: 68 } as const;

/** Mass over height squared, kg/m². Beyond these the muscles, which grow with the mass, no longer fit the bones. */
const [LEANEST, STOUTEST] = [15, 36];

const between = (least: number, most: number, unit = '') => {
  const error = `Expected ${least} to ${most}${unit}`;
  return z.number({ error }).min(least, { error }).max(most, { error });
};

const fields = {
  height: between(1.4, 2.2, ' metres').default(REFERENCE.height),
  /** Left out, it follows the square of the height. */
  mass: z.number().optional(),
  /** Proportions, against the rest of the body; the height stays as given. */
  legLength: between(0.85, 1.15).default(1),
  armLength: between(0.85, 1.15).default(1),
  shoulderWidth: between(0.9, 1.15).default(1),
  /** Scales every muscle's volume, and so its force. */
  muscularity: between(0.6, 1.6).default(1),
  region: z.enum(['whole', 'rightArm']).default('whole'),
};

export const humanOptionsSchema = z.strictObject(fields).check(({ value: { height, mass }, issues }) => {
  const [least, most] = [Math.ceil(LEANEST * height ** 2), Math.floor(STOUTEST * height ** 2)];
  if (mass === undefined || (mass >= least && mass <= most)) return;
  const message = `Expected ${least} to ${most} kilograms at a height of ${height} metres`;
  issues.push({ code: 'custom', path: ['mass'], input: mass, message });
});

export type HumanOptions = z.input<typeof humanOptionsSchema>;
export type Build = Required<z.output<typeof humanOptionsSchema>>;

export function checkOptions(options: HumanOptions): Build {
  const { data, error } = humanOptionsSchema.safeParse(options, { reportInput: true });
  if (data) return { ...data, mass: data.mass ?? REFERENCE.mass * (data.height / REFERENCE.height) ** 2 };
  const [{ path, input, message }] = error.issues;
  if (path.length > 0) throw new InputError(`human.${path.join('.')}`, `${input} will not do`, `${message}.`);
  throw new InputError('human', message, `The options are ${Object.keys(fields).join(', ')}.`);
}
