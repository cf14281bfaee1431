import { describe, expect, test } from 'vitest';
import { armLine, box, spindle, toyArm } from '../../../tools/testing/toy-arm.ts';
import { InputError } from '../../core/errors.ts';
import type { EmbeddedPoints } from '../../core/geometry/lattice.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { placePoints, tetVolume } from '../../core/geometry/tets.ts';
import { sum } from '../../core/math.ts';
import { findFault } from '../../formats/body-check.ts';
import type { BodyMuscle } from '../../simulation/anatomy/body.ts';
import { type BodySource, type BuildOptions, buildBody } from './build.ts';
import type { AnatomyDescription } from './description.ts';
import { tetCentres } from './fibres.ts';
import { groupBy } from './point-set.ts';

const [HUMERUS, ULNA] = [1, 2];
const [humerus, ulna, flexorSurface] = toyArm.surfaces;

const build = (keys: Partial<AnatomyDescription>, rest: Partial<BodySource & BuildOptions> = {}) =>
  buildBody({ ...toyArm, quality: 'low', description: { ...toyArm.description, ...keys }, ...rest });

const triples = (values: Float32Array) =>
  Array.from({ length: values.length / 3 }, (_, i) => [...values.subarray(3 * i, 3 * i + 3)]);
const pointsOf = ({ lattice }: BodyMuscle, points: EmbeddedPoints) =>
  triples(placePoints(points, lattice.tets, lattice.positions));
const pinHeights = (muscle: BodyMuscle, bone: number) =>
  pointsOf(muscle, muscle.pins).flatMap(([, y], pin) => (muscle.pins.bones[pin] === bone ? [y] : []));
/** The values of the tets whose centres lie between two heights. */
const between = <Value>({ lattice }: BodyMuscle, values: ArrayLike<Value>, low: number, high: number) =>
  triples(tetCentres(lattice)).flatMap(([, y], tet) => (y > low && y < high ? [values[tet]] : []));

const warnings: string[] = [];
const body = await build({}, { onWarning: (message) => warnings.push(message) });
const [flexor, brace] = body.muscles;

describe('a spindle over an elbow', () => {
  test('builds whole, without warnings, and the same each time', async () => {
    expect(findFault(body)).toBeUndefined();
    expect(warnings).toEqual([]);
    expect(await build({})).toEqual(body);
  });

  test('gets its share of the tets, which hold its volume', () => {
    const { positions, tets, fill } = flexor.lattice;
    expect(Math.abs(fill.length / 750 - 1)).toBeLessThan(0.1);
    // The mean of (a + b sin²)² is a² + ab + 3b²/8.
    const volume = Math.PI * 0.33 * (0.004 ** 2 + 0.004 * 0.014 + (3 * 0.014 ** 2) / 8);
    const filled = sum(fill.map((share, tet) => share * tetVolume(positions, tets, tet)));
    expect(Math.abs(filled / volume - 1)).toBeLessThan(0.05);
  });

  test('is pinned at its ends, once for each tet and bone', () => {
    expect(Math.min(...pinHeights(flexor, HUMERUS))).toBeGreaterThan(0.85);
    expect(Math.max(...pinHeights(flexor, ULNA))).toBeLessThan(0.7);
    expect(new Set(flexor.pins.bones)).toEqual(new Set([HUMERUS, ULNA]));
    expect(groupBy(flexor.pins.tets.keys(), (pin) => `${flexor.pins.tets[pin]} ${flexor.pins.bones[pin]}`).size).toBe(
      flexor.pins.tets.length,
    );
  });

  test('has fibres from origin to insertion, and tendon at the thin ends only', () => {
    for (const [, y] of between(flexor, triples(flexor.fibres), 0.72, 0.84)) expect(y).toBeLessThan(-0.9);
    expect(Math.max(...between(flexor, flexor.tendon, 0.75, 0.82))).toBe(0);
    expect(
      Math.min(...between(flexor, flexor.tendon, 0, 0.645), ...between(flexor, flexor.tendon, 0.925, 1)),
    ).toBeGreaterThan(0.95);
  });

  test('follows the humerus above the elbow and the ulna below it', () => {
    triples(flexor.lattice.positions).forEach(([, y], vertex) => {
      expect(sum(flexor.skin.weights.subarray(4 * vertex, 4 * vertex + 4))).toBeCloseTo(1, 5);
      if (Math.abs(y - 0.7) > 0.04) expect(flexor.skin.bones[4 * vertex]).toBe(y > 0.7 ? HUMERUS : ULNA);
    });
  });

  test('is held about as hard in all whatever the resolution', async () => {
    const [fine] = (await build({}, { quality: 'medium' })).muscles;
    expect(fine.lattice.fill.length).toBeGreaterThan(4 * flexor.lattice.fill.length);
    expect(Math.abs(sum(fine.belly.across) / sum(flexor.belly.across) - 1)).toBeLessThan(0.15);
  });

  test('has probes on its belly but none under its origin', () => {
    const underside = pointsOf(flexor, flexor.probes).filter(([, , z]) => z < 0.013);
    expect(underside.filter(([, y]) => y > 0.92)).toEqual([]);
    const onBelly = pointsOf(flexor, flexor.probes).flatMap(([, y], i) => (Math.abs(y - 0.785) < 0.02 ? [i] : []));
    expect(sum(onBelly.map((i) => flexor.probes.areas[i]))).toBeGreaterThan(25e-4);
    expect(flexor.obstacles.toSorted()).toEqual([HUMERUS, ULNA]);
  });

  test('is linked to its neighbour where their bellies meet', () => {
    const [link] = body.links;
    const [from, to] = [pointsOf(flexor, link.points[0]), pointsOf(brace, link.points[1])];
    expect(link.muscles).toEqual([0, 1]);
    triples(link.normals).forEach(([x], spring) => {
      expect(x).toBeGreaterThan(0.8);
      expect(Math.hypot(...from[spring].map((value, axis) => value - to[spring][axis]))).toBeLessThan(0.008);
    });
  });
});

