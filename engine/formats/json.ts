import type { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { InputError } from '../core/errors.ts';

/** Parses a JSON file and checks it, naming the first thing wrong. */
export function readJson<T>(text: string, file: string, schema: z.ZodType<T>): T {
  return checkValue(parse(text, file), file, schema);
}

/** @param source How a message names where `input` came from. */
export function checkValue<T>(input: unknown, source: string, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(input, { reportInput: true });
  if (!error) return data;
  // A misspelt key also shows up as a missing one, and is the more useful of the two to hear of.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const place = `${source} ${toDotPath(issue.path)}`.trim();
  if (issue.code === 'unrecognized_keys') {
    throw new InputError(place, `unknown key "${issue.keys[0]}"`, 'Remove it, or check its spelling.');
  }
  // A union reports the object that holds its tag, not the tag.
  const tag = issue.code === 'invalid_union' ? issue.discriminator : undefined;
  const value = tag ? (issue.input as Record<string, unknown>)[tag] : issue.input;
  const expected = `${issue.message.replace(/^Invalid [\w ]+[:.] expected/i, 'Expected')}.`;
  if (value === undefined) throw new InputError(place, 'it is missing', tag ? expected : 'Add it.');
  const shown =
    value !== null && typeof value === 'object'
      ? 'this'
      : (typeof value === 'string' ? JSON.stringify(value) : String(value)).slice(0, 60);
  throw new InputError(place, `${shown} is not allowed`, expected);
}

function parse(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = faultPosition(text, message);
    const line = position < 0 ? '' : ` line ${text.slice(0, position).split('\n').length}`;
    throw new InputError(
      `${file}${line}`,
      message.replace(/\s+/g, ' '),
      'Write plain JSON, with no comments or trailing commas.',
    );
  }
}

/** V8 gives either the position, or the text for ten characters on each side of it. Otherwise −1. */
function faultPosition(text: string, message: string): number {
  const stated = message.match(/at position (\d+)/);
  if (stated) return Number(stated[1]);
  const [, token, cut, around] = message.match(/^Unexpected token '(.)', (\.{3})?"(.*)"\.* is not valid JSON$/s) ?? [];
  if (around === undefined) return -1;
  return cut ? text.indexOf(around) + 10 : around.lastIndexOf(token);
}
