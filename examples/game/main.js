// Porter: a small three.js game. Run `npm run game` in a checkout, and open the address that it prints.

import { createRuntime } from 'fascicle';
import { CharacterView, SkinView } from 'fascicle/three';
import { Timer, WebGPURenderer } from 'three/webgpu';
import { Controls } from './controls.js';
import { Round } from './round.js';
import { Scenery } from './scenery.js';

/** `advance` runs four ticks at most, and the rules must keep pace with it. */
const LONGEST_FRAME = 4 / 60;

const [score, news] = ['score', 'news'].map((id) => document.getElementById(id));
addEventListener('error', ({ message }) => news.replaceChildren(message));

const renderer = await new WebGPURenderer({ antialias: true }).init();
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
const scenery = new Scenery();

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  scenery.camera.aspect = innerWidth / innerHeight;
  scenery.camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

// A learned skin starts at once. Bare muscles are solved, on the renderer's device if it has one, and built on the first visit.
const isBare = new URLSearchParams(location.search).has('muscles');
const runtime = await createRuntime({ device: renderer.backend.device });
const hero = await runtime.spawn('play', {
  quality: isBare ? 'low' : 'learned',
  onProgress: (_, step) => news.replaceChildren(`Building the body, once: ${step}`),
});
scenery.add(isBare ? new CharacterView(hero) : await SkinView.create(hero, { renderer }));

const startRound = await Round.prepare(runtime, hero);
let round = startRound();
const controls = new Controls(() => {
  round = startRound();
});

function showScore({ weights, seconds, falls, isWon, isUpright }) {
  const home = weights.filter(({ isDelivered }) => isDelivered).length;
  const load = weights.reduce((sum, { hand, kilograms }) => sum + (hand ? kilograms : 0), 0);
  score.textContent = `${home} of ${weights.length} home · carrying ${load} kg · falls ${falls} · ${seconds.toFixed(1)} s`;
  news.textContent = isWon ? 'All home! Restart to beat your time.' : isUpright ? '' : 'Down! Getting up…';
}

const timer = new Timer();
renderer.setAnimationLoop((now) => {
  const seconds = Math.max(0, Math.min(timer.update(now).getDelta(), LONGEST_FRAME));
  hero.move(controls.poll());
  round.update(seconds);
  runtime.advance(seconds);
  scenery.show(round, seconds);
  renderer.render(scenery, scenery.camera);
  showScore(round);
});
