import { quatd, vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import type { Quat, Vec3 } from '../../core/geometry/vectors.ts';
import type { Rhythm, Rig, RigBone } from '../../simulation/anatomy/body.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { Anatomy, BoneEntry } from './description.ts';
import { indexByName } from './names.ts';

const RADIANS = Math.PI / 180;

export function buildRig({ bones: entries, feet }: Anatomy, figure: Figure, file: string): Rig {
  const bones: RigBone[] = [];
  // All of these first, since a bone may aim at a later one.
  for (const { name, follows } of entries) if (follows) findBone(figure, follows, `${file} bone ${name}`);
  for (const entry of entries) {
    const place = `${file} bone ${entry.name}`;
    checkEntry(entry, bones, place);
    const { name, centre, follows, hinge } = entry;
    const parent = entry.parent ? indexByName(bones, entry.parent, place, 'earlier bone') : -1;
    bones.push({
      name,
      parent,
      centre,
      follows,
      tPose: tPoseRotation(entry, bones[parent]?.tPose ?? [0, 0, 0, 1], entries, figure, place),
      hinge: hinge && { axis: unit(hinge.axis), share: hinge.share },
      rhythm: entry.rhythm && buildRhythm(entry.rhythm, entries, place),
    });
  }
  const following = bones.map(({ name, follows }) => ({ name: follows ? name : '' }));
  return { bones, feet: feet.map((name) => indexByName(following, name, `${file} feet`, 'bone with "follows"')) };
}

function checkEntry({ name, parent, follows, hinge }: BoneEntry, earlier: readonly RigBone[], place: string): void {
  if (earlier.some((bone) => bone.name === name)) throw new InputError(place, 'the name is taken', 'Rename one.');
  if (earlier.length > 255) throw new InputError(place, 'a rig holds at most 256 bones', 'Merge some.');
  if (earlier.length > 0 && !parent) throw new InputError(place, 'it has no parent', 'Name an earlier bone.');
  if (!follows && (hinge || !parent)) {
    throw new InputError(place, 'a root or a hinge needs "follows"', 'Name a bone of the figure.');
  }
}

function tPoseRotation(
  { tPose, centre, follows }: BoneEntry,
  inherited: Quat,
  entries: readonly BoneEntry[],
  figure: Figure,
  place: string,
): Quat {
  if (!tPose) return inherited;
  if ('rotation' in tPose) return toQuat([...tPose.rotation]);
  if ('axis' in tPose) {
    return toQuat(quatd.mul([...inherited], quatd.fromAxisAngle([...unit(tPose.axis)], tPose.degrees * RADIANS)));
  }
  const child = entries[indexByName(entries, tPose.aim, place, 'bone')];
  if (!follows || !child.follows) {
    throw new InputError(place, `to aim at ${child.name}, both need "follows"`, 'Name their bones in the figure.');
  }
  const [from, to] = [follows, child.follows].map((name) => figure.bones[findBone(figure, name, place)].joint);
  return toQuat(quatd.rotationTo([...direction(centre, child.centre)], [...direction(from.centre, to.centre)]));
}

function buildRhythm(entry: NonNullable<BoneEntry['rhythm']>, entries: readonly BoneEntry[], place: string): Rhythm {
  const bone = indexByName(entries, entry.with, place, 'bone');
  const child = entries.find(({ parent }) => parent === entry.with);
  if (!child) throw new InputError(place, `${entry.with} has no child to give its direction`, 'Name a limb bone.');
  const shaft = direction(entries[bone].centre, child.centre);
  return { bone, shaft, axis: unit(entry.axis), share: entry.share, from: entry.fromDegrees * RADIANS };
}

/** The bones on the way from any of `ends` to any other, themselves included. */
export function bonesBetween({ bones }: Rig, ends: readonly number[]): number[] {
  const found = new Set(ends);
  const climbing = new Set(ends);
  while (climbing.size > 1) {
    const deepest = Math.max(...climbing);
    climbing.delete(deepest);
    climbing.add(bones[deepest].parent);
    found.add(bones[deepest].parent);
  }
  return [...found].sort((a, b) => a - b);
}

/** For each bone, whether it is a hand, a foot or the head, or lies beyond one. */
export function findExtremities({ bones }: Rig, figure: Figure): boolean[] {
  const found: boolean[] = [];
  for (const { follows, parent, name } of bones) {
    const isEnd = follows !== undefined && figure.bones[findBone(figure, follows, name)].endEffector;
    found.push(isEnd || (parent >= 0 && found[parent]));
  }
  return found;
}

function unit(v: Vec3): Vec3 {
  const [x, y, z] = vec3d.normalize([...v]);
  return [x, y, z];
}

const direction = (from: Vec3, to: Vec3): Vec3 => unit([to[0] - from[0], to[1] - from[1], to[2] - from[2]]);

function toQuat(q: number[] | Float64Array): Quat {
  const [x, y, z, w] = quatd.normalize(q);
  return [x, y, z, w];
}
