import { BONE_COLOUR, type Colour, muscleColours, SKIN_COLOUR } from '../../api/palette.ts';
import type { Skin } from '../../api/skin.ts';
import { FLUSH, GROOVE_SHADOW } from '../../api/three/shading-model.ts';
import { placeAnatomy } from '../../engine/authoring/skin/place-anatomy.ts';
import { areaNormal } from '../../engine/core/geometry/triangles.ts';
import type { GltfCharacter } from '../../engine/formats/gltf-character.ts';
import { facePrimitives, readPrimitive } from '../../engine/formats/gltf-surfaces.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { applyEach, skinningOf } from '../../engine/simulation/skin/skinning.ts';
import { type Picture, type PictureMesh, renderPicture, tilePictures } from './render.ts';

/** A skin as it is drawn, in the world. */
export function skinMeshes({ model, meshes, matrices }: Skin): (PictureMesh & { positions: Float32Array })[] {
  return model.meshes.map((mesh, index) => ({
    positions: applyEach(skinningOf(mesh, matrices), meshes[index].positions, 1),
    triangles: mesh.triangles,
    colours: shade(meshes[index]),
  }));
}

/** By the three.js views' law, which is for linear light. Colours here are its square root. */
function shade({ effort, groove }: Skin['meshes'][number]): Float32Array {
  return new Float32Array(3 * effort.length).map((_, i) => {
    const [vertex, channel] = [Math.floor(i / 3), i % 3];
    return (
      SKIN_COLOUR[channel] * Math.exp(-(effort[vertex] * FLUSH[channel] + groove[vertex] * GROOVE_SHADOW[channel]) / 2)
    );
  });
}

/** The unskinned meshes that a character's joints carry. */
export function propMeshes({ model, matrices, boundModel }: Skin, { nodes }: GltfCharacter): PictureMesh[] {
  const isCarried = (node: number): boolean =>
    node >= 0 && (boundModel.joints.includes(node) || isCarried(model.nodes[node].parent));
  return nodes.flatMap((node, index) =>
    (node.getSkin() || !isCarried(index) ? [] : facePrimitives(node)).map((primitive) => ({
      ...readPrimitive(primitive, matrices[index], `${model.name} node ${JSON.stringify(node.getName())}`),
      colours: SHELL_COLOUR,
    })),
  );
}

const SHELL_COLOUR: Colour = [0.62, 0.68, 0.75];

/** The anatomy as it is fitted to a character, from the front, side and back, with the near half of the mesh cut away. */
export function fitPicture({ fit, boundModel: { surface } }: Skin, body: Body): Picture {
  const flesh = placeAnatomy(fit, body);
  let end = 0;
  const next = (length: number) => {
    end += length;
    return flesh.subarray(end - length, end);
  };
  const parts = [
    ...body.muscles.map(({ surface: { triangles, tendon } }) => {
      return { positions: next(3 * tendon.length), triangles, colours: muscleColours(0, tendon) };
    }),
    ...body.boneSurfaces.map(({ positions, triangles }) => {
      return { positions: next(positions.length), triangles, colours: BONE_COLOUR };
    }),
  ];
  const normal = new Float64Array(3);
  const views = [0, 90, 180].map((azimuth) => {
    const [x, z] = [Math.sin, Math.cos].map((of) => of((azimuth * Math.PI) / 180));
    const triangles = surface.triangles.filter((_, corner) => {
      areaNormal(surface, Math.floor(corner / 3), normal);
      return normal[0] * x + normal[2] * z < 0;
    });
    return renderPicture([...parts, { ...surface, triangles, colours: SHELL_COLOUR }], { azimuth, size: [640, 720] });
  });
  return tilePictures(views);
}
