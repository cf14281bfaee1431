// Ten characters with learned muscles. Run `npm run crowd` in a checkout, and open the address that it prints.

import { createRuntime } from 'fascicle';
import { Timer } from 'three';
import { COUNT, createActor, readModel } from './actors.js';
import { camera, renderer, scene } from './stage.js';

/** With each this many metres from the camera, a character's muscles skip one more tick. */
const DETAIL_METRES = 7;

const [plain, chooser, counter, message] = ['plain', 'file', 'counter', 'message'].map((id) =>
  document.getElementById(id),
);
const runtime = await createRuntime();
const actors = [];

/** With no file, it shows the built-in skin. The old crowd stays until the first of the new one is ready. */
async function replaceCrowd(file) {
  message.value = `Loading ${file?.name ?? 'the muscles'}…`;
  const gltf = file && (await readModel(file));
  for (let index = 0; index < COUNT; index++) {
    const actor = await createActor(runtime, index, gltf);
    if (index === 0) for (const old of actors.splice(0)) old.remove();
    actors.push(actor);
    scene.add(actor.root);
  }
  message.value = '';
}

let loading = Promise.resolve();
function load(file) {
  loading = loading
    .then(() => replaceCrowd(file))
    .catch((error) => {
      message.value = `${file?.name ?? 'The crowd'} cannot be shown. ${error.message}`;
    });
}

load();
chooser.onchange = () => {
  if (chooser.files[0]) load(chooser.files[0]);
  // So that a file can be chosen again, once it is mended.
  chooser.value = '';
};
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0]) load(event.dataTransfer.files[0]);
});

const timer = new Timer();
renderer.setAnimationLoop((time) => {
  const seconds = timer.update(time).getDelta();
  for (const { character, mixer, root } of actors) {
    mixer?.update(seconds);
    character.tissueEnabled = !plain.checked;
    character.updateEvery = Math.ceil(camera.position.distanceTo(root.position) / DETAIL_METRES);
  }
  const start = performance.now();
  runtime.advance(seconds);
  for (const actor of actors) actor.update();
  count(seconds, performance.now() - start);
  renderer.render(scene, camera);
});

let sums = { frames: 0, seconds: 0, fascicleMs: 0 };
function count(seconds, fascicleMs) {
  sums = { frames: sums.frames + 1, seconds: sums.seconds + seconds, fascicleMs: sums.fascicleMs + fascicleMs };
  if (sums.seconds < 0.5) return;
  const [fps, ms] = [sums.frames / sums.seconds, sums.fascicleMs / sums.frames];
  counter.textContent = `${actors.length} characters · ${fps.toFixed(0)} fps · Fascicle ${ms.toFixed(1)} ms a frame`;
  sums = { frames: 0, seconds: 0, fascicleMs: 0 };
}
