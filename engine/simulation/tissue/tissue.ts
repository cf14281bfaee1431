import * as L from '../../../shaders/layout.ts';
import { POSE_STRIDE, type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { TICKS_PER_SECOND } from '../../core/time.ts';
import type { DrawnSurfaces, Solver, TissueBackend } from './backend.ts';
import { FIRST_OWN_BYTES, firstStateBytes, migrateCarried } from './first-state.ts';
import type { PackedTissue } from './packing/pack.ts';
import { FADE_TICKS } from './quality.ts';

const SETTLE_TICKS = 15;
/** An odd count of doubles, so that no state has the length of one that the first releases saved. */
const OWN_STATE_BYTES = 9 * Float64Array.BYTES_PER_ELEMENT;
/** A float32 counts exactly to here. */
const MAX_AGE = 2 ** 24;
/** Metres and radians in one tick, far beyond any athlete. A pose that changes more has jumped rather than moved. */
const JUMP_DISTANCE = 0.5;
const JUMP_ANGLE = 1.2;

/** The lattice vertices at one moment, in metres, vertexCount × 3. */
export interface TissueShape {
  /** In world space. */
  readonly positions: Float32Array;
  /** From the place that skinning alone would give. */
  readonly offsets: Float32Array;
}

/** One character's volumetric muscles. A tick is `pose`, `findContacts` and `solve`, in that order. */
export class Tissue {
  readonly solver: Solver;
  /** Each muscle's activation, 0 to 1, which `solve` sends on. */
  readonly activations: Float32Array;
  /** Switched off, the surfaces fade to plain skinning, and then the solver rests. */
  enabled = true;
  /** How much of the simulation the surfaces show, 0 to 1. */
  presence = 1;
  /** The world-space point that the positions in `surfaces` are relative to. */
  readonly surfaceOrigin = new Float64Array(3);
  private readonly inputs: Float32Array;
  /** The part of `inputs` that a tick reads, and the part that only drawing does. */
  private readonly tickInputs: Float32Array;
  private readonly drawInputs: Float32Array;
  private readonly restCentre = new Float32Array(3);
  /** The point that the solver's positions are relative to, which bone 0 carries; then its last move. */
  private readonly motion = new Float64Array(6);
  private readonly nextCentre = new Float64Array(3);
  private mustJump = true;

  constructor(
    backend: TissueBackend,
    readonly packed: PackedTissue,
  ) {
    const { muscles, fields } = packed.source;
    this.solver = backend.createSolver(packed);
    this.inputs = new Float32Array(4 * packed.inputQuads);
    this.tickInputs = this.inputs.subarray(L.INPUT_AGE);
    this.drawInputs = this.inputs.subarray(L.INPUT_BLEND, L.INPUT_AGE);
    this.activations = this.inputs.subarray(4 * L.INPUT_ACTIVATIONS, 4 * L.INPUT_ACTIVATIONS + muscles.length);
    for (const { lattice } of muscles) {
      for (let i = 0; i < lattice.positions.length; i++)
        this.restCentre[i % 3] += lattice.positions[i] / packed.vertexCount;
    }
    this.writePoses(restPoses(fields.length));
  }

  /** Moves the bones to where they are at the end of this tick. */
  pose(poses: Poses): void {
    const { inputs, motion, nextCentre: next } = this;
    posePoint(poses, 0, this.restCentre, next);
    // A solver that has rested has no contacts or velocities worth keeping, so waking is a jump too.
    const wakes = this.enabled && this.presence === 0;
    const leap = (next[0] - motion[0]) ** 2 + (next[1] - motion[1]) ** 2 + (next[2] - motion[2]) ** 2;
    const jumped = this.mustJump || wakes || leap > JUMP_DISTANCE ** 2 || this.largestTurn(poses) > JUMP_ANGLE;
    const age = jumped ? 0 : inputs[L.INPUT_AGE] + 1;
    for (let axis = 0; axis < 3; axis++) {
      const step = jumped ? 0 : next[axis] - motion[axis];
      // It takes three poses to know an acceleration.
      const acceleration = age < 2 ? 0 : (step - motion[3 + axis]) * TICKS_PER_SECOND ** 2;
      inputs[4 * L.INPUT_LOAD + axis] = (axis === 1 ? -this.packed.settings.gravity : 0) - acceleration;
      motion[axis] = next[axis];
      motion[3 + axis] = step;
    }
    inputs[L.INPUT_AGE] = age < MAX_AGE ? age : MAX_AGE / 2;
    this.mustJump = false;
    this.presence = clamp(this.presence + (this.enabled ? 1 : -1) / FADE_TICKS, 0, 1);
    this.writePoses(poses);
    this.solver.setInputs('skinTargets', L.INPUT_AGE, this.tickInputs);
    this.solver.run('skinTargets');
  }

  findContacts(): void {
    if (this.presence > 0) this.solver.run('findContacts');
  }

  solve(): void {
    this.solver.setInputs('prepareCycle', 4 * L.INPUT_ACTIVATIONS, this.activations);
    if (this.presence === 0) return;
    this.solver.run('prepareCycle');
    this.solver.run('cycle');
  }

  step(poses: Poses): void {
    this.pose(poses);
    this.findContacts();
    this.solve();
  }

  /** Puts the tissue in a pose and holds it there, so that it starts from balance rather than from plain skinning. */
  settle(poses: Poses): void {
    this.mustJump = true;
    for (let tick = 0; tick < SETTLE_TICKS; tick++) this.step(poses);
    // What moves next was moving already, so its first step is no acceleration.
    this.inputs[L.INPUT_AGE] = 0;
  }

  /** Forgets everything, NaN included, and settles afresh. */
  reset(poses: Poses): void {
    this.solver.write(0, new Float32Array(4 * this.packed.carried.count));
    this.writePoses(restPoses(this.packed.source.fields.length));
    this.activations.fill(0);
    this.settle(poses);
  }

  /** Fills `surfaces` for a moment between the last two ticks: `blend` is from 0 to 1. */
  deformSurfaces(blend: number): void {
    const { inputs } = this;
    this.centreAt(blend, this.surfaceOrigin);
    inputs[L.INPUT_BLEND] = blend;
    inputs[L.INPUT_PRESENCE] = this.presence;
    this.solver.setInputs('deformSurfaces', L.INPUT_BLEND, this.drawInputs);
    this.solver.run('deformSurfaces');
  }

  /** The world-space point that the solver's positions are relative to. */
  get centre(): Float64Array {
    return this.motion.slice(0, 3);
  }

  /** The same, between the last two ticks. */
  centreAt(blend: number, out: Float64Array): Float64Array {
    for (let axis = 0; axis < 3; axis++) out[axis] = this.motion[axis] - (1 - blend) * this.motion[3 + axis];
    return out;
  }

  /** Eight floats a point: position and fibre strain, then normal and activation. */
  get surfaces(): DrawnSurfaces {
    return this.solver.drawn();
  }

  /** All that the next tick depends on. Only a tissue of the same model and settings can load it. */
  async saveState(): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(this.stateBytes);
    const { own, inputs, carried } = this.partsOf(bytes, OWN_STATE_BYTES);
    own.set([...this.motion, this.presence, Number(this.enabled), Number(this.mustJump)]);
    inputs.set(this.inputs);
    carried.set(await this.solver.read(this.packed.carried));
    return bytes;
  }

  /** A state that the first releases saved keeps its shape, and starts from standstill. */
  loadState(bytes: Uint8Array): void {
    const isFirst = bytes.length === this.firstStateBytes;
    if (!isFirst && bytes.length !== this.stateBytes)
      throw new RangeError(`The tissue's state is ${this.stateBytes} bytes, not ${bytes.length}.`);
    const { own, inputs, carried } = this.partsOf(new Uint8Array(bytes), isFirst ? FIRST_OWN_BYTES : OWN_STATE_BYTES);
    this.motion.set(own.subarray(0, 6));
    this.presence = own[6];
    this.enabled = own[7] === 1;
    this.mustJump = isFirst || own[8] === 1;
    this.inputs.set(inputs);
    this.solver.setInputs('skinTargets', L.INPUT_AGE, this.tickInputs);
    this.solver.write(0, isFirst ? migrateCarried(this.packed, carried) : carried);
  }

  get stateBytes(): number {
    return OWN_STATE_BYTES + this.inputs.byteLength + 16 * this.packed.carried.count;
  }

  get firstStateBytes(): number {
    return firstStateBytes(this.packed);
  }

  async readShape(): Promise<TissueShape> {
    const { vertexCount } = this.packed;
    const { centre, presence } = this;
    const quads = await this.solver.read({ first: this.packed.header(L.TARGETS), count: 2 * vertexCount });
    const positions = new Float32Array(3 * vertexCount);
    const offsets = new Float32Array(3 * vertexCount);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        const offset = presence * quads[4 * (vertexCount + vertex) + axis];
        offsets[3 * vertex + axis] = offset;
        positions[3 * vertex + axis] = centre[axis] + quads[4 * vertex + axis] + offset;
      }
    }
    return { positions, offsets };
  }

  /** Moves every vertex to the given offset from its skinned place; vertexCount × 3. */
  writeOffsets(offsets: Float32Array): void {
    const quads = new Float32Array(4 * this.packed.vertexCount);
    for (const [i, value] of offsets.entries()) quads[i + Math.floor(i / 3)] = value;
    this.solver.write(this.packed.header(L.OFFSETS), quads);
  }

  dispose(): void {
    this.solver.dispose();
  }

  private partsOf({ buffer }: Uint8Array<ArrayBuffer>, ownBytes: number) {
    return {
      own: new Float64Array(buffer, 0, ownBytes / 8),
      inputs: new Float32Array(buffer, ownBytes, this.inputs.length),
      carried: new Float32Array(buffer, ownBytes + this.inputs.byteLength),
    };
  }

  private writePoses(poses: Poses): void {
    const { inputs } = this;
    for (let bone = 0; bone < poses.length / POSE_STRIDE; bone++) {
      const at = 4 * (this.packed.header(L.INPUT_POSES) + bone * L.POSE_QUADS);
      inputs.copyWithin(at + 4 * L.POSE_LAST, at, at + 4 * L.POSE_LAST);
      for (let i = 0; i < 3; i++)
        inputs[at + 4 * L.POSE_TRANSLATION + i] = poses[bone * POSE_STRIDE + i] - this.motion[i];
      for (let i = 0; i < 4; i++) inputs[at + 4 * L.POSE_ROTATION + i] = poses[bone * POSE_STRIDE + 3 + i];
    }
  }

  /** Radians, since the last pose. */
  private largestTurn(poses: Poses): number {
    let leastCosine = 1;
    for (let bone = 0; bone < poses.length / POSE_STRIDE; bone++) {
      const at = 4 * (this.packed.header(L.INPUT_POSES) + bone * L.POSE_QUADS + L.POSE_ROTATION);
      let cosine = 0;
      for (let i = 0; i < 4; i++) cosine += this.inputs[at + i] * poses[bone * POSE_STRIDE + 3 + i];
      leastCosine = Math.min(leastCosine, Math.abs(cosine));
    }
    return 2 * Math.acos(leastCosine);
  }
}
