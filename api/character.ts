import { type EntityId, hasComponent } from 'bitecs';
import type { Contact } from '../components/contacts.ts';
import type { HostSkeleton } from '../engine/authoring/rig/host-skeleton.ts';
import type { JointMap } from '../engine/authoring/rig/roles.ts';
import { InputError } from '../engine/core/errors.ts';
import { POSE_STRIDE, posePoint } from '../engine/core/geometry/poses.ts';
import { SKELETON_STEPS_PER_TICK } from '../engine/core/time.ts';
import { type CharacterState, stateOf } from '../engine/simulation/assist/falls.ts';
import { setFlesh } from '../engine/simulation/flesh-sources.ts';
import { findSaturation } from '../engine/simulation/follow/saturation.ts';
import { makeAssisted, makePosed, setAssist, setHost } from '../engine/simulation/modes.ts';
import { linesOfLimb } from '../engine/simulation/skeleton/dofs.ts';
import { findBone } from '../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import { despawnCharacter } from '../engine/simulation/spawn.ts';
import { TIERS, type Tier } from '../engine/simulation/tissue/quality.ts';
import type { Tissue } from '../engine/simulation/tissue/tissue.ts';
import { attach, type World } from '../engine/simulation/world.ts';
import { checkNumber } from './arguments.ts';
import type { CharacterContext, OnProgress } from './character-context.ts';
import { type CharacterMesh, createMesh } from './character-mesh.ts';
import { MAX_STRENGTH, Muscle } from './muscle.ts';
import { namesOfLine, suggestMuscles } from './muscle-names.ts';
import type { Skin, SkinOptions } from './skin.ts';

const MAX_LOAD = 1000;
const MAX_PERIOD = 60;

type Numbers = { [index: number]: number };

/**
 * A handle on one character. Bones are given by name or by VRM humanoid role, such as `rightHand`.
 * Once it is despawned, all but `name`, `alive` and `despawn` throw.
 */
export class Character {
  readonly name: string;
  private lineMuscles: readonly Muscle[] | undefined;
  private shown: { readonly tissue: Tissue; readonly mesh: CharacterMesh } | undefined;
  private qualityRequests = 0;
  private skeletonRequests = 0;
  private assistShare = 1;
  private warnedOfSteering = false;

  /** @internal */
  constructor(
    private readonly id: EntityId,
    private context: CharacterContext | undefined,
  ) {
    this.name = this.components.Character.name[id];
  }

  get alive(): boolean {
    return this.context !== undefined;
  }

  /** Its entity in `runtime.world`. The number is given to another once this one is despawned. */
  get entity(): EntityId {
    this.living();
    return this.id;
  }

  /** Its bones and line muscles, in the T-pose. */
  get figure(): Figure {
    return this.components.Musculoskeleton.lines[this.id].figure;
  }

  /** For each of the figure's bones, a translation and a quaternion that carry it from the T-pose to where it is drawn. */
  get poses(): Float64Array {
    return this.components.Display.poses[this.id];
  }

  /** Where a bone's joint is drawn, in world space. The default is the root: the hips of a whole body. */
  jointPosition(bone?: string): [number, number, number];
  jointPosition<Out extends Numbers>(bone: string | undefined, out: Out): Out;
  jointPosition(bone?: string, out: Numbers = [0, 0, 0]): Numbers {
    const index = this.findBone(bone);
    return posePoint(this.poses, index, this.figure.bones[index].joint.centre, out);
  }

  /** How a bone is drawn turned from the T-pose, in world space, as x, y, z, w. */
  boneRotation(bone?: string): [number, number, number, number];
  boneRotation<Out extends Numbers>(bone: string | undefined, out: Out): Out;
  boneRotation(bone?: string, out: Numbers = [0, 0, 0, 1]): Numbers {
    const at = this.findBone(bone) * POSE_STRIDE + 3;
    for (let k = 0; k < 4; k++) out[k] = this.poses[at + k];
    return out;
  }

  /**
   * Shoves a bone, by default the root, at its centre of mass.
   * @param impulse Newton seconds, along the world's axes. It is spread over `seconds`.
   */
  push(impulse: ArrayLike<number>, bone?: string, seconds = 0.1): void {
    checkNumber(`${this.name}: push seconds`, seconds, 0.001, 60);
    if (impulse?.length !== 3)
      throw new InputError(
        `${this.name}: push`,
        'its impulse is not three numbers',
        'Give [x, y, z], or `vector.toArray()`.',
      );
    const force = (axis: number) => checkNumber(`${this.name}: push impulse[${axis}]`, impulse[axis]) / seconds;
    this.components.Skeleton.pushes[this.id].add(this.findBone(bone), [force(0), force(1), force(2)], seconds);
  }

