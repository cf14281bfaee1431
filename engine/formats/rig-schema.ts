import { z } from 'zod';
import type { Rig } from '../simulation/anatomy/body.ts';

const index = z.int().nonnegative();
const number = z.number();

export const vec3Schema = z.tuple([number, number, number]);

export const rigSchema: z.ZodType<Rig> = z.object({
  bones: z
    .array(
      z.object({
        name: z.string(),
        parent: z.int().min(-1),
        centre: vec3Schema,
        tPose: z.tuple([number, number, number, number]),
        follows: z.string().optional(),
        hinge: z.object({ axis: vec3Schema, share: number }).optional(),
        rhythm: z.object({ bone: index, shaft: vec3Schema, axis: vec3Schema, share: number, from: number }).optional(),
      }),
    )
    .min(1),
  feet: z.array(index),
});
