import { expect, test } from 'vitest';
import * as L from '../../../../shaders/layout.ts';
import { barMuscle, specimenModel } from '../../../../tools/bench/specimens.ts';
import { packTissue } from '../packing/pack.ts';
import { tissueSettings } from '../settings.ts';
import { planTeams } from './teams.ts';

const LANES = 32;
const muscles = [3, 3, 4, 6, 6, 9, 12].map((length) =>
  barMuscle({ size: [0.01 * length, 0.02, 0.02], cells: [length, 2, 2], coarsening: 2, clampedEnds: 2 }),
);
const packed = packTissue({ ...specimenModel(muscles[0]), muscles }, tissueSettings('low'));

test('teams do every tet and anchor once, keep most lanes busy, and never have two on one vertex', () => {
  const model = new Uint32Array(packed.model.buffer);
  const { count, words } = planTeams(packed, LANES);
  const done = [];
  let slots = 0;
  for (let team = 0; team < count; team++) {
    const [members, first, end] = words.subarray(team * L.TEAM_STRIDE);
    slots += end - first;
    for (let step = first; step < end; step += LANES) {
      const jobs = [...words.subarray(step, step + LANES)].filter((job) => job !== L.NO_JOB);
      const vertices = jobs.flatMap((job) => {
        const muscle = words[members + 2 * (Math.floor(job / L.JOB_KINDS) % L.MAX_MEMBERS)];
        const element = Math.floor(job / L.JOB_KINDS / L.MAX_MEMBERS);
        done.push(`${muscle} ${job % L.JOB_KINDS} ${element}`);
        const blocks = model[4 * (packed.header(L.MUSCLES) + muscle * L.MUSCLE_STRIDE) + L.MUSCLE_BLOCKS];
        const tet = 4 * (blocks + (element >> 2) * L.BLOCK_STRIDE) + (element & 3);
        const anchor = 4 * (packed.header(L.ANCHORS) + element * L.ANCHOR_STRIDE + L.ANCHOR_VERTICES);
        return [0, 1, 2, 3].map((i) => model[job % L.JOB_KINDS === L.TET_JOB ? tet + 4 * i : anchor + i]);
      });
      expect(new Set(vertices).size).toBe(vertices.length);
    }
  }
  const expected = muscles.reduce((jobs, { lattice, pins }) => jobs + lattice.fill.length + pins.tets.length, 0);
  expect([done.length, new Set(done).size]).toEqual([expected, expected]);
  expect(expected / slots).toBeGreaterThan(0.5);
});
