import { showBenchmark } from './benchmark-dialog.ts';
import { Controls } from './controls.ts';
import { element, showError, showProgress, showWarning } from './notices.ts';
import { watchPointer } from './pointer.ts';
import { fetchMenu, listen } from './remote.ts';
import { watchShortcuts } from './shortcuts.ts';
import { Viewer } from './viewer.ts';
import { requestDevice, Viewport } from './viewport.ts';

/** In pixels. In a narrower window the settings would cover the characters, so they start folded. */
const ROOM_FOR_SETTINGS = 720;

addEventListener('error', ({ message }) => showError(message));
addEventListener('unhandledrejection', ({ reason }) => showError(reason));
element<HTMLDetailsElement>('settings').open = innerWidth >= ROOM_FOR_SETTINGS;

const canvas = element<HTMLCanvasElement>('stage');
const device = await requestDevice();
device?.lost.then(({ message }) => showError(`The GPU device was lost (${message}). Reload the page.`));
const viewport = await Viewport.open(canvas, device);
const scenes = await fetchMenu();
const controls = new Controls(scenes, {
  load: (change) => viewer.load(change),
  redraw(name) {
    if (name === 'track' && controls.display.track) viewport.recentre();
    viewer.redraw();
  },
});
const viewer = new Viewer(viewport, controls, scenes[0]);

element('play').onclick = () => viewer.play();
element('step').onclick = () => viewer.step();
element('restart').onclick = () => viewer.load();
element('measure').onclick = () => {
  // Playing would take its share of the GPU.
  viewer.play(false);
  showBenchmark(viewer.loader.options.scene, controls.quality, device);
};
const bulge = element<HTMLInputElement>('bulge');
bulge.oninput = () => viewer.setBulge(bulge.valueAsNumber);
watchShortcuts({ ' ': element('play'), '.': element('step'), r: element('restart') });

watchPointer(canvas, viewport, {
  grab: (ray) => viewer.grab(ray),
  click: (ray) => viewer.pick(ray),
  drag(ray) {
    viewer.dragForce.drag(ray);
    viewer.redraw();
  },
  release() {
    viewer.dragForce.release();
    viewer.redraw();
  },
});
viewport.orbit.addEventListener('change', () => viewer.redraw());
element('settings').ontoggle = () => viewer.redraw();
addEventListener('resize', () => {
  viewport.resize();
  viewer.redraw();
});

listen((event) => {
  if (event.scene !== viewer.loader.options.scene) return;
  if ('changed' in event) viewer.load();
  else if ('warning' in event) showWarning(event.warning);
  else if (viewer.loader.isLoading) showProgress(`Building the body, once: ${event.step}`, event.share);
});

viewer.play(!new URLSearchParams(location.search).has('paused'));
await viewer.load();
