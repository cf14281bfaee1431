import type { LoadOptions } from './options.ts';

type Change = Partial<LoadOptions>;

/** Applies the user's changes to what is loaded. One that fails is taken back, so that it cannot block the next. */
export class SceneLoader {
  /** Those that have neither loaded nor failed yet, oldest first. */
  private pending: Change[] = [];
  private running: AbortController | undefined;

  /**
   * @param accepted What last loaded or, until then, what to start from.
   * @param open Loads a scene and shows it, unless the signal is aborted first.
   */
  constructor(
    private accepted: LoadOptions,
    private readonly open: (options: LoadOptions, signal: AbortSignal) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** With the changes that are still loading. */
  get options(): LoadOptions {
    return Object.assign({}, this.accepted, ...this.pending);
  }

  get isLoading(): boolean {
    return this.running !== undefined;
  }

  /** It overtakes a load that is under way, and keeps that one's changes. */
  async load(change: Change): Promise<void> {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    this.pending.push(change);
    // If several fail together, each is tried in turn to find the one at fault.
    for (let count = this.pending.length; this.pending.length > 0; count = 1) {
      const options = Object.assign({}, this.accepted, ...this.pending.slice(0, count));
      const [outcome] = await Promise.allSettled([this.open(options, signal)]);
      if (signal.aborted) return;
      if (outcome.status === 'fulfilled') this.accepted = options;
      else if (count > 1) continue;
      else this.onError(outcome.reason);
      this.pending.splice(0, count);
    }
    this.running = undefined;
  }
}
