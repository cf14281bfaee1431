// Bundlers agree on nothing but modules, so every file that a browser may need ships as a module, imported on demand.
// tools/build/browser.ts makes them.

/** A file, gzipped and in base 64. */
export interface EmbeddedFile {
  readonly default: string;
}

export async function unpack(file: EmbeddedFile): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(file.default);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Starts a worker from a script that imports nothing. */
export async function startWorker(script: EmbeddedFile): Promise<Worker> {
  const url = URL.createObjectURL(new Blob([await unpack(script)], { type: 'text/javascript' }));
  const worker = new Worker(url);
  // Some browsers read the script only after the constructor has returned.
  worker.addEventListener('message', () => URL.revokeObjectURL(url), { once: true });
  return worker;
}

export function workerFailure({ message }: ErrorEvent): Error {
  return new Error(`A worker failed: ${message ?? "it did not start. Allow blob: in the page's worker-src policy."}`);
}
