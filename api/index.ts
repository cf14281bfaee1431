// All that `fascicle` exports, apart from `createRuntime`, which node/ and browser/ each add. docs/reference/api.md tells of it.

export type { Contact } from '../components/contacts.ts';
export type { HostSkeleton } from '../engine/authoring/rig/host-skeleton.ts';
export type { JointMap } from '../engine/authoring/rig/roles.ts';
export { InputError } from '../engine/core/errors.ts';
export { Profiler, type Timing } from '../engine/core/profiler.ts';
export type { Span } from '../engine/core/trace.ts';
export type { CharacterState } from '../engine/simulation/assist/falls.ts';
export type { Figure } from '../engine/simulation/skeleton/figure.ts';
export type { SkinModel } from '../engine/simulation/skin/model.ts';
export type { Tier as Quality } from '../engine/simulation/tissue/quality.ts';
export type { TissueSettings } from '../engine/simulation/tissue/settings.ts';
export type { Schedule, System, World } from '../engine/simulation/world.ts';
export type { Character } from './character.ts';
export type { CharacterMesh } from './character-mesh.ts';
export type { Collider, ColliderOptions } from './collider.ts';
export type { ClipBytes } from './load-motion.ts';
export type { Muscle } from './muscle.ts';
export type { Fault, RuntimeOptions, SpawnOptions, StateChange } from './options.ts';
export type { Runtime } from './runtime.ts';
export type { Skin, SkinOptions } from './skin.ts';
