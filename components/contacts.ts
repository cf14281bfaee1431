/** A point at which a bone touches a collider, or nearly does. Vectors are in the world's axes. */
export interface Contact {
  /** An index into the figure's bones. */
  bone: number;
  /** The collider's entity, or that of another character's bone. */
  collider: number;
  /** On the bone. */
  readonly point: Float64Array;
  /** A unit vector out of the collider. */
  readonly normal: Float64Array;
  /** Metres, and negative where they overlap. */
  gap: number;
  /** The collider's at `point`, m/s. */
  readonly velocity: Float64Array;
  /** The collider's push on the bone, newtons. */
  readonly force: Float64Array;
}

/** Where a character met the level and other characters in its last step. The next uses the same objects again. */
export const createContacts = () => ({
  list: [] as (readonly Contact[])[],
});
