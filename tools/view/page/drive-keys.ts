import { type Camera, Vector3 } from 'three/webgpu';
import { sum } from '../../../engine/core/math.ts';

/** m/s. */
const [WALK, RUN] = [1.4, 2.8];
/** Rightwards and forwards on the screen, by a key's place on the keyboard. */
// biome-ignore format: a row a way
const WAYS: Record<string, readonly [number, number] | undefined> = {
  KeyW: [0, 1], ArrowUp: [0, 1],
  KeyS: [0, -1], ArrowDown: [0, -1],
  KeyA: [-1, 0], ArrowLeft: [-1, 0],
  KeyD: [1, 0], ArrowRight: [1, 0],
};

/** The keys that drive a playable character. */
export class DriveKeys {
  /** While it is false, they keep their usual work. */
  enabled = false;
  private readonly held = new Set<string>();
  private runs = false;

  constructor() {
    addEventListener('keydown', (event) => {
      const { code, target, shiftKey, ctrlKey, metaKey, altKey } = event;
      this.runs = shiftKey;
      if (!this.enabled || !WAYS[code] || document.querySelector(':modal') || ctrlKey || metaKey || altKey) return;
      const isInControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
      if (isInControl && code.startsWith('Arrow')) return;
      // The menu of scenes would go to one of that letter.
      event.preventDefault();
      this.held.add(code);
    });
    addEventListener('keyup', ({ code, shiftKey }) => {
      this.runs = shiftKey;
      this.held.delete(code);
    });
    addEventListener('blur', () => this.held.clear());
  }

  /** Over the ground, x and z, as the camera sees it. */
  velocity(camera: Camera): [number, number] {
    const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    const [across, ahead] = [0, 1].map((axis) => sum([...this.held].map((code) => WAYS[code]?.[axis] ?? 0)));
    const scale = (this.runs ? RUN : WALK) / (Math.hypot(across, ahead) || 1);
    return [scale * (across * right.x + ahead * right.z), scale * (across * right.z - ahead * right.x)];
  }
}
