// The page that measure.ts measures. It draws nothing: that cost is three.js's, with muscles or without.

import { AnimationClip, AnimationMixer, Quaternion, QuaternionKeyframeTrack, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

const FRAME = 1 / 60;
const mixers = [];
let gltf;
let runtime;
let fascicle;

/** For a model with no walk of its own, every bone swings by this many radians. */
function swing(radians) {
  const turned = (bone, by) => new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), by).premultiply(bone.quaternion);
  const tracks = gltf.scene.getObjectsByProperty('isBone', true).map((bone) => {
    const keys = Array.from({ length: 61 }, (_, key) => key / 60);
    const turns = keys.flatMap((time) => turned(bone, radians * Math.sin(2 * Math.PI * time)).toArray());
    return new QuaternionKeyframeTrack(`${bone.name}.quaternion`, keys, turns);
  });
  return new AnimationClip('walk', 1, tracks);
}

async function addCopy() {
  const model = clone(gltf.scene);
  const mixer = new AnimationMixer(model);
  mixer.clipAction(gltf.animations.find(({ name }) => /walk/i.test(name))).play();
  mixers.push(mixer.setTime(0.1 * mixers.length));
  await fascicle.addMuscles(runtime, model);
}

/** The mixers and three.js's world matrices are counted, as is filling the attributes that it would upload. */
async function play(frames) {
  for (let frame = 0; frame < frames; frame++) {
    await new Promise((resolve) => setTimeout(resolve));
    for (const mixer of mixers) mixer.update(FRAME);
    runtime.advance(FRAME);
    for (const mixer of mixers) mixer.getRoot().updateMatrixWorld();
  }
}

window.game = {
  async open() {
    gltf = await new GLTFLoader().loadAsync('character.glb');
    gltf.animations.push(swing(0.15));
  },
  async start() {
    fascicle = await import('./muscles.js');
    runtime = await fascicle.createRuntime();
    await addCopy();
    await play(3);
  },
  async copy(count) {
    for (let copy = 0; copy < count; copy++) await addCopy();
  },
  play,
};