describe('lines', () => {
  const linesOf = async (names: string[], lines: ReturnType<typeof armLine>[], keys = {}) => {
    const surfaces = [humerus, ulna, ...names.map((name, i) => spindle(name, 0.038 * i))];
    return (await build(keys, { surfaces, figure: { ...toyArm.figure, lines } })).muscles.map((muscle) => muscle.lines);
  };

  test('give the rest fibre length, and the nearest drives a muscle with no namesake', () => {
    expect([flexor.lines, brace.lines]).toEqual([['L_Flexor1'], ['L_Flexor1']]);
    expect(flexor.restFibreLength).toBeCloseTo(0.9, 6);
  });

  test('are matched by name before nearness, on the same side, through aliases', async () => {
    const lines = [armLine('L_Other', 0.03), armLine('R_Peroneus', 0.03), armLine('leftPeroneus2', -0.03)];
    expect(await linesOf(['fibularis_l'], lines, { aliases: { peroneus: 'fibularis' } })).toEqual([['leftPeroneus2']]);
  });

  test('go by their longest name, unless they lie in another limb', async () => {
    const lines = [
      armLine('Extensor', 0.03),
      armLine('Extensor_Longus', 0),
      armLine('Flexor', 0.5),
      armLine('Near', 0.035),
    ];
    expect(await linesOf(['extensor_longus'], lines)).toEqual([['Extensor_Longus']]);
    expect(await linesOf(['flexor'], lines.slice(2))).toEqual([['Near']]);
  });

  test('are shared out between the parts of one muscle', async () => {
    // The anatomy's +X is the figure's +Y.
    const raised = (name: string, y: number) => {
      const line = armLine(name, 0.03);
      return { ...line, path: line.path.map(({ bone, point: [x, , z] }) => ({ bone, point: [x, y, z] as const })) };
    };
    const lines = [raised('Deltoid1', 1.04), raised('Deltoid2', 1)];
    expect(await linesOf(['deltoid_inner', 'deltoid_outer'], lines)).toEqual([['Deltoid2'], ['Deltoid1']]);
  });
});

