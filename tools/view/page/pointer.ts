import type { Ray } from 'three/webgpu';
import type { Viewport } from './viewport.ts';

/** A press that moves less than this many pixels is a click. */
const CLICK_SLOP = 4;

interface Gestures {
  /** @returns Whether it has taken hold of something. If not, the drag orbits the camera. */
  grab(ray: Ray): boolean;
  drag(ray: Ray): void;
  release(): void;
  click(ray: Ray): void;
}

export function watchPointer(canvas: HTMLCanvasElement, viewport: Viewport, gestures: Gestures): void {
  let press: { event: PointerEvent; moved: boolean } | undefined;
  const onPress = (event: PointerEvent) => {
    if (event.button !== 0 || !event.isPrimary) return;
    press = { event, moved: false };
    viewport.orbit.enabled = !gestures.grab(viewport.rayAt(event));
    canvas.setPointerCapture(event.pointerId);
  };
  const onMove = (event: PointerEvent) => {
    if (!press || !event.isPrimary) return;
    press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > CLICK_SLOP;
    if (press.moved) gestures.drag(viewport.rayAt(event));
  };
  const onEnd = (event: PointerEvent) => {
    if (!press || !event.isPrimary) return;
    if (event.type === 'pointerup' && !press.moved) gestures.click(viewport.rayAt(event));
    press = undefined;
    viewport.orbit.enabled = true;
    gestures.release();
  };
  // Capturing lets this see a press before the orbit controls do.
  canvas.addEventListener('pointerdown', onPress, { capture: true });
  canvas.addEventListener('pointermove', onMove);
  canvas.addEventListener('pointerup', onEnd);
  canvas.addEventListener('pointercancel', onEnd);
}
