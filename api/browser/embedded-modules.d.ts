declare module 'embedded:shipped' {
  /** By path within the package. */
  export const shippedFiles: Record<string, (() => Promise<{ default: string }>) | undefined>;
}

/** `embedded:file/PATH` is that file, and `embedded:worker/PATH` the bundle of that entry point. */
declare module 'embedded:*' {
  const packed: string;
  export default packed;
}

declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export default function load(options: { wasmBinary: Uint8Array }): Promise<unknown>;
}
