import { BoxGeometry, type BufferGeometry, CylinderGeometry, Quaternion, SphereGeometry, Vector3 } from 'three';
import { BONE_COLOUR, muscleColour } from '../../api/palette.ts';
import { type Poses, posePoint } from '../../engine/core/geometry/poses.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import { findBone, type Load } from '../../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { posedMesh } from './body.ts';
import type { PictureMesh } from './render.ts';

/** Metres. */
const LINE_RADIUS = 0.004;
/** Of their real thickness, so that the lines show. */
const BOX_SHARE = 0.6;
const IRON = { colour: [0.25, 0.27, 0.3] as Vec3, density: 7870 };

/** A figure without tissue: a box a bone, and its line muscles coloured by activation. */
export function figureMeshes({ bones, lines }: Figure, poses: Poses, activations: ArrayLike<number>): PictureMesh[] {
  const boxes = bones.map(({ box: { size, centre, rotation }, contact }, bone) => {
    const edges = size.map((edge) => (contact || edge === Math.max(...size) ? edge : BOX_SHARE * edge));
    const box = new BoxGeometry(...edges).applyQuaternion(new Quaternion(...rotation)).translate(...centre);
    return posedMesh(meshOf(box, BONE_COLOUR), poses, bone);
  });
  const rods = lines.flatMap(({ path }, line) => {
    const points = path.map(({ bone, point }) => new Vector3().fromArray(posePoint(poses, bone, point, [0, 0, 0])));
    return points.slice(1).map((end, i) => meshOf(rod(points[i], end), muscleColour(activations[line], 0)));
  });
  return [...boxes, ...rods];
}

/** Each load as an iron ball of its mass. */
export function loadMeshes(figure: Figure, loads: readonly Load[], poses: Poses): PictureMesh[] {
  return loads.map((load) => {
    const bone = findBone(figure, load.bone, 'loads');
    const radius = Math.cbrt((3 * load.mass) / (4 * Math.PI * IRON.density));
    const ball = new SphereGeometry(radius).translate(...figure.bones[bone].box.centre);
    return posedMesh(meshOf(ball, IRON.colour), poses, bone);
  });
}

function rod(start: Vector3, end: Vector3): BufferGeometry {
  const span = end.clone().sub(start);
  const upright = new CylinderGeometry(LINE_RADIUS, LINE_RADIUS, span.length(), 6).translate(0, span.length() / 2, 0);
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.normalize());
  return upright.applyQuaternion(turn).translate(start.x, start.y, start.z);
}

export function meshOf(geometry: BufferGeometry, colours: PictureMesh['colours']): PictureMesh {
  return {
    positions: Float32Array.from(geometry.attributes.position.array),
    triangles: Uint32Array.from(geometry.index?.array ?? []),
    colours,
  };
}
