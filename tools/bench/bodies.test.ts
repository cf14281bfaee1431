import { describe, expect, test } from 'vitest';
import { tissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { sharedBackends } from '../testing/backends.ts';
import { dataFile } from '../testing/needs.ts';
import { bicepsSection } from './biceps.ts';
import { recordSurfaces, rmsDistanceMm } from './convergence.ts';
import { measureRecording, recordHardPose } from './poses.ts';
import { loadSubject, play, recordClip, recordScene, type Subject, startTissue } from './recordings.ts';
import { measureWobble } from './wobble.ts';

// Low quality is allowed 2.5 times the limits that medium is held to, but for the drift.
const WALK = { invertedShare: 0.0005, volumeError: 0.0625, penetrationMm: 5, attachmentGapMm: 7.5, driftMm: 110 };
const HARD = { invertedShare: 0.00125, volumeError: 0.075, penetrationMm: 6.25, attachmentGapMm: 7.5, driftMm: 150 };
/** Ticks between measurements, which take longer than the solver. */
const EVERY = 6;

const backendFor = sharedBackends();
const setupOf = async (context, kind = 'cpu') => ({
  backend: await backendFor(context, kind),
  settings: tissueSettings('low'),
});

function expectWithin(figures, limits) {
  for (const [key, limit] of Object.entries(limits)) expect(figures[key], key).toBeLessThanOrEqual(limit);
}

describe.for(['scenes/real/walk.json', 'scenes/walk.json'])('the body of %s', { timeout: 400_000 }, (scene) => {
  let loading: Promise<Subject> | undefined;
  function subjectOf(context) {
    if (scene.includes('real')) dataFile(context, 'anatomy/muscles.glb');
    loading ??= loadSubject({ scene, quality: 'low' });
    return loading;
  }

  test('has at least 194 volumes, each with a cage', async (context) => {
    const { muscles } = (await subjectOf(context)).body;
    expect(muscles.length).toBeGreaterThanOrEqual(194);
    for (const { lattice } of muscles) expect(lattice.cage.tets.length).toBeLessThan(lattice.tets.length);
  });

  test('stays sound as it walks', async (context) => {
    const subject = await subjectOf(context);
    expectWithin(await measureRecording(await setupOf(context), subject, await recordScene(subject, 1.2), EVERY), WALK);
  });

  test.for(['deep-squat', 'overhead'])(
    'stays sound through the %s pose, and returns to rest',
    async (pose, context) => {
      const subject = await subjectOf(context);
      expectWithin(
        await measureRecording(await setupOf(context), subject, await recordHardPose(subject, pose), EVERY),
        {
          ...HARD,
          returnMm: 1,
        },
      );
    },
  );

  test('has a biceps that bulges by a tenth', async (context) => {
    const [setup, subject] = [await setupOf(context), await subjectOf(context)];
    expect((await bicepsSection(setup, subject, 0.8)) / (await bicepsSection(setup, subject, 0))).toBeGreaterThan(1.1);
  });

  test('has a thigh that wobbles and settles, and wobbles less when tense', async (context) => {
    const subject = await subjectOf(context);
    // Wobble is promised from medium quality up, and it is the substeps that allow it.
    const setup = { ...(await setupOf(context)), settings: tissueSettings('medium') };
    const [relaxed] = await measureWobble(setup, subject, /^biceps_femoris_long_head_r$/, 0);
    const [tense] = await measureWobble(setup, subject, /^biceps_femoris_long_head_r$/, 0.6);
    expect(relaxed.peakMm).toBeGreaterThan(1);
    expect(relaxed.settleSeconds).toBeLessThan(0.5);
    expect(tense.peakMm).toBeLessThan(relaxed.peakMm);
  });

  test('stays whole with every muscle fully active', async (context) => {
    const subject = await subjectOf(context);
    const recording = (await recordClip(subject, 'walk', () => 1)).slice(0, 30);
    const tissue = startTissue(await setupOf(context), subject.body, recording[0]);
    for (const frame of recording) play(tissue, frame);
    expect((await tissue.readShape()).offsets.every((offset) => Math.abs(offset) < 0.3)).toBe(true);
    tissue.dispose();
  });

  test('is the same on both back ends after half a second', async (context) => {
    const subject = await subjectOf(context);
    const recording = await recordScene(subject, 32 / 60);
    const ends = [];
    for (const kind of ['gpu', 'cpu']) {
      ends.push(
        (await recordSurfaces(await setupOf(context, kind), subject, recording, {})).surfaces.slice(
          -subject.body.muscles.length,
        ),
      );
    }
    expect(rmsDistanceMm(...ends)).toBeLessThan(0.5);
  });
});
