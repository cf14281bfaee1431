import * as L from '../../../../shaders/layout.ts';
import { sum } from '../../../core/math.ts';
import { LANES } from '../packing/colouring.ts';
import type { PackedTissue } from '../packing/pack.ts';

// One muscle has too few tets of a colour to keep a workgroup busy, and its colours must follow each other. So muscles
// share a workgroup, and each step of its sweep is filled from whichever have work that is ready.

/** A team is given this share of the jobs that its lanes could do while the slowest muscle does its own. */
const FILL = 0.95;

/** A muscle's sweep: its stages follow each other, and the jobs of one share no vertex. */
interface Member {
  readonly muscle: number;
  readonly stages: readonly number[][];
  readonly jobCount: number;
  /** For each row of its restriction, the word address of its first entry, and how many it has. */
  readonly rows: readonly (readonly [first: number, count: number])[];
}

export interface Teams {
  readonly count: number;
  /** See TEAM_MEMBERS in shaders/layout.ts. */
  readonly words: Uint32Array<ArrayBuffer>;
}

const job = (element: number, member: number, kind = L.NO_JOB): number =>
  (element * L.MAX_MEMBERS + member) * L.JOB_KINDS + kind;

/** Who does what in the cycle, in workgroups of `threads` lanes. Every vertex meets its jobs in the CPU's order. */
export function planTeams(packed: PackedTissue, threads: number): Teams {
  const teams = formTeams(
    packed.muscles.map((_, muscle) => memberOf(packed, muscle)),
    threads,
  );
  const lists = teams.flatMap((team) => listsOf(packed, team, threads));
  const words = new Uint32Array(teams.length * L.TEAM_STRIDE + sum(lists.map(({ length }) => length)));
  let next = teams.length * L.TEAM_STRIDE;
  for (const [i, list] of lists.entries()) {
    words[i] = next;
    words.set(list, next);
    next += list.length;
  }
  return { count: teams.length, words };
}

function memberOf({ model, muscles, header }: PackedTissue, muscle: number): Member {
  const words = new Uint32Array(model.buffer);
  const record = words.subarray(4 * (header(L.MUSCLES) + muscle * L.MUSCLE_STRIDE));
  const { vertices, tets, anchors, cageSize } = muscles[muscle];
  const stages: number[][] = [];
  /** The first stage in which each vertex is free. */
  const freeFrom = new Uint32Array(vertices.count);
  function place(task: number, corners: readonly number[], earliest: number): void {
    const stage = Math.max(earliest, ...corners.map((vertex) => freeFrom[vertex - vertices.first]));
    for (const vertex of corners) freeFrom[vertex - vertices.first] = stage + 1;
    stages[stage] ??= [];
    stages[stage].push(task);
  }
  const colours = words.subarray(4 * record[L.MUSCLE_COLOURS]);
  for (let colour = 0; colour < record[L.MUSCLE_COLOUR_COUNT]; colour++) {
    for (let tet = LANES * colours[colour]; tet < LANES * colours[colour + 1]; tet++) {
      const lane = 4 * (record[L.MUSCLE_BLOCKS] + Math.floor(tet / LANES) * L.BLOCK_STRIDE) + (tet % LANES);
      const corners = [0, 1, 2, 3].map((corner) => words[lane + 4 * (L.TET_VERTICES + corner)]);
      if (words[lane + 4 * L.TET_SHEAR] !== 0) place(job(tet, 0, L.TET_JOB), corners, colour);
    }
    if (colour !== record[L.MUSCLE_MIDDLE_COLOUR]) continue;
    for (let anchor = anchors.first; anchor < anchors.first + anchors.count; anchor++) {
      const at = 4 * (header(L.ANCHORS) + anchor * L.ANCHOR_STRIDE + L.ANCHOR_VERTICES);
      place(job(anchor, 0, L.ANCHOR_JOB), [...words.subarray(at, at + 4)], 0);
    }
  }
  const rows = Array.from({ length: cageSize }, (_, row) => {
    const [first, end] = words.subarray(4 * record[L.MUSCLE_RESTRICTION] + row * L.SPARSE_ROW);
    return [first, (end - first) / L.SPARSE_ENTRY] as const;
  });
  return { muscle, stages: stages.filter(Boolean), jobCount: tets.count + anchors.count, rows };
}

