export const NO_OVERRIDE = -1;

/** One line muscle of a character. */
export const createTendon = () => ({
  character: [] as number[],
  name: [] as string[],
  /** From 0 to 1: the activation that `recruit-muscles` asks of it, and that `activate-muscles` then goes towards. */
  excitation: [] as number[],
  /** From 0 to 1. `activate-muscles` writes it and `step-skeletons` reads it, so a system between them can change it. */
  activation: [] as number[],
  /** An activation that takes the place of the controller's, or `NO_OVERRIDE`. */
  override: [] as number[],
  /** Scales its active force. */
  strength: [] as number[],
  /** Scales how much its effort shows in a skin. It is looks only, so snapshots leave it out. */
  bulge: [] as number[],
  /** Of the whole path, metres. */
  length: [] as number[],
  /** Newtons, in the last step. */
  force: [] as number[],
});
