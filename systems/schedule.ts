import { SKELETON_STEPS_PER_TICK } from '../engine/core/time.ts';
import type { Kernel } from '../engine/simulation/tissue/backend.ts';
import type { Schedule, System } from '../engine/simulation/world.ts';
import { activateMuscles } from './activate-muscles.ts';
import { aimTrackers } from './aim-trackers.ts';
import { blendPoses } from './blend-poses.ts';
import { collideCharacters } from './collide-characters.ts';
import { deformSkins } from './deform-skins.ts';
import { deformSurfaces } from './deform-surfaces.ts';
import { desireTorques } from './desire-torques.ts';
import { fadeTissue } from './fade-tissue.ts';
import { findContacts } from './find-contacts.ts';
import { followPoses } from './follow-poses.ts';
import { inferPolicy } from './infer-policy.ts';
import { judgeBalance } from './judge-balance.ts';
import { measureTendons } from './measure-tendons.ts';
import { moveColliders } from './move-colliders.ts';
import { planSteps } from './plan-steps.ts';
import { planTorques } from './plan-torques.ts';
import { poseAnatomy } from './pose-anatomy.ts';
import { recruitMuscles } from './recruit-muscles.ts';
import { sampleClips } from './sample-clips.ts';
import { shakeFlesh } from './shake-flesh.ts';
import { solveTissue } from './solve-tissue.ts';
import { stepSkeletons } from './step-skeletons.ts';
import { syncPhysics } from './sync-physics.ts';
import { tenseJoints } from './tense-joints.ts';

/** From clips to bones. The trainer steps these too. */
export const CONTROL_SCHEDULE: Schedule = [
  moveColliders,
  sampleClips,
  planSteps,
  aimTrackers,
  inferPolicy,
  tenseJoints,
  followPoses,
  syncPhysics,
  planTorques,
  {
    count: SKELETON_STEPS_PER_TICK,
    systems: [measureTendons, desireTorques, recruitMuscles, activateMuscles, collideCharacters, stepSkeletons],
  },
  judgeBalance,
];

/** One tick, in order. It drives both stepping and profiling. */
export const SCHEDULE: Schedule = [...CONTROL_SCHEDULE, fadeTissue, poseAnatomy, findContacts, solveTissue, shakeFlesh];

/** What makes a frame ready to draw, after however many ticks it took. */
export const FRAME_SCHEDULE: Schedule = [blendPoses, deformSurfaces, deformSkins];

/** The system that launches each tissue kernel, and so is charged with its time on a GPU. */
export const KERNEL_SYSTEMS: Record<Kernel, System> = {
  skinTargets: poseAnatomy,
  findContacts,
  prepareCycle: solveTissue,
  cycle: solveTissue,
  deformSurfaces,
};