/** The biggest muscle first, each to the team with least to do. */
function formTeams(members: readonly Member[], threads: number): Member[][] {
  const jobsOf = (team: readonly Member[]): number => sum(team.map(({ jobCount }) => jobCount));
  const steps = Math.max(...members.map(({ stages }) => sum(stages.map(({ length }) => Math.ceil(length / threads)))));
  const teams = Array.from({ length: Math.ceil(jobsOf(members) / (FILL * threads * steps)) }, (): Member[] => []);
  for (const member of [...members].sort((a, b) => b.jobCount - a.jobCount)) {
    const hasRoom = (team: readonly Member[]): boolean =>
      team.length < L.MAX_MEMBERS && sum([member, ...team].map(({ rows }) => rows.length)) <= L.MAX_CAGE_SIZE;
    const [idlest] = teams.filter(hasRoom).sort((a, b) => jobsOf(a) - jobsOf(b));
    if (idlest) idlest.push(member);
    else teams.push([member]);
  }
  return teams.filter(({ length }) => length > 0);
}

/** A team's lists, in the order of its record. */
function listsOf({ muscles }: PackedTissue, team: readonly Member[], threads: number): number[][] {
  const entries = sum(team.flatMap(({ rows }) => rows.map(([, count]) => count)));
  const spare = L.MAX_CAGE_SIZE - sum(team.map(({ rows }) => rows.length));
  const longest = Math.ceil(entries / Math.min(spare, 2 * threads));
  const members: number[] = [];
  const pieces: [first: number, count: number, number: number][] = [];
  const rows: number[] = [];
  for (const [member, own] of team.entries()) {
    members.push(own.muscle, rows.length / 2);
    for (const [row, [first, count]] of own.rows.entries()) {
      const cuts = Math.ceil(count / Math.min(longest, entries));
      rows.push(job(row, member), cuts > 0 ? cuts * L.MAX_CAGE_SIZE + pieces.length : 0);
      const startOf = (cut: number): number => Math.floor((cut * count) / cuts);
      for (let cut = 0; cut < cuts; cut++) {
        pieces.push([first + startOf(cut) * L.SPARSE_ENTRY, startOf(cut + 1) - startOf(cut), pieces.length]);
      }
    }
  }
  const vertices = team.flatMap(({ muscle }, member) => {
    const { first, count } = muscles[muscle].vertices;
    return Array.from({ length: count }, (_, i) => job(first + i, member));
  });
  const longestFirst = pieces.sort((a, b) => b[1] - a[1]);
  const cutRows = longestFirst.flatMap(([first, count, number]) => [first, count * L.MAX_CAGE_SIZE + number]);
  return [members, sweepOf(team, threads), cutRows, rows, vertices, []];
}

/** Each step takes first from the member with most stages left. Tets and anchors are kept apart, as lanes branch together. */
function sweepOf(team: readonly Member[], threads: number): number[] {
  let queues = team.map(({ stages }, member) => stages.map((stage) => stage.map((task) => task + job(0, member))));
  const steps: number[][] = [];
  while (queues.length > 0) {
    const step: number[] = [];
    for (const queue of queues.sort((a, b) => b.length - a.length)) {
      step.push(...queue[0].splice(0, threads - step.length));
      if (queue[0].length === 0) queue.shift();
    }
    step.sort((a, b) => (a % L.JOB_KINDS) - (b % L.JOB_KINDS));
    steps.push([...step, ...new Array<number>(threads - step.length).fill(L.NO_JOB)]);
    queues = queues.filter(({ length }) => length > 0);
  }
  return steps.flat();
}
