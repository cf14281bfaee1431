import { Document, type Node, NodeIO, type Skin } from '@gltf-transform/core';
import { KHRMaterialsClearcoat } from '@gltf-transform/extensions';
import { mat4n, quatn, vec3n } from 'wgpu-matrix';
import { solidsOf } from '../../engine/authoring/human/bone-shapes.ts';
import { forEachSample, gridOver, sampleCount } from '../../engine/authoring/human/grid.ts';
import { surfaceNet } from '../../engine/authoring/human/surface-nets.ts';
import { vertexNormals } from '../../engine/core/geometry/triangles.ts';
import { addAccessor } from '../bake/documents.ts';
import { boxSurface } from './shapes.ts';

type Limb = readonly [name: string, parent: string, from: number[], to: number[], radius: number];

/** A cartoon in a T-pose, in metres: a huge head, short legs and thick forearms. */
const LIMBS: readonly Limb[] = [
  ['Hips', '', [0, 0.5, 0], [0, 0.58, 0], 0.13],
  ['Spine', 'Hips', [0, 0.6, 0], [0, 0.68, 0], 0.14],
  ['Chest', 'Spine', [0, 0.72, 0], [0, 0.78, 0], 0.14],
  ['Neck', 'Chest', [0, 0.9, 0], [0, 0.98, 0], 0.05],
  ['Head', 'Neck', [0, 1.17, 0], [0, 1.2, 0], 0.2],
  ...[1, -1].flatMap((x): Limb[] => {
    const side = x > 0 ? 'Left' : 'Right';
    return [
      [`${side}Arm`, 'Chest', [0.14 * x, 0.84, 0], [0.36 * x, 0.84, 0], 0.05],
      [`${side}ForeArm`, `${side}Arm`, [0.36 * x, 0.84, 0], [0.58 * x, 0.84, 0], 0.07],
      [`${side}Hand`, `${side}ForeArm`, [0.58 * x, 0.84, 0], [0.7 * x, 0.84, 0], 0.05],
      [`${side}UpLeg`, 'Hips', [0.095 * x, 0.46, 0], [0.095 * x, 0.26, 0], 0.07],
      [`${side}Leg`, `${side}UpLeg`, [0.095 * x, 0.26, 0], [0.095 * x, 0.08, 0], 0.055],
      [`${side}Foot`, `${side}Leg`, [0.095 * x, 0.08, 0], [0.095 * x, 0.05, 0.13], 0.05],
    ];
  }),
];

export interface MannequinOptions {
  /** Saves its meshes in centimetres with Z up, under a node that stands them up, and its joints out of the bind pose. */
  readonly awkward?: boolean;
  /** Joints to leave out, with what they carry. */
  readonly without?: RegExp;
}

/**
 * A rigged glTF character. Its body is two meshes, `upper` and `lower`, that meet at the thighs, and `upper` has a morph
 * target. A `shield` is skinned to the left forearm, and a `sword` is a child of the right hand.
 */
