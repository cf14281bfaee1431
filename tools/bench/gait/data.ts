import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

/** Gives the path of a third-party file, from its place in the folder of data. */
export type Data = (relativePath: string) => string;

export function readTable<Row>(data: Data, file: string): Row[] {
  return Papa.parse<Row>(readFileSync(data(file), 'utf8'), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;
}
