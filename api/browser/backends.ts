import { openGpu } from '../open-gpu.ts';
import type { Platform } from '../platform.ts';
import { openCpu } from './cpu-backend.ts';

/** `auto` opens no device here, since the page's renderer could not draw from one that is not its own. */
export const openBackend: Platform['openBackend'] = async (choice, threads, cpu = openCpu) => {
  if (choice === 'gpu') return openGpu(await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }));
  return cpu(threads);
};
