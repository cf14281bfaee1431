const MOST_SUGGESTED = 4;
/** Words that start with the same letters, up to this many, are taken for one: endings are what people get wrong. */
const STEM = 5;

/** A line's own name, then that name without its number, and without its head or part as well. */
export function namesOfLine(line: string): string[] {
  const unnumbered = line.replace(/_\d+(?=_[lr]$|$)/, '');
  return [line, unnumbered, unnumbered.replace(/_[a-z]+_(head|part)(?=_[lr]$|$)/, '')];
}

/** The whole muscles that share most words with `asked`. A side alone is no match, but it tells two matches apart. */
export function suggestMuscles(asked: string, lines: readonly string[]): string[] {
  const words = stemsOf(asked);
  const scored = [...new Set(lines.map((line) => namesOfLine(line)[2]))].map((name) => {
    const stems = stemsOf(name);
    const shared = words.filter((word) =>
      stems.some((stem) => stem === word || (word.length > 2 && stem.startsWith(word))),
    );
    return { name, score: shared.some((word) => word.length > 2) ? shared.length : 0 };
  });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  return scored.flatMap(({ name, score }) => (score === best ? name : [])).slice(0, MOST_SUGGESTED);
}

function stemsOf(name: string): string[] {
  const words = `${name}`
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.map((word) => (word === 'left' || word === 'right' ? word[0] : word.slice(0, STEM)));
}