  /** A stumble that it recovers from is still `upright`, and so is a posed character always. */
  get state(): CharacterState {
    return stateOf(this.living().world, this.id);
  }

  /** How it is moved now. */
  get skeleton(): 'simulated' | 'posed' | 'assisted' {
    if (this.posed) return 'posed';
    return hasComponent(this.living().world, this.id, this.components.Tracker) ? 'assisted' : 'simulated';
  }

  /**
   * Switches between posed and assisted, with no jump. The first switch to `assisted` loads the physics, and any other takes
   * effect at the call.
   */
  async setSkeleton(skeleton: 'posed' | 'assisted'): Promise<void> {
    const place = `${this.name}: setSkeleton`;
    if (skeleton !== 'posed' && skeleton !== 'assisted') {
      throw new InputError(place, `"${skeleton}" is not allowed`, 'Give posed or assisted.');
    }
    this.checkFollows(place);
    const { world, loadReflexes } = this.living();
    const request = ++this.skeletonRequests;
    if (skeleton === 'assisted' && !hasComponent(world, this.id, world.components.Reflexes)) {
      const reflexes = await loadReflexes();
      if (this.context) attach(world, this.id, world.components.Reflexes, reflexes);
    }
    if (!this.context || request !== this.skeletonRequests || skeleton === this.skeleton) return;
    if (skeleton === 'assisted') {
      makeAssisted(world, this.id, this.assistShare);
    } else {
      this.assistShare = this.assist;
      makePosed(world, this.id);
      world.components.Musculoskeleton.period[this.id] *= this.updateEvery;
    }
  }

  /**
   * From 0 to 1: the share of the cap that the assist on its root may use. It is 0 without one. A playable character has
   * one only from a fall until it is up again, and what is set here is for then.
   */
  get assist(): number {
    const { Assist } = this.components;
    return hasComponent(this.living().world, this.id, Assist) ? Assist.share[this.id] : 0;
  }

  set assist(share: number) {
    this.assistShare = checkNumber(`${this.name}: assist`, share, 0, 1);
    if (this.playable) this.components.Gait.assistShare[this.id] = share;
    if (!this.posed && !(this.playable && this.state === 'upright')) setAssist(this.living().world, this.id, share);
  }

  /** Where it touched the level or another character in the last tick. The next tick uses the same objects again. */
  get contacts(): readonly Contact[] {
    return this.components.Contacts.list[this.id];
  }

  /** Scales the muscles of a limb, from this bone's joint outwards: 0.3 for a lame leg, 0 for a dead arm, 1 to heal it. */
  setStrength(bone: string, strength: number): void {
    checkNumber(`${this.name}: setStrength`, strength, 0, MAX_STRENGTH);
    for (const line of linesOfLimb(this.figure, this.findBone(bone))) this.muscles[line].strength = strength;
  }

  /** The way that it is now headed, in radians about +Y: 0 is along +Z, and π/2 along +X. */
  get heading(): number {
    return this.components.Playback.course[this.id].heading;
  }

  /** Whether it takes `move`, as the character of the scene `play` does. */
  get playable(): boolean {
    return hasComponent(this.living().world, this.id, this.components.Gait);
  }

  /**
   * Has a playable character turn to face a way and go there, until the next call. [0, 0] stops it.
   * @param velocity Over the ground, x and z, m/s. Under 0.1 stops it. Its best is 3.2, or as little as 1.2 with a load.
   */
  move(velocity: ArrayLike<number>): void {
    const place = `${this.name}: move`;
    if (!this.playable) throw new InputError(place, 'it is not playable', 'Spawn the scene `play`, or one like it.');
    if (velocity?.length !== 2) throw new InputError(place, 'its velocity is not two numbers', 'Give [x, z], in m/s.');
    this.components.Command.velocity[this.id].set([0, 1].map((k) => checkNumber(`${place}[${k}]`, velocity[k])));
  }

