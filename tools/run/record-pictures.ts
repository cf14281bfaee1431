import { type EntityId, hasComponent } from 'bitecs';
import { boundsOf } from '../../engine/core/geometry/triangles.ts';
import type { GltfCharacter } from '../../engine/formats/gltf-character.ts';
import { findDefaultFloor } from '../../engine/simulation/level/level.ts';
import { levelOf } from '../../engine/simulation/queries.ts';
import type { World } from '../../engine/simulation/world.ts';
import { rowOf } from '../../engine/simulation/world.ts';
import type { Save } from '../cli/output.ts';
import { bodyMeshes } from '../picture/body.ts';
import { figureMeshes, loadMeshes } from '../picture/figure.ts';
import { levelMeshes } from '../picture/level.ts';
import { encodePng, type PictureMesh, renderPicture, tilePictures } from '../picture/render.ts';
import { fitPicture, propMeshes, skinMeshes } from '../picture/skin.ts';
import type { RunOptions } from './options.ts';
import { type Recorder, type Run, tickName } from './recorder.ts';
import { readCharacter } from './skins.ts';

/** Pictures are slow to draw, so by default there are four a second. */
const EVERY = 15;
/** From the right side, and from the front left. Degrees. */
const AZIMUTHS = [-90, 35];
const ELEVATION = 8;
const PIXELS = 720;
/** Several characters get a picture this much wider than it is high. */
const GROUP_ASPECT = 1.4;
/** Room around the first frame for the motion to come. */
const MARGIN = 1.2;

/** The camera keeps its scale and height, and follows the characters over the floor. */
export function recordPictures(
  { scene, runtime: { world }, characters, skins }: Run,
  save: Save,
  { every = EVERY, character: file }: RunOptions,
): Recorder {
  const { Anatomy, Skeleton } = world.components;
  const skeletons = characters.map((character) => rowOf(Skeleton, character));
  const stands = scene.characters.some(({ figure }) => figure.bones[0].joint.type === 'free');
  const meanRoot = (axis: number): number =>
    skeletons.reduce((sum, { state }) => sum + state.posture[axis], 0) / skeletons.length;
  const size = [Math.round(PIXELS * (characters.length > 1 ? GROUP_ASPECT : 1)), PIXELS] as const;
  // One that starts seated or lying may get up.
  const standingHeight = Math.max(
    ...scene.characters.flatMap(({ figure }) =>
      stands && !figure.submerged ? figure.bones.map(({ box }) => box.centre[1] + box.size[1] / 2) : [],
    ),
  );
  let framing: { height: number; fromRoot: number[] } | undefined;
  let model: GltfCharacter | undefined;
  return {
    async record(tick) {
      if (tick % every !== 0) return;
      if (tick === 0 && file) model = await readCharacter(file);
      if (tick === 0 && file && hasComponent(world, characters[0], Anatomy)) {
        await save('fit.png', encodePng(fitPicture(skins[0], Anatomy.body[characters[0]])));
      }
      const meshes =
        skins.length > 0
          ? skins.flatMap((skin) => [...skinMeshes(skin), ...(model ? propMeshes(skin, model) : [])])
          : (await Promise.all(characters.map((character) => characterMeshes(world, character)))).flat();
      for (const [i, { unloaded, description }] of scene.characters.entries()) {
        meshes.push(...loadMeshes(unloaded, description.loads, skeletons[i].poses));
      }
      const root = [meanRoot(0), 0, meanRoot(2)];
      framing ??= frame(meshes, root, standingHeight);
      const [x, y, z] = framing.fromRoot.map((offset, axis) => root[axis] + offset);
      const view = { centre: [x, y, z], height: framing.height, elevation: ELEVATION, size } as const;
      const level = levelOf(world);
      const floor = stands && findDefaultFloor(level) !== undefined ? 0 : undefined;
      meshes.push(...levelMeshes(level));
      const pictures = AZIMUTHS.map((azimuth) => renderPicture(meshes, { ...view, azimuth, floor }));
      await save(`pictures/${tickName(tick)}.png`, encodePng(tilePictures(pictures)));
    },
  };
}

function frame(meshes: readonly PictureMesh[], root: readonly number[], leastTop: number) {
  const { min, max: seen } = boundsOf(meshes);
  const max = seen.with(1, Math.max(seen[1], leastTop));
  return {
    height: MARGIN * Math.max(...root.map((_, axis) => max[axis] - min[axis])),
    fromRoot: root.map((place, axis) => (min[axis] + max[axis]) / 2 - place),
  };
}

async function characterMeshes(world: World, character: EntityId): Promise<PictureMesh[]> {
  const { Anatomy, Musculoskeleton, Skeleton } = world.components;
  if (hasComponent(world, character, Anatomy)) {
    const tissue = Anatomy.tissue[character];
    return bodyMeshes(
      Anatomy.body[character],
      tissue.packed,
      await tissue.readShape(),
      Anatomy.poses[character],
      tissue.activations,
    );
  }
  return figureMeshes(Skeleton.figure[character], Skeleton.poses[character], Musculoskeleton.activations[character]);
}
