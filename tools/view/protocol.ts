import type { BodyRecipe } from '../../api/platform.ts';
import type { SceneOptions } from '../cli/scene-options.ts';

// What the viewer's server and its page tell each other. A refusal is a status of 400 or more, with its reason as text.

/** What the page needs in order to load a scene just as the server did. */
export interface Manifest {
  readonly file: string;
  readonly overrides: SceneOptions;
  /** Where each reference leads, by `referenceKey`. */
  readonly paths: Record<string, string>;
  /** The `recipeKey` of each body that the server will build for it. */
  readonly bodies: readonly string[];
}

/** A server-sent event. */
export type ServerEvent = { readonly scene: string } & ({ readonly changed: true } | BuildEvent);

export type BuildEvent = { readonly share: number; readonly step: string } | { readonly warning: string };

export const referenceKey = (reference: string, from: string): string => JSON.stringify([reference, from]);

/** Leaves out a figure's numbers, which may differ in their last digit between Node and a browser. */
export function recipeKey(recipe: BodyRecipe): string {
  return JSON.stringify('human' in recipe ? recipe.human : [recipe.file, recipe.figure.lines.map(({ name }) => name)]);
}
