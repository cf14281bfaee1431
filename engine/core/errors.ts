/** A fault in what the user gave us, which they can mend. The command line prints it and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';

  /**
   * @param place The file and the spot in it, or the option: `walk.bvh line 12`.
   * @param problem What is wrong there, with the value.
   * @param remedy What to do about it, as a sentence.
   */
  constructor(place: string, problem: string, remedy: string) {
    super(`${place}: ${problem}. ${remedy}`);
  }
}