describe('rules and paint', () => {
  test('painted pins, fibres and tendon replace the automatic ones', async () => {
    const vertices = triples(flexorSurface.positions);
    const painted: Surface = {
      ...flexorSurface,
      pinMask: Float32Array.from(vertices, ([, y]) => Number(Math.abs(y - 0.8) < 0.01 || y < 0.63)),
      fibres: Float32Array.from(vertices.flatMap(() => [3, 0, 4])),
      tendon: Float32Array.from(vertices, ([, y]) => Number(y > 0.8)),
    };
    const [muscle] = (await build({}, { surfaces: [humerus, ulna, painted] })).muscles;
    for (const y of pinHeights(muscle, HUMERUS)) expect(Math.abs(y - 0.8)).toBeLessThan(0.011);
    expect(new Set(muscle.pins.bones)).toEqual(new Set([HUMERUS, ULNA]));
    expect(triples(muscle.fibres)[0]).toEqual([expect.closeTo(0.6), 0, expect.closeTo(0.8)]);
    expect(Math.max(...between(muscle, muscle.tendon, 0, 0.77))).toBe(0);
    expect(Math.min(...between(muscle, muscle.tendon, 0.83, 1))).toBe(1);
  });

  test('a muscle welded to a tendon pulls on the bone beyond it', async () => {
    const surfaces = [humerus, ulna, spindle('flexor_l', 0, 0.74), box('cord', [0, 0.68, 0.014], [0.008, 0.14, 0.006])];
    const rules = [
      { muscles: ['flexor_*'], welds: [{ to: ['cord'], at: 'insertion' as const }] },
      { muscles: ['cord'], origin: [], insertion: ['ulna'] },
    ];
    const {
      muscles: [belly, cord],
      links,
    } = await build({ tendons: ['cord'], rules }, { surfaces });
    expect([new Set(belly.pins.bones), new Set(cord.pins.bones)]).toEqual([new Set([HUMERUS]), new Set([ULNA])]);
    expect(new Set(cord.skin.bones)).toEqual(new Set([HUMERUS, ULNA]));
    expect([cord.lines, Math.min(...cord.tendon)]).toEqual([[], 1]);
    const [pressed, pulled, sliding] = links[0].stiffness;
    expect([pulled, sliding]).toEqual([pressed, pressed]);
  });

  test('a rule chooses the ends that are tendon, the bones that carry the belly, and how hard', async () => {
    const rules = [
      { muscles: ['flexor_l'], tendonAt: ['insertion' as const], rides: ['ulna'] },
      { muscles: ['brace_l'], hold: 3 },
    ];
    const [ridden, held] = (await build({ rules })).muscles;
    expect(Math.max(...between(ridden, ridden.tendon, 0.8, 1))).toBe(0);
    expect(Math.min(...between(ridden, ridden.tendon, 0, 0.645))).toBeGreaterThan(0.95);
    const middle = triples(ridden.lattice.positions).findIndex(([, y]) => Math.abs(y - 0.76) < 0.015);
    expect(ridden.skin.bones[4 * middle]).toBe(ULNA);
    expect(sum(held.belly.across) / sum(brace.belly.across)).toBeCloseTo(3, 4);
  });

  test('small muscles are left out', async () => {
    const surfaces = [...toyArm.surfaces, box('speck', [0, 0.9, -0.02], [0.02, 0.02, 0.02])];
    expect((await build({ minVolumeCm3: 10 }, { surfaces })).muscles.map(({ name }) => name)).toEqual([
      'flexor_l',
      'brace_l',
    ]);
  });

  test('an attachment far from its bone is warned of', async () => {
    const messages: string[] = [];
    const surfaces = [humerus, ulna, spindle('flexor_l', 0, 0.75)];
    await build({}, { surfaces, onWarning: (message) => messages.push(message) });
    expect(messages).toEqual([expect.stringMatching(/flexor_l: attached to ulna, which is 5\d mm away/)]);
  });
});

const withBone = (index: number, keys: object) => ({
  bones: toyArm.description.bones.map((bone, i) => (i === index ? { ...bone, ...keys } : bone)),
});

test.each<[Partial<AnatomyDescription>, RegExp]>([
  [{ muscles: ['flexr*'] }, /muscles: no surface .* "flexr\*"\. The closest are flexor_l/],
  [{ rules: [{ muscles: ['soleus'] }] }, /rules: no muscle matches "soleus"/],
  [{ rules: [{ muscles: ['*'], origin: ['femur'] }] }, /flexor_l origin: no bone matches "femur"/],
  [{ rules: [{ muscles: ['*'], origin: ['thorax'] }] }, /thorax has no surface/],
  [{ rules: [{ muscles: ['*'], origin: [], insertion: [] }] }, /flexor_l: it is attached to nothing/],
  [{ rules: [{ muscles: ['*'], lines: ['Soleus'] }] }, /no line muscle matches "Soleus"/],
  [{ rules: [{ muscles: ['*'], welds: [{ to: ['cord'] }] }] }, /weld: no muscle or tendon matches "cord"/],
  [{ minVolumeCm3: 1e4 }, /none reaches 10000 cm³/],
  [{ feet: ['foot'] }, /feet: no bone .* "foot"/],
  [withBone(2, { parent: 'radius' }), /bone ulna: no earlier bone matches "radius"/],
  [withBone(1, { name: 'thorax' }), /bone thorax: the name is taken/],
  [withBone(2, { centre: [0, 70, 0] }), /bone ulna: its centre is 69 m from the meshes/],
  [withBone(2, { follows: 'tail' }), /the figure has no bone "tail"/],
  [withBone(2, { surfaces: ['*'] }), /humerus already belongs to humerus/],
  [withBone(0, { follows: undefined }), /thorax: a root or a hinge needs "follows"/],
])('refuses bad description %#', async (keys, message) => {
  const error = await build(keys).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
