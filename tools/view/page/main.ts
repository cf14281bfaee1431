import { Controls } from './controls.ts';
import { element, showError, showProgress, showWarning } from './notices.ts';
import { watchPointer } from './pointer.ts';
import { fetchMenu, listen } from './remote.ts';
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
const controls = new Controls(await fetchMenu(), (name, restarts) => {
  if (name === 'track' && controls.display.track) viewport.recentre();
  if (restarts) viewer.load();
  else viewer.redraw();
});
const viewer = new Viewer(viewport, controls, device);

const shortcuts: Record<string, HTMLElement | undefined> = {
  ' ': element('play'),
  '.': element('step'),
  r: element('restart'),
};
element('play').onclick = () => viewer.play();
element('step').onclick = () => viewer.step();
element('restart').onclick = () => viewer.load();
addEventListener('keydown', ({ key, target, ctrlKey, metaKey }) => {
  // A control that has the focus keeps the keys that work it.
  const taken = target instanceof HTMLSelectElement || (key === ' ' && target !== document.body);
  if (!taken && !ctrlKey && !metaKey) shortcuts[key]?.click();
});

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
  if (event.scene !== controls.scene) return;
  if ('changed' in event) viewer.load();
  else if ('warning' in event) showWarning(event.warning);
  else if (viewer.isLoading) showProgress(`Building the body, once: ${event.step}`, event.share);
});

viewer.play(!new URLSearchParams(location.search).has('paused'));
await viewer.load();
