import type { Tier } from '../../../engine/simulation/tissue/quality.ts';
import { runBenchmark } from './benchmark.ts';
import { element } from './notices.ts';
import { remotePlatform } from './remote.ts';

/** Runs the benchmark in a dialog, which shows its result to copy. Closing that stops it. */
export async function showBenchmark(scene: string, tier: Tier, device: GPUDevice | undefined): Promise<void> {
  const dialog = element<HTMLDialogElement>('benchmark');
  const [result, copy] = [element('result'), element<HTMLButtonElement>('copy')];
  const running = new AbortController();
  const { signal } = running;
  const show = (text: string) => {
    if (!signal.aborted) result.textContent = text;
  };
  dialog.onclose = () => running.abort();
  Object.assign(copy, { disabled: true, textContent: 'Copy' });
  copy.onclick = async () => {
    await navigator.clipboard.writeText(result.textContent ?? '');
    copy.textContent = 'Copied';
  };
  show('Loading…');
  dialog.showModal();
  try {
    const { platform } = await remotePlatform(scene, device, signal);
    // It is the solver that runs on a GPU.
    const quality = tier === 'learned' ? 'low' : tier;
    const text = await runBenchmark(platform, { scene, quality, device, signal, onStep: show });
    show(`${text}\n\n${navigator.userAgent}`);
    copy.disabled = false;
  } catch (error) {
    show((error as Error).message);
  }
}
