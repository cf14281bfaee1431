import { MOVES, MUSCLE_BLOCKS, MUSCLE_COLOUR_COUNT, MUSCLE_COLOURS, MUSCLE_MIDDLE_COLOUR } from '../../layout';
import { solveAnchors } from './anchors';
import { header, inModel, inState, muscleRecord, predictionsOf, word } from './buffers';
import { BATCH, blockOf, enlist, solveTets } from './tets';

/**
 * One pass over the tets and anchors of `count` muscles, listed at `team`. A small muscle has too few blocks of a
 * colour to fill a batch, so the team's muscles go through their colours in step.
 */
export function sweep(team: usize, count: u32, substep: u32): void {
  const predictions = predictionsOf(substep);
  const moves = inState(header(), MOVES);
  let colourCount: u32 = 0;
  for (let i: u32 = 0; i < count; i++)
    colourCount = max(colourCount, word(muscleRecord(word(team, i)), MUSCLE_COLOUR_COUNT));
  for (let colour: u32 = 0; colour < colourCount; colour++) {
    let waiting: u32 = 0;
    for (let i: u32 = 0; i < count; i++) {
      const record = muscleRecord(word(team, i));
      if (colour >= word(record, MUSCLE_COLOUR_COUNT)) continue;
      const colours = inModel(record, MUSCLE_COLOURS);
      for (let b = word(colours, colour), end = word(colours, colour + 1); b < end; b++) {
        enlist(waiting++, blockOf(inModel(record, MUSCLE_BLOCKS), b), word(team, i));
        if (waiting < BATCH) continue;
        solveTets(waiting, predictions, moves);
        waiting = 0;
      }
    }
    solveTets(waiting, predictions, moves);
    for (let i: u32 = 0; i < count; i++) {
      if (colour === word(muscleRecord(word(team, i)), MUSCLE_MIDDLE_COLOUR)) solveAnchors(word(team, i), substep);
    }
  }
}
