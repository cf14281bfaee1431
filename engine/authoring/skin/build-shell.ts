import * as L from '../../../shaders/skin-layout.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { unposePoint } from '../../core/geometry/poses.ts';
import { smoothstep, sum } from '../../core/math.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Adjacency, blurred, neighboursOf } from '../../simulation/skin/neighbours.ts';
import type { Envelope, FatPad, Shell } from '../../simulation/skin/shell.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';
import { boneMeanOf, type Flesh, thinOut } from './flesh.ts';
import { fatShareOf, isLimb, PARTS, partOf } from './physique.ts';
import { findRelief } from './relief.ts';

/** Metres from the skin to bone, over which flesh goes from firm to free to sway. */
const SOFT = [0.01, 0.05] as const;
/** The share of the flesh's height that is left out where a limb meets the trunk, and the passes that spread that. */
const [SOCKET_DOUBT, SOCKET_BLUR] = [0.75, 12];
/** The share that the fascia lata holds in. The solver has none, and a slack rectus femoris stands up as a ridge in a squat. */
const THIGH_HOLD = 0.5;
/** Metres between fat pads. */
const PAD_SPACING = 0.14;

/** The envelope with those of its vertices first that muscles can move, and their number. */
export function movingFirst(envelope: Envelope): { envelope: Envelope; count: number } {
  const { positions, triangles, joints, weights, rig } = envelope;
  const moves = new Uint8Array(positions.length / 3);
  for (const [slot, weight] of weights.entries()) {
    if (weight > 0.1 && PARTS[partOf(rig.bones[joints[slot]].name)].isMuscled) moves[Math.floor(slot / INFLUENCES)] = 1;
  }
  const order = [...moves.keys()].sort((a, b) => moves[b] - moves[a]);
  const places = new Uint32Array(order.length);
  for (const [place, vertex] of order.entries()) places[vertex] = place;
  const from = (i: number, width: number) => width * order[Math.floor(i / width)] + (i % width);
  return {
    envelope: {
      ...envelope,
      positions: positions.map((_, i) => positions[from(i, 3)]),
      triangles: triangles.map((vertex) => places[vertex]),
      joints: joints.map((_, i) => joints[from(i, INFLUENCES)]),
      weights: weights.map((_, i) => weights[from(i, INFLUENCES)]),
    },
    count: sum(moves),
  };
}

/**
 * Notes what lies under each vertex of an envelope.
 * @param swell For each vertex that can move, the metres by which the solver raises it at full effort.
 */
export function buildShell(envelope: Envelope, body: Body, flesh: Flesh, figure: Figure, swell: Float32Array): Shell {
  const { positions, triangles } = envelope;
  const count = positions.length / 3;
  const neighbours = neighboursOf(triangles, count);
  const { covers, heights, furrows, bellies } = findRelief(envelope, neighbours, body, flesh, swell);
  const steadiness = steadinessOf(envelope, neighbours);
  const bones = new PointTree(
    flesh.positions.subarray(3 * sum(body.muscles.map(({ surface }) => surface.tets.length))),
  );
  const free = new Float32Array(count).map((_, vertex) =>
    smoothstep(SOFT[0], SOFT[1], bones.distance(positions, vertex, SOFT[1])),
  );
  const fat = boneMeanOf(envelope, fatShareOf);
  const softness = blurred(
    neighbours,
    free.map((share, vertex) => share * fat[vertex]),
    6,
  );
  const pads = thinOut(
    positions,
    [...swell.keys()].filter((vertex) => softness[vertex] > 0.05).sort((a, b) => softness[b] - softness[a]),
    PAD_SPACING,
  );

  const records = new Uint32Array(4 * L.SHELL_STRIDE * swell.length);
  const [floats, bytes] = [new Float32Array(records.buffer), new Uint8Array(records.buffer)];
  for (let vertex = 0; vertex < swell.length; vertex++) {
    const at = 4 * L.SHELL_STRIDE * vertex;
    floats.set(
      [heights[vertex], steadiness[vertex] * swell[vertex], furrows[vertex], bellies[vertex]],
      at + 4 * L.SHELL_SHAPE,
    );
    floats[at + 4 * L.SHELL_TAPS + 3] = steadiness[vertex];
    floats[at + 4 * L.SHELL_TAPS + 2] = fat[vertex];
    const covered = sum([...covers[vertex].values()]);
    const taps = 4 * (at + 4 * L.SHELL_TAPS);
    for (const [i, [muscle, share]] of fourGreatest([...covers[vertex]], smoothstep(0, 0.3, covered)).entries()) {
      bytes[taps + i] = muscle;
      floats[at + 4 * L.SHELL_MUSCLE_SHARES + i] = share;
    }
    const nearness = pads.map((pad, index): [number, number] => [index, affinity(envelope, vertex, pad)]);
    for (const [i, [pad, share]] of fourGreatest(nearness, softness[vertex]).entries()) {
      bytes[taps + 4 + i] = pad;
      floats[at + 4 * L.SHELL_PAD_SHARES + i] = share;
    }
  }
  const muscles = body.muscles.map(({ name, lines }) => ({ name, lines }));
  return { ...envelope, records, muscles, pads: pads.map((vertex) => padAt(envelope, figure, vertex)) };
}

