import * as L from '../../skin-layout';
import { addProduct, lower, splat, wOf, xOf, yOf, zOf } from '../tissue/quads';
import { floats, quad, record, setQuad } from './records';

/**
 * Gives each vertex of the shell its look (height, cloth's height, effort and groove) and the sway of its fat.
 * The flesh's heights are blurred, so effort's share of them is taken out, and put back sharp and as large as is asked.
 * @param efforts A quad a muscle: its effort as it is to be shown, and as it is.
 * @param padding The trunk's fat, over the thickness that hides half of what is under it.
 */
export function shapeShell(
  count: u32,
  shell: usize,
  heights: usize,
  restHeights: usize,
  efforts: usize,
  pads: usize,
  padding: f32,
  looks: usize,
  sways: usize,
): void {
  for (let v: u32 = 0; v < count; v++) {
    const at = record(shell, v, L.SHELL_STRIDE);
    const taps = record(at, L.SHELL_TAPS, 1);
    let effort = splat(0);
    let sway = splat(0);
    for (let i: u32 = 0; i < 4; i++) {
      effort = addProduct(effort, floats(at, 4 * L.SHELL_MUSCLE_SHARES + i), quad(efforts, load<u8>(taps + i)));
      sway = addProduct(sway, floats(at, 4 * L.SHELL_PAD_SHARES + i), quad(pads, load<u8>(taps + 4 + i)));
    }
    const shape = quad(at, L.SHELL_SHAPE);
    const through: f32 = 1 / (1 + padding * load<f32>(taps + 8));
    const risen = load<f32>(taps + 12) * (load<f32>(heights + 4 * v) - load<f32>(restHeights + 4 * v));
    const shown = xOf(effort);
    const height = through * (risen - yOf(effort) * yOf(shape) + shown * xOf(shape));
    setQuad(looks, v, f32x4(height, height, lower(1, shown * wOf(shape)), lower(1, shown * through * zOf(shape))));
    setQuad(sways, v, sway);
  }
}
