import Papa from 'papaparse';
import { InputError } from '../core/errors.ts';

export interface Column {
  readonly name: string;
  /** Parses the column, so that text in one that nobody asks for does no harm. */
  read(): number[];
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MOST_COLUMNS = 1000;
const MOST_HEADINGS = 50;

/** A table of numbers under a row of names: CSV with commas, semicolons or tabs, or OpenSim's .sto and .mot. */
export function readColumns(text: string, file: string): Column[] {
  const lines = text.split(/\r\n|\r|\n/).map((content, index) => ({ content, number: index + 1 }));
  const preamble = lines.findIndex(({ content }) => /^endheader[\s,;]*$/i.test(content.trim())) + 1;
  const { filled, units } = dropHeadings(lines.slice(preamble).filter(({ content }) => /[^\s,;]/.test(content)));
  if (filled.length < 2) throw new InputError(file, 'it has no rows of numbers', 'Give a row of names, then numbers.');
  const stated = lines.slice(0, preamble).flatMap(({ content }) => /^\s*nRows\s*=\s*(\d+)/i.exec(content)?.[1] ?? []);
  if (Number(stated[0]) > filled.length - 1) {
    throw new InputError(file, `it has ${filled.length - 1} of its ${stated[0]} rows`, 'Copy or export it again.');
  }

  const delimiter = ['\t', ';', ','].find((mark) => filled[0].content.includes(mark));
  const spaced = preamble > 0 && (delimiter ?? '\t') === '\t';
  const splitCsv = (content: string) => Papa.parse<string[]>(content, { delimiter: delimiter ?? ';' }).data[0];
  const split = spaced ? spacedSplitter(filled, file) : splitCsv;
  const [{ cells: names }, ...rows] = filled.map(({ content, number }) => {
    const cells = split(content).map((cell) => cell.trim());
    return { cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), place: `${file} line ${number}` };
  });
  if (names.length > MOST_COLUMNS) {
    throw new InputError(file, `it has ${names.length} columns`, `Keep to ${MOST_COLUMNS}.`);
  }
  const long = rows.find(({ cells }) => cells.length > names.length);
  if (long) {
    const problem = `it has ${long.cells.length} cells under ${names.length} names`;
    throw new InputError(long.place, problem, 'Name every column, and write decimals with a point.');
  }
  const inMilliseconds = (units ? split(units) : []).map((unit) => /^\W*(ms|msec|milliseconds)\W*$/i.test(unit));
  return names.map((name, column) => ({
    name: inMilliseconds[column] ? `${name} (ms)` : name,
    read: () =>
      rows.map(({ cells, place }) => {
        const cell = cells[column] ?? '';
        const written = (delimiter === ',' ? cell : cell.replace(',', '.')).replace(/\s*%$/, '');
        if (NUMBER.test(written) && Number.isFinite(Number(written))) return Number(written);
        throw new InputError(place, `"${name}" is "${cell}", not a number`, 'Fill it in, or remove the row.');
      }),
  }));
}

/**
 * OpenSim parts cells with tabs, and other programs with spaces, or with both. A name may hold a space, and a cell
 * between tabs may be empty, so a line is parted in the first way that gives as many cells as the numbers have.
 */
function spacedSplitter([header, ...rows]: readonly { content: string; number: number }[], file: string) {
  const ways = [/\t/, /\s*\t\s*/, /\s*\t\s*|\s{2,}/, /\s+/];
  const width = rows.reduce((most, { content }) => Math.max(most, content.trim().split(/\s+/).length), 0);
  const partings = (content: string) => ways.map((way) => content.trim().split(way));
  const [byTabs, ...others] = partings(header.content);
  const words = others[others.length - 1];
  // A tab too many is a column that has been left empty.
  const names =
    [byTabs, ...others].find(({ length }) => length === width) ?? (others[0].length > width ? others[0] : words);
  if (names === words && words.length > width) {
    const problem = `it has ${words.length} words over ${width} columns of numbers`;
    throw new InputError(`${file} line ${header.number}`, problem, 'Part the names with tabs.');
  }
  return (content: string) => {
    if (content === header.content) return names;
    const [cells, ...looser] = partings(content);
    return cells.length <= names.length && !cells.some((cell) => /\S\s+\S/.test(cell))
      ? cells
      : looser[looser.length - 1];
  };
}

/** Exports put titles and notes above the names, which are the fullest row before the numbers, and units below them. */
function dropHeadings<Line extends { content: string }>(lines: Line[]): { filled: Line[]; units?: string } {
  const top = lines.slice(0, MOST_HEADINGS).map(({ content }) => content.split(/[\t;,]/).filter((cell) => cell.trim()));
  const start = top.findIndex(
    (cells) => 2 * cells.filter((cell) => NUMBER.test(cell.replaceAll('"', '').trim())).length > cells.length,
  );
  if (start < 2) return { filled: lines };
  const widths = top.slice(0, start).map((cells) => (/^\s*#/.test(cells[0]) ? 0 : cells.length));
  const [names, ...rest] = lines.slice(widths.indexOf(Math.max(...widths)));
  const hasUnits = rest[1] === lines[start] && !/\d|\bn\/?an?\b|#/i.test(rest[0].content);
  return hasUnits ? { filled: [names, ...rest.slice(1)], units: rest[0].content } : { filled: [names, ...rest] };
}
