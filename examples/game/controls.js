import { MathUtils, Vector2 } from 'three';

/** m/s. */
const SPEEDS = { slowest: 0.3, walk: 1.4, run: 2.8 };
const DEAD_ZONE = 0.2;
/** In the standard layout of a gamepad. */
const BUTTONS = { a: 0, rightTrigger: 7, start: 9 };

/** Reads the keys, by their places on the keyboard, and every gamepad. */
export class Controls {
  held = new Set();
  wasRestartHeld = false;

  constructor(onRestart) {
    this.onRestart = onRestart;
    addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
      if (ctrlKey || metaKey) return;
      this.held.add(code);
      if (code === 'KeyR' && !repeat) onRestart();
    });
    addEventListener('keyup', ({ code }) => this.held.delete(code));
    addEventListener('blur', () => this.held.clear());
  }

  /** Call it once a frame. It gives the wanted velocity as x and z, for a camera that looks along +Z. */
  poll() {
    const pads = [...(navigator.getGamepads?.() ?? [])].filter(Boolean);
    const key = (...codes) => Number(codes.some((code) => this.held.has(code)));
    const button = (name) => pads.some(({ buttons }) => buttons[BUTTONS[name]]?.pressed);
    if (button('start') && !this.wasRestartHeld) this.onRestart();
    this.wasRestartHeld = button('start');

    const keys = new Vector2(
      key('KeyA', 'ArrowLeft') - key('KeyD', 'ArrowRight'),
      key('KeyW', 'ArrowUp') - key('KeyS', 'ArrowDown'),
    );
    const sticks = pads.map(({ axes: [right = 0, down = 0] }) => new Vector2(-right, -down));
    const way = [keys, ...sticks].find((each) => each.length() > DEAD_ZONE);
    if (!way) return [0, 0];
    const runs = key('ShiftLeft', 'ShiftRight') || button('a') || button('rightTrigger');
    const tilt = Math.min(way.length(), 1);
    return way
      .setLength(MathUtils.mapLinear(tilt, DEAD_ZONE, 1, SPEEDS.slowest, runs ? SPEEDS.run : SPEEDS.walk))
      .toArray();
  }
}
