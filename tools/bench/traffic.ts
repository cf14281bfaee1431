import { sum } from '../../engine/core/math.ts';
import { workgroupSize } from '../../engine/simulation/tissue/gpu/pipelines.ts';
import { planTeams } from '../../engine/simulation/tissue/gpu/teams.ts';
import type { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import * as L from '../../shaders/layout.ts';

// The bytes that each job of cycle.wgsl loads from and stores to a buffer, whether or not a cache has them.
// Words of the header and of a muscle's record, which a whole workgroup reads alike, are left out.
const [WORD, QUAD] = [4, 16];
/** Four corners' predictions and moves are read, and their moves written. */
const CORNERS = 12 * QUAD;
/** All of its record but TET_FILLED, and a row of the Hill table. */
const TET = (L.BLOCK_STRIDE - 1) * WORD + QUAD + CORNERS;
/** Beyond its normal, which tells whether it acts: four quads of its record, and two goals. */
const ANCHOR = 6 * QUAD + CORNERS;
const EXTRA_BY_KIND: Record<number, number> = { [L.PIN]: QUAD, [L.LINK]: 6 * QUAD, [L.CONTACT]: 0 };
const RESTRICTION_ENTRY = L.SPARSE_ENTRY * WORD + QUAD;
const PROLONG = 6 * QUAD + 2 * WORD;
const PREDICT = 6 * QUAD + 2 * WORD;

export interface Traffic {
  readonly workgroups: number;
  readonly lanes: number;
  /** Between two barriers, a workgroup takes as long as its busiest lane. This is the share of that which all lanes use. */
  readonly laneUse: number;
  /** In one V-cycle, with anchors, vertices and cages counted in. */
  readonly bytesPerTet: number;
  /** Of the workgroup that takes longest, the sum of its busiest lanes' bytes. */
  readonly longestPathBytes: number;
}

/** Counts what a GPU does in a V-cycle, with the contacts that act now. Any back end can hold the tissue. */
export async function countTraffic({ packed, solver }: Tissue): Promise<Traffic> {
  const { muscles, settings, header } = packed;
  const model = new Uint32Array(packed.model.buffer);
  const anchorCount = sum(muscles.map(({ anchors }) => anchors.count));
  const normals = await solver.read({ first: header(L.ANCHOR_NORMALS), count: anchorCount });
  const lanes = workgroupSize(packed);
  const { count, words } = planTeams(packed, lanes);

  function sweepBytes(job: number): number {
    if (job % L.JOB_KINDS !== L.ANCHOR_JOB) return job % L.JOB_KINDS === L.TET_JOB ? TET : 0;
    const anchor = Math.floor(job / (L.JOB_KINDS * L.MAX_MEMBERS));
    const kind = model[4 * (header(L.ANCHORS) + anchor * L.ANCHOR_STRIDE + L.ANCHOR_INFO)];
    return QUAD + (kind === L.CONTACT && normals[4 * anchor + 3] === 0 ? 0 : ANCHOR + EXTRA_BY_KIND[kind]);
  }

  /** For each span between two barriers, its jobs' bytes, which the lanes take in turn. */
  function spansOf(team: number): number[][] {
    const list = (name: number, stride = 1, word = 0): number[] =>
      [...words.subarray(words[team * L.TEAM_STRIDE + name], words[team * L.TEAM_STRIDE + name + 1])].filter(
        (_, i) => i % stride === word,
      );
    const members = list(L.TEAM_MEMBERS, 2);
    const sweep = list(L.TEAM_SWEEP).map((job) => WORD + sweepBytes(job));
    const sizes = list(L.TEAM_ROWS, 2).map(
      (job) => muscles[members[Math.floor(job / L.JOB_KINDS) % L.MAX_MEMBERS]].cageSize,
    );
    return [
      ...Array.from({ length: sweep.length / lanes }, (_, step) => sweep.slice(step * lanes, (step + 1) * lanes)),
      list(L.TEAM_PIECES, 2, 1).map((piece) => 2 * WORD + Math.floor(piece / L.MAX_CAGE_SIZE) * RESTRICTION_ENTRY),
      sizes.map(() => 2 * WORD),
      sizes.map((size) => WORD + 2 * size * WORD + 3 * QUAD),
      sizes.map(() => WORD + QUAD),
      list(L.TEAM_VERTICES).map(() => WORD + PROLONG + PREDICT * (1 - 1 / settings.substeps)),
    ];
  }

  const teams = Array.from({ length: count }, (_, team) => spansOf(team));
  const bytes = sum(teams.flat().map((span) => sum(span)));
  const paths = teams.map((spans) => sum(spans.map((span) => busiestLane(span, lanes))));
  return {
    workgroups: count,
    lanes,
    laneUse: bytes / (lanes * sum(paths)),
    bytesPerTet: bytes / sum(muscles.map(({ tets }) => tets.count)),
    longestPathBytes: Math.max(...paths),
  };
}

function busiestLane(jobs: readonly number[], lanes: number): number {
  const loads = new Float64Array(lanes);
  for (const [i, bytes] of jobs.entries()) loads[i % lanes] += bytes;
  return Math.max(...loads);
}
