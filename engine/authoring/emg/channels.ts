import { InputError } from '../../core/errors.ts';
import type { Column } from '../../formats/columns.ts';

/** The muscles that are known: the pattern of their lines' names, and what else a column may call them. */
export const CHANNELS = {
  vastusLateralis: { lines: /vastus.lateralis/i, aliases: ['vl'] },
  bicepsFemoris: { lines: /biceps?.femoris.long/i, aliases: ['bf', 'lateralhamstrings'] },
  tibialisAnterior: { lines: /tibialis.anterior/i, aliases: ['ta', 'anteriortibialis'] },
  gastrocnemiusLateralis: {
    lines: /gastrocnemius.lateral/i,
    aliases: ['gl', 'lg', 'lateralgastrocnemius', 'gastrocnemius'],
  },
  gluteusMedius: { lines: /gluteus.medius/i, aliases: ['me', 'gmed'] },
  gluteusMaximus: { lines: /gluteus.maximus/i, aliases: ['ma', 'gmax'] },
  tensorFasciaeLatae: { lines: /tensor.fascia/i, aliases: ['fl', 'tfl'] },
  peroneusLongus: { lines: /(peroneus|fibularis).longus/i, aliases: ['pl', 'fibularislongus'] },
  rectusFemoris: { lines: /rectus.femoris/i, aliases: ['rf'] },
  vastusMedialis: { lines: /vastus.medialis/i, aliases: ['vm', 'vastusmedius'] },
  semitendinosus: { lines: /semitendinosus/i, aliases: ['st', 'medialhamstrings'] },
  gastrocnemiusMedialis: { lines: /gastrocnemius.medial/i, aliases: ['gm', 'mg', 'medialgastrocnemius'] },
  soleus: { lines: /soleus/i, aliases: ['so', 'sol'] },
};

export type Channel = keyof typeof CHANNELS;
export const CHANNEL_NAMES = Object.keys(CHANNELS) as Channel[];

/** A channel's column, and that of its standard deviation if it has one. */
interface Match {
  readonly channel: Channel;
  readonly mean: Column;
  readonly spread: Column | undefined;
}

/** @param chosen The column of each channel to use. Without it, every column must be named for a channel. */
export function matchChannels(
  columns: readonly Column[],
  chosen: Partial<Record<Channel, string>> | undefined,
  file: string,
): Match[] {
  const means = columns.filter(({ name }) => !/[\W_](sd|std)$/i.test(name));
  const pairs = chosen
    ? Object.entries(chosen).map(([channel, name]) => [channel as Channel, columnNamed(means, name, file)] as const)
    : means.map((column) => [channelNamed(column.name, file), column] as const);
  if (pairs.length === 0) throw new InputError(file, 'it has no channels', 'Give a column for each muscle.');
  return pairs.map(([channel, mean], index) => {
    const twin = pairs.find(([other], i) => other === channel && i < index);
    if (twin) {
      throw new InputError(
        file,
        `"${twin[1].name}" and "${mean.name}" are both ${channel}`,
        'Pick one in `emg.channels`.',
      );
    }
    const spread = columns.find((column) => !means.includes(column) && stem(column.name) === stem(mean.name));
    return { channel, mean, spread };
  });
}

function stem(name: string): string {
  return name.toLowerCase().replace(/[\W_](mean|sd|std)$|[\W_]/g, '');
}

function channelNamed(name: string, file: string): Channel {
  const channel = CHANNEL_NAMES.find((known) => [known.toLowerCase(), ...CHANNELS[known].aliases].includes(stem(name)));
  if (channel) return channel;
  const remedy = `Rename it, or pick the columns to use in \`emg.channels\`. Known are ${CHANNEL_NAMES.join(', ')}.`;
  throw new InputError(file, `"${name}" is no known channel`, remedy);
}

function columnNamed(columns: readonly Column[], name: string, file: string): Column {
  const found = columns.filter((column) => stem(column.name) === stem(name));
  if (found.length === 1) return found[0];
  const remedy = `Its columns are ${columns.map((column) => column.name).join(', ')}.`;
  throw new InputError(file, `it has ${found.length} columns named "${name}"`, remedy);
}
