/** A triangle soup in metres. It may be open, cracked, non-manifold or wound either way. */
export interface Surface {
  readonly name: string;
  /** vertexCount × 3. */
  readonly positions: Float32Array;
  /** triangleCount × 3. */
  readonly triangles: Uint32Array;
  /** Painted attachments, 0 to 1 a vertex. Replaces the automatic pins. */
  readonly pinMask?: Float32Array;
  /** Painted fibre directions, vertexCount × 3. Replaces the automatic ones. */
  readonly fibres?: Float32Array;
  /** Painted tendon share, 0 to 1 a vertex. Replaces the automatic mask. */
  readonly tendon?: Float32Array;
}
