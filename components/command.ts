/** What a player asks of a character. The way that it faces when it stands is its `Playback.course`. */
export const createCommand = () => ({
  /** Over the ground, x and z, m/s. */
  velocity: [] as Float64Array[],
});