export function mannequin({ awkward = false, without }: MannequinOptions = {}): Document {
  const limbs = LIMBS.filter(([name]) => !without?.test(name));
  const document = new Document();
  const toFile = awkward ? mat4n.uniformScale(mat4n.rotationX(Math.PI / 2), 100) : mat4n.identity();
  const armature = document.createNode('Armature').setMatrix(mat4n.inverse(toFile) as Parameters<Node['setMatrix']>[0]);
  const scene = document.createScene().addChild(armature);
  const skin = document.createSkin();
  const centres = limbs.map(([, , from]) => vec3n.transformMat4(from, toFile));
  for (const [index, [name, parentName]] of limbs.entries()) {
    const parent = limbs.findIndex(([other]) => other === parentName);
    const [x, y, z] = vec3n.subtract(centres[index], centres[parent] ?? [0, 0, 0]);
    const joint = document.createNode(name).setTranslation([x, y, z]);
    if (awkward) joint.setRotation(quatn.fromEuler(0.2, 0.1 * index, -0.3, 'xyz') as [number, number, number, number]);
    (skin.listJoints()[parent] ?? armature).addChild(joint);
    skin.addJoint(joint);
  }
  const inverseBinds = centres.flatMap((centre) => mat4n.translation(vec3n.negate(centre)));
  skin.setInverseBindMatrices(addAccessor(document, 'MAT4', Float32Array.from(inverseBinds)));

  const solids = limbs.map(([, , [a, b, c], [d, e, f], radius]) =>
    solidsOf(
      {
        rod: [
          [a, b, c, radius],
          [d, e, f, radius],
        ],
      },
      (p) => p.slice(0, 3),
    ),
  );
  const distances = (x: number, y: number, z: number) =>
    solids.map((pieces) => Math.min(...pieces.map(({ distance }) => distance(x, y, z))));
  const bounds = { low: [-0.81, -0.05, -0.25], high: [0.81, 1.46, 0.25] };
  const grid = gridOver(bounds, 0.027);
  const field = new Float32Array(sampleCount(grid)).fill(1);
  forEachSample(grid, bounds, (i, x, y, z) => {
    field[i] = Math.min(...distances(x, y, z));
  });
  const body = surfaceNet(grid, field);
  const isUpper = (corner: number) => body.positions[3 * body.triangles[corner - (corner % 3)] + 1] > 0.35;
  const nearness = ([x, y, z]: number[]) => distances(x, y, z).map((distance) => Math.exp(-distance / 0.015));
  const onForearm = () => limbs.map(([name]) => Number(name === 'LeftForeArm') + 1e-9);
  const coat = document.createExtension(KHRMaterialsClearcoat).createClearcoat().setClearcoatFactor(0.5);
  const material = document.createMaterial('paint').setExtension('KHR_materials_clearcoat', coat);
  const addMesh = (name: string, shape: typeof body, kept: (corner: number) => boolean) => {
    const used = [...new Set(shape.triangles.filter((_, corner) => kept(corner)))];
    const places = new Map(used.map((vertex, place) => [vertex, place]));
    const pick = (values: Float32Array) => used.map((vertex) => [...values.subarray(3 * vertex, 3 * vertex + 3)]);
    const points = pick(shape.positions);
    const normals = pick(vertexNormals(shape)).map((n) => vec3n.normalize(vec3n.transformMat4(n, toFile)));
    const indices = shape.triangles.filter((_, corner) => kept(corner)).map((vertex) => places.get(vertex) ?? 0);
    const primitive = document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(addAccessor(document, 'SCALAR', indices))
      .setAttribute(
        'POSITION',
        floats(
          document,
          'VEC3',
          points.map((p) => vec3n.transformMat4(p, toFile)),
        ),
      )
      .setAttribute('NORMAL', floats(document, 'VEC3', normals))
      .setAttribute(
        'TEXCOORD_0',
        floats(
          document,
          'VEC2',
          points.map((p) => p.slice(0, 2)),
        ),
      );
    return {
      points,
      primitive,
      node: document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive)),
    };
  };
  const upper = addMesh('upper', body, isUpper);
  upper.primitive.addTarget(
    document.createPrimitiveTarget('smile').setAttribute(
      'POSITION',
      floats(
        document,
        'VEC3',
        upper.points.map(() => [0, 0, 0]),
      ),
    ),
  );
  upper.node.getMesh()?.setWeights([0.25]);
  const lower = addMesh('lower', body, (corner) => !isUpper(corner));
  const shield = addMesh('shield', boxSurface([0.2, 0.02, 0.3], [0.37, 0.92, -0.15]), () => true);
  for (const part of [upper, lower, shield]) {
    bind(document, part, skin, part === shield ? onForearm : nearness);
    scene.addChild(part.node);
  }
  const sword = addMesh('sword', boxSurface([0.03, 0.03, 0.6], [-0.08, 0, 0]), () => true);
  skin
    .listJoints()
    .find((joint) => joint.getName() === 'RightHand')
    ?.addChild(sword.node);
  document.getRoot().setDefaultScene(scene);
  return document;
}

/** Gives a mannequin a clip in which it bends its elbows and knees within a fifth of a second, and then holds still. */
export function withFlexing(document: Document): Document {
  const animation = document.createAnimation('flex');
  const times = addAccessor(document, 'SCALAR', Float32Array.of(0, 0.2, 600));
  const axes = { LeftForeArm: [0, -1, 0], RightForeArm: [0, 1, 0], LeftLeg: [1, 0, 0] };
  for (const [name, axis] of Object.entries(axes)) {
    const turns = [0, 1.8, 1.8].map((radians) => quatn.fromAxisAngle(axis, radians));
    const sampler = document
      .createAnimationSampler()
      .setInput(times)
      .setOutput(floats(document, 'VEC4', turns));
    const joint = document
      .getRoot()
      .listNodes()
      .find((node) => node.getName() === name);
    const channel = document
      .createAnimationChannel()
      .setTargetNode(joint ?? null)
      .setTargetPath('rotation');
    animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
  }
  return document;
}

export const writeGlb = (document: Document) =>
  new NodeIO().registerExtensions([KHRMaterialsClearcoat]).writeBinary(document);

const floats = (document: Document, type: 'VEC2' | 'VEC3' | 'VEC4', rows: number[][]) =>
  addAccessor(document, type, Float32Array.from(rows.flat()));

/** Each vertex goes to the two joints that `pull` it most. */
function bind(
  document: Document,
  { points, node }: { points: number[][]; node: Node },
  skin: Skin,
  pull: (point: number[]) => number[],
) {
  const rows = points.map((point) => {
    const [[first, most], [second, next]] = [...pull(point).entries()].sort((a, b) => b[1] - a[1]);
    const share = Math.round((256 * next) / (most + next)) / 256;
    return { joints: [first, share > 0 ? second : 0, 0, 0], weights: [1 - share, share, 0, 0] };
  });
  const [primitive] = node.setSkin(skin).getMesh()?.listPrimitives() ?? [];
  primitive
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', Uint16Array.from(rows.flatMap(({ joints }) => joints))))
    .setAttribute(
      'WEIGHTS_0',
      floats(
        document,
        'VEC4',
        rows.map(({ weights }) => weights),
      ),
    );
}
