import type { EmgReference } from '../engine/authoring/emg/envelope.ts';
import { referenceFrom, strikesFrom } from '../engine/authoring/emg/recording.ts';
import { findSites, type Site } from '../engine/authoring/emg/sites.ts';
import { walkingEmg } from '../engine/authoring/emg/walking.ts';
import { InputError } from '../engine/core/errors.ts';
import { readColumns } from '../engine/formats/columns.ts';
import { atRevision } from '../engine/simulation/skeleton/figure.ts';
import type { EmgDescription } from '../scenes/schema.ts';
import { MAX_MEGABYTES } from './limits.ts';
import { type Platform, readText } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

/** Where the character's EMG reference lies on its body: nowhere, if it has none. @param from The scene's file. */
export async function loadEmg(platform: Platform, character: SceneCharacter, from: string): Promise<Site[]> {
  const { description, figure, motion } = character;
  if (!description.emg) return [];
  // Lines count by their forces of revision 1, so that a stored controller keeps its prior and its score.
  return findSites(
    atRevision(figure, 1),
    motion.target,
    await loadReference(platform, description.emg, from),
    `${from} emg`,
  );
}

async function loadReference(platform: Platform, description: EmgDescription, from: string): Promise<EmgReference> {
  const { file, events, channels } = description;
  if (!file) {
    if (events || channels) throw new InputError(`${from} emg`, 'it has no `file`', 'Name the recording.');
    return walkingEmg();
  }
  const open = async (reference: string) => {
    const path = platform.resolve(reference, from);
    return [readColumns(await readText(platform, path, MAX_MEGABYTES.emg), path), path] as const;
  };
  const strikes = typeof events === 'string' ? strikesFrom(...(await open(events))) : events;
  const [columns, path] = await open(file);
  return referenceFrom(columns, { strikes, channels }, path);
}
