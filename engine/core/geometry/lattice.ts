export interface TetMesh {
  /** Metres, vertexCount × 3. */
  readonly positions: Float32Array;
  /** tetCount × 4, each with positive volume. */
  readonly tets: Uint32Array;
}

/** The coarse level of the V-cycle. It is nested: each fine tet lies wholly in one cage tet, and no cage tet is empty. */
export interface Cage extends TetMesh {
  /** The cage tet that holds each fine tet. */
  readonly parents: Uint32Array;
}

/** Tets that cover a shape without following its surface. */
export interface Lattice extends TetMesh {
  /** The share of each tet that is inside the shape, 0 to 1. */
  readonly fill: Float32Array;
  readonly cage: Cage;
}

/** Points that ride in a lattice. */
export interface EmbeddedPoints {
  /** The tet that carries each point. */
  readonly tets: Uint32Array;
  /** Barycentric, pointCount × 4. */
  readonly weights: Float32Array;
}