  /** Turns it towards a heading by the shorter way round, at 30° a second. A playable one turns faster, while it stands. */
  steer(heading: number): void {
    this.components.Playback.course[this.id].wanted = checkNumber(`${this.name}: steer`, heading);
    if (this.living().steers || this.warnedOfSteering || heading === this.heading) return;
    this.warnedOfSteering = true;
    this.living().warn(
      `the controller of "${this.name}" was not trained to turn, and may fall. Train one with "steer": true in its scene's \`training\`.`,
    );
  }

  /** Gives a bone a weight to carry, in place of the one that it was given before. Zero takes it away. */
  carry(bone: string, kilograms: number): void {
    const loads = this.components.Skeleton.loads[this.id];
    loads[this.findBone(bone)] = checkNumber(`${this.name}: carry`, kilograms, 0, MAX_LOAD);
  }

  /** From 0 to 1: how hard its muscles pull against each other, as in fear or anger. That gives next to no torque. */
  get tension(): number {
    return this.components.Bone.tension[this.components.Character.bones[this.id][0]];
  }

  set tension(tension: number) {
    this.tense(this.figure.bones[0].name, tension);
  }

  /** Gives a limb a tension, from this bone's joint outwards. Each joint takes the greatest that it is given. */
  tense(bone: string, tension: number): void {
    const { Bone, Character } = this.components;
    Bone.tension[Character.bones[this.id][this.findBone(bone)]] = checkNumber(`${this.name}: tension`, tension, 0, 1);
  }

  /**
   * Has a posed or assisted skeleton take its pose from the host's, at every `advance`, in place of its clip's. With no argument it
   * goes back to its clip. Bring the bones' world matrices up to date before each `advance`.
   * @param map Bone names by role, for those that are not found unaided.
   */
  async follow(skeleton?: HostSkeleton, map?: JointMap): Promise<void> {
    const place = `${this.name}: follow`;
    this.checkFollows(place);
    const { readHost } = await import('../engine/authoring/rig/host-skeleton.ts');
    if (this.context)
      setHost(
        this.context.world,
        this.id,
        skeleton && {
          read: readHost(this.figure, skeleton, place, { map, onWarning: this.context.warn }),
          bones: skeleton.bones,
        },
      );
  }

  /** The joints of a posed skeleton whose muscles could not give what the last tick needed, each named by its bone. */
  get saturatedJoints(): string[] {
    const shortfalls = this.posed ? findSaturation(this.living().world, this.id) : [];
    return this.figure.bones.flatMap(({ name, role }, bone) => (shortfalls[bone] ? (role ?? name) : []));
  }

  /** One for each of the figure's lines, in its order. */
  get muscles(): readonly Muscle[] {
    const { Character, Tendon } = this.components;
    this.lineMuscles ??= Character.tendons[this.id].map((tendon) => this.createMuscle(Tendon.name[tendon], [tendon]));
    return this.lineMuscles;
  }

  /**
   * A line (`brachialis_2_r`), a whole muscle (`brachialis_r`, `biceps_brachii_r`), or one of `mesh.muscles`.
   * This searches by name, so keep the result.
   */
  muscle(name: string): Muscle {
    const { Anatomy, Character, Muscle, Tendon } = this.components;
    const all = Character.tendons[this.id];
    const volume = this.tissue && Anatomy.muscles[this.id].find((muscle) => Muscle.name[muscle] === name);
    const named = all.filter((tendon) => namesOfLine(Tendon.name[tendon]).includes(name));
    const tendons = named.length === 0 && volume !== undefined ? Muscle.tendons[volume] : named;
    if (tendons.length > 0) return this.createMuscle(name, tendons);
    const lines = this.figure.lines.map((line) => line.name);
    const near = suggestMuscles(name, lines).map((known) => `"${known}"`);
    const remedy =
      near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `\`muscles\` lists them all, such as "${lines[0]}".`;
    throw new InputError(this.name, `no line muscle goes by the name "${name}"`, remedy);
  }

  /** Whether `mesh` is kept up to date. A renderer sets this; clear it for a character that is out of sight. */
  get drawn(): boolean {
    return this.components.Display.drawn[this.id];
  }

  set drawn(drawn: boolean) {
    if (drawn === this.drawn) return;
    this.components.Display.drawn[this.id] = drawn;
    if (drawn) this.living().present();
  }

  /** Undefined without tissue. It is another object after a change of quality or of back end, so read it each frame. */
  get mesh(): CharacterMesh | undefined {
    const { tissue } = this;
    const { body, drawnPoses } = this.components.Anatomy;
    if (tissue !== this.shown?.tissue) {
      this.shown = tissue && { tissue, mesh: createMesh(body[this.id], tissue, drawnPoses[this.id]) };
    }
    return this.shown?.mesh;
  }

