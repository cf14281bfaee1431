import { InputError } from '../core/errors.ts';
import type { Vec3 } from '../core/geometry/vectors.ts';

/** A BVH file as it is written: lengths in its own unit, angles in degrees. */
export interface Bvh {
  /** Depth first, from the root. */
  readonly joints: readonly BvhJoint[];
  readonly frameTime: number;
  /** One row a frame: each joint's channels in turn. */
  readonly frames: readonly ArrayLike<number>[];
}

export interface BvhJoint {
  readonly name: string;
  /** -1 for the root. */
  readonly parent: number;
  readonly offset: Vec3;
  readonly channels: readonly Channel[];
  /** Where a leaf ends. */
  readonly endSite?: Vec3;
}

const CHANNELS = ['Xposition', 'Yposition', 'Zposition', 'Xrotation', 'Yrotation', 'Zrotation'] as const;
export type Channel = (typeof CHANNELS)[number];

const MAX_JOINTS = 1024;
const REMEDY = 'Export the clip as BVH again.';

/** @param fps In place of its own frame time, which may then be anything. */
export function readBvh(text: string, file: string, fps?: number): Bvh {
  const lines = new LineReader(text, file);
  const joints: BvhJoint[] = [];
  lines.expect(/^HIERARCHY$/i, 'HIERARCHY');
  readJoint(lines, lines.expect(/^ROOT\s+(.+)$/i, 'ROOT and a name')[1], -1, joints);
  lines.expect(/^MOTION$/i, 'MOTION');
  const stated = Number(lines.expect(/^Frames\s*:\s*(\d+)$/i, 'Frames: and a count')[1]);
  const written = lines.expect(/^Frame\s*Time\s*:\s*(.*)$/i, 'Frame Time: and seconds')[1];
  const frameTime = fps ? 1 / fps : lines.numbers(written, 1)[0];
  if (!(frameTime >= 1e-4 && frameTime <= 1))
    lines.fail(`the frame time is ${frameTime}`, 'Give it in seconds, or give --fps, or `fps` in the scene.');

  const width = joints.reduce((sum, { channels }) => sum + channels.length, 0);
  const frames: number[][] = [];
  while (!lines.done) frames.push(lines.numbers(lines.next(), width));
  // Exporters disagree on whether to count the last frame.
  if (Math.abs(frames.length - stated) > 1) lines.fail(`it states ${stated} frames but holds ${frames.length}`);
  return { joints, frameTime, frames };
}

export function writeBvh({ joints, frameTime, frames }: Bvh): string {
  const figures = (values: ArrayLike<number>) => Array.from(values, (value) => +value.toFixed(4)).join(' ');
  const block = (head: string, body: string[]) => [head, '{', ...body.map((line) => `  ${line}`), '}'];
  const describe = ({ name, parent, offset, channels, endSite }: BvhJoint, index: number): string[] =>
    block(`${parent < 0 ? 'ROOT' : 'JOINT'} ${name.replace(/[\s{}]/g, '_')}`, [
      `OFFSET ${figures(offset)}`,
      `CHANNELS ${channels.length} ${channels.join(' ')}`,
      ...joints.flatMap((child, i) => (child.parent === index ? describe(child, i) : [])),
      ...(endSite ? block('End Site', [`OFFSET ${figures(endSite)}`]) : []),
    ]);
  const motion = ['MOTION', `Frames: ${frames.length}`, `Frame Time: ${frameTime.toFixed(8)}`, ...frames.map(figures)];
  return ['HIERARCHY', ...describe(joints[0], 0), ...motion, ''].join('\n');
}

function readJoint(lines: LineReader, name: string, parent: number, joints: BvhJoint[]): void {
  if (joints.length === MAX_JOINTS) lines.fail(`it has over ${MAX_JOINTS} joints`, 'Export the body alone.');
  const offset = readOffset(lines);
  const [count, ...words] = lines.expect(/^CHANNELS\s+(.+)$/i, 'CHANNELS')[1].split(/\s+/);
  if (words.length !== Number(count)) lines.fail(`it states ${count} channels but names ${words.length}`);
  const channels = words.map(
    (word) =>
      CHANNELS.find((known) => known.toLowerCase() === word.toLowerCase()) ?? lines.fail(`"${word}" is no channel`),
  );
  const index = joints.push({ name, parent, offset, channels }) - 1;
  for (;;) {
    const [line, child] = lines.expect(/^(?:JOINT\s+(.+)|End\s+Site.*|})$/i, 'JOINT, End Site or }');
    if (line === '}') return;
    if (child) readJoint(lines, child, index, joints);
    else {
      joints[index] = { ...joints[index], endSite: readOffset(lines) };
      lines.expect(/^}$/, '}');
    }
  }
}

function readOffset(lines: LineReader): Vec3 {
  lines.expect(/^{$/, '{');
  const [x, y, z] = lines.numbers(lines.expect(/^OFFSET\s+(.+)$/i, 'OFFSET')[1], 3);
  return [x, y, z];
}

/** The lines that hold something, trimmed. A brace counts as a line of its own. */
class LineReader {
  private readonly lines: { text: string; number: number }[];
  private cursor = 0;

  constructor(
    text: string,
    private readonly file: string,
  ) {
    this.lines = text
      .split(/\r\n|\r|\n/)
      .flatMap((line, index) => line.split(/([{}])/).map((part) => ({ text: part.trim(), number: index + 1 })))
      .filter((line) => line.text !== '');
  }

  get done(): boolean {
    return this.cursor === this.lines.length;
  }

  next(): string {
    return this.done ? this.fail('the file ends too soon') : this.lines[this.cursor++].text;
  }

  expect(pattern: RegExp, what: string): RegExpMatchArray {
    const line = this.next();
    return line.match(pattern) ?? this.fail(`expected ${what}, not ${JSON.stringify(line.slice(0, 40))}`);
  }

  numbers(text: string, count: number): number[] {
    const words = text.split(/\s+/);
    const wrong = words.find((word) => !Number.isFinite(Number(word)));
    if (wrong) this.fail(`"${wrong.slice(0, 40)}" is no number`, 'Use decimal points, and spaces between numbers.');
    if (words.length !== count) this.fail(`expected ${count} numbers, not ${words.length}`);
    return words.map(Number);
  }

  fail(problem: string, remedy = REMEDY): never {
    throw new InputError(`${this.file} line ${this.lines[this.cursor - 1]?.number ?? 1}`, problem, remedy);
  }
}
