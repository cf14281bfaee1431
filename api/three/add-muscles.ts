import type { Object3D, SkinnedMesh } from 'three';
import { InputError } from '../../engine/core/errors.ts';
import { pause } from '../../engine/core/pause.ts';
import type { Runtime } from '../runtime.ts';
import { PhysicalPose } from './physical-pose.ts';
import { findObjects } from './skin-model.ts';
import { SkinView, type SkinViewOptions } from './skin-view.ts';

/** The scene's own clip would never be played, and takes time to solve. */
const AT_REST = {
  name: 'rest.json',
  bytes: new TextEncoder().encode('{ "version": 1, "seconds": 0.1, "joints": {} }'),
};

/**
 * Puts learned muscles under a rigged humanoid that the game animates and places, in metres. They follow it at every
 * `runtime.advance`. The view is added to the model, and `view.character.despawn()` gives that back as it came.
 * With `skeleton: 'assisted'`, or after `setSkeleton`, its animation is what physics aims at, and it is drawn as the result.
 */
export async function addMuscles(
  runtime: Runtime,
  model: Object3D,
  {
    skeleton: moved = 'posed',
    ...options
  }: Omit<SkinViewOptions, 'model' | 'animated'> & { readonly skeleton?: 'posed' | 'assisted' } = {},
): Promise<SkinView> {
  if (!model?.isObject3D) throw new InputError('addMuscles', 'it was given no Object3D', "Give a glTF's `scene`.");
  const { roots, meshes, nodes } = findObjects(model);
  // Hair and clothes may come on armatures of their own.
  const vertices = ({ geometry }: SkinnedMesh) => geometry.attributes.position?.count ?? 0;
  const bones = ({ skeleton }: SkinnedMesh) => skeleton.bones.length;
  const skeleton = [...meshes].sort((a, b) => bones(b) - bones(a) || vertices(b) - vertices(a)).at(0)?.skeleton;
  if (!skeleton) throw new InputError(model.name || 'the model', 'it has no skinned mesh', 'Give a rigged humanoid.');
  let physical: PhysicalPose | undefined;
  const beforeRead = () => {
    physical?.restore();
    for (const root of roots) root.updateWorldMatrix(true, true);
  };
  const character = await runtime.spawn('follow', { quality: 'learned', clip: AT_REST, skeleton: moved });
  try {
    await pause();
    await character.follow({ bones: skeleton.bones, boneInverses: skeleton.boneInverses, beforeRead }, options.map);
    await pause();
    const view = await SkinView.create(character, { ...options, model, animated: true });
    physical = new PhysicalPose(view.skin, nodes, model);
    model.add(view.add(physical));
    return view;
  } catch (error) {
    character.despawn();
    throw error;
  }
}