  /** False fades its muscles to plain skinning, and true back again. A character without tissue needs `setQuality`. */
  get tissueEnabled(): boolean {
    return this.flesh.some(({ enabled }) => enabled[this.id]);
  }

  set tissueEnabled(enabled: boolean) {
    for (const flesh of this.flesh) flesh.enabled[this.id] = enabled;
    if (enabled && !this.quality)
      throw new InputError(
        `${this.name}: tissueEnabled`,
        'it has no tissue',
        'Give it some with `await setQuality(…)`.',
      );
  }

  /** Of the tissue that runs now, if it has any. */
  get quality(): Tier | undefined {
    const { Anatomy, Learned } = this.components;
    return Learned.chosen[this.id] ? 'learned' : this.tissue && Anatomy.body[this.id].quality;
  }

  /**
   * Changes its tissue for a finer, a coarser or a learned one, or gives tissue to a character that was spawned without.
   * The character goes on meanwhile. This resolves when the body is loaded; the next ticks fade over to it.
   */
  async setQuality(quality: Tier, onProgress?: OnProgress): Promise<void> {
    if (!TIERS.includes(quality)) {
      throw new InputError(`${this.name}: setQuality`, `"${quality}" is not allowed`, `Give ${TIERS.join(', ')}.`);
    }
    const request = ++this.qualityRequests;
    const source = await this.living().loadFlesh(quality, onProgress);
    if (!source) throw new InputError(this.name, 'it has no anatomy', 'Name one in its scene.');
    const skins = this.context?.world.components.Skins.layers[this.id] ?? [];
    await Promise.all(skins.map((skin) => skin.prepare(source)));
    if (!this.context || request !== this.qualityRequests) return;
    setFlesh(this.context.world, this.id, source, 0);
    this.context.present();
  }

  /**
   * Ticks from one update of its skins' vertices to the next, and of a posed skeleton's muscles. Raise it for a character
   * that is far away: its bones still move in every frame.
   */
  get updateEvery(): number {
    return this.components.Display.period[this.id];
  }

  set updateEvery(ticks: number) {
    const { Display, Musculoskeleton } = this.components;
    Display.period[this.id] = Math.round(checkNumber(`${this.name}: updateEvery`, ticks, 1, MAX_PERIOD));
    if (this.posed) Musculoskeleton.period[this.id] = SKELETON_STEPS_PER_TICK * Display.period[this.id];
  }

  /** Covers its muscles with the built-in skin, or puts them in a model of one's own. It can wear several at once. */
  async addSkin(options: SkinOptions = {}): Promise<Skin> {
    return (await import('./load-skin.ts')).addSkin(this, this.living(), options);
  }

  /** Removes it from the world. It is safe to call twice. */
  despawn(): void {
    if (!this.context) return;
    despawnCharacter(this.context.world, this.id);
    this.context.onDespawn();
    this.context = this.shown = this.lineMuscles = undefined;
  }

  private living(): CharacterContext {
    if (this.context) return this.context;
    throw new Error(`The character "${this.name}" was despawned, or its runtime disposed of. Check \`alive\` first.`);
  }

  private get components(): World['components'] {
    return this.living().world.components;
  }

  private checkFollows(place: string): void {
    if (this.skeleton !== 'simulated' && !this.playable) return;
    const remedy = 'Spawn the scene `follow`, or one whose `skeleton` is posed or assisted.';
    throw new InputError(place, 'its skeleton is simulated', remedy);
  }

  private get posed(): boolean {
    return hasComponent(this.living().world, this.id, this.components.Following);
  }

  private get tissue(): Tissue | undefined {
    const { Anatomy } = this.components;
    return hasComponent(this.living().world, this.id, Anatomy) ? Anatomy.tissue[this.id] : undefined;
  }

  /** Those of the components for flesh that it has. */
  private get flesh(): { enabled: boolean[] }[] {
    const { Anatomy, Learned } = this.components;
    return [Anatomy, Learned].filter((component) => hasComponent(this.living().world, this.id, component));
  }

  private findBone(bone: string | undefined): number {
    return bone === undefined ? 0 : findBone(this.figure, bone, this.name);
  }

  private createMuscle(name: string, tendons: readonly EntityId[]): Muscle {
    return new Muscle(name, tendons, () => this.living().world);
  }
}