/** How far the flesh's heights carry over to another mesh: less across a hip or a shoulder, which each rig skins its own way. */
function steadinessOf(envelope: Envelope, neighbours: Adjacency): Float32Array {
  const onLimb = boneMeanOf(envelope, (bone) => Number(isLimb(bone)));
  const onThigh = blurred(
    neighbours,
    boneMeanOf(envelope, (bone) => Number(/UpperLeg/.test(bone))),
    SOCKET_BLUR,
  );
  return blurred(neighbours, onLimb, SOCKET_BLUR).map(
    (share, vertex) =>
      (1 - SOCKET_DOUBT * Math.sqrt(Math.max(0, 4 * share * (1 - share)))) * (1 - THIGH_HOLD * onThigh[vertex]),
  );
}

/** Counted from the greatest that is left out, a share is 0 where it drops out, and leaves no step. */
function fourGreatest(shares: [number, number][], whole: number): [number, number][] {
  shares.sort((a, b) => b[1] - a[1]);
  const kept = shares.slice(0, 4).map(([index, share]): [number, number] => [index, share - (shares[4]?.[1] ?? 0)]);
  const total = sum(kept.map(([, share]) => share));
  return total > 0 ? kept.map(([index, share]) => [index, (whole * share) / total]) : [];
}

/** Falls with distance, and is nothing between vertices that share no bone, such as an arm's and the flank's beside it. */
function affinity({ positions, joints, weights }: Envelope, a: number, b: number): number {
  let [squared, shared] = [0, 0];
  for (let k = 0; k < 3; k++) squared += (positions[3 * a + k] - positions[3 * b + k]) ** 2;
  for (let i = INFLUENCES * a; i < INFLUENCES * (a + 1); i++) {
    for (let j = INFLUENCES * b; j < INFLUENCES * (b + 1); j++)
      if (joints[i] === joints[j]) shared += weights[i] * weights[j];
  }
  return (shared + 0.05) * Math.exp(-squared / (0.6 * PAD_SPACING) ** 2);
}

function padAt({ positions, joints, rig, figurePoses }: Envelope, figure: Figure, vertex: number): FatPad {
  let carrier = rig.bones[joints[INFLUENCES * vertex]];
  while (!figure.bones.some(({ role }) => role === carrier.name) && carrier.parent >= 0)
    carrier = rig.bones[carrier.parent];
  const bone = Math.max(
    0,
    figure.bones.findIndex(({ role }) => role === carrier.name),
  );
  const { role = '', joint } = figure.bones[bone];
  const place = unposePoint(figurePoses, bone, positions.subarray(3 * vertex, 3 * vertex + 3), [0, 0, 0]);
  return { vertex, bone: role, offset: place.map((x, axis) => x - joint.centre[axis]) };
}
