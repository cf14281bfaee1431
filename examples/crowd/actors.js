import { addMuscles, markHumanBones, SkinView } from 'fascicle/three';
import { AnimationMixer, Box3, Group } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

const shipped = (name) => `fascicle:/assets/clips/${name}.json`;
const CLIPS = [
  'clips/flex.json',
  shipped('run'),
  shipped('squat'),
  shipped('walk'),
  shipped('kick'),
  shipped('overhead'),
  'clips/punch.json',
  shipped('deep-squat'),
  'clips/side-bend.json',
  'clips/bow.json',
];
/** Metres across, in two rows of five. The second shows through the gaps in the first. */
const PLACES = [-0.3, -1.5, 0.9, -2.7, 2.1, -1.3, 2.2, 0.45, -3.05, 3.9];
const ROWS = [1.2, -1.5];
const HEIGHT = 1.75;

export const COUNT = PLACES.length;

export async function readModel(file) {
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(await file.arrayBuffer(), '');
  markHumanBones(gltf).traverse((node) => Object.assign(node, { castShadow: true, receiveShadow: true }));
  // Fascicle works in metres, and files come in any unit.
  gltf.scene.updateMatrixWorld();
  const { min, max } = new Box3().setFromObject(gltf.scene, true);
  gltf.scene.scale.multiplyScalar(HEIGHT / (max.y - min.y) || 1);
  // The shortest are mere poses.
  return { scene: gltf.scene, animations: gltf.animations.filter(({ duration }) => duration > 0.5) };
}

export async function createActor(runtime, index, gltf) {
  const root = new Group();
  root.position.set(PLACES[index], 0, ROWS[Math.floor(index / 5)]);
  const actor = await (gltf?.animations.length ? playOwnClip : playOurClip)(runtime, root, index, gltf);
  const remove = () => {
    actor.view.character.despawn();
    actor.view.dispose();
    root.removeFromParent();
  };
  return { ...actor, character: actor.view.character, root, remove };
}

/** As most games would: three.js animates the model, and the muscles follow it. */
async function playOwnClip(runtime, root, index, { scene, animations }) {
  const model = clone(scene);
  root.add(model);
  const view = await addMuscles(runtime, model);
  const mixer = new AnimationMixer(model);
  mixer.clipAction(animations[Math.floor((index * animations.length) / COUNT)]).play();
  mixer.setTime(0.3 * index);
  return { view, mixer, update: () => view.updateMatrixWorld() };
}

/** Fascicle plays a clip, and poses the model or its own skin. */
async function playOurClip(runtime, root, index, gltf) {
  const character = await runtime.spawn('follow', { quality: 'learned', clip: CLIPS[index], loop: true });
  const view = await SkinView.create(character, { model: gltf && clone(gltf.scene) }).catch((error) => {
    character.despawn();
    throw error;
  });
  root.add(view);
  if (CLIPS[index].includes('flex')) character.tension = 0.7;
  // A walk or a run is drawn on the spot.
  const update = () => {
    const [x, , z] = character.jointPosition();
    view.position.set(-x, 0, -z);
    view.updateMatrixWorld();
  };
  return { view, update };
}
