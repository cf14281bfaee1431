import { DataTexture, LinearFilter, SRGBColorSpace, Vector3 } from 'three';
import { type Colour, FULL_STRAIN, muscleColour, strainColour } from '../palette.ts';

export type Colouring = 'activation' | 'strain';

const COLUMNS = 256;
/** Belly, tendon, highlight. */
const ROWS = 3;
const HIGHLIGHT: Colour = [0.15, 0.85, 0.7];

/** A muscle's vertex looks its colour up at u = `gains` · (strain, activation, 1). */
const COLOURINGS: Record<Colouring, { gains: Vector3; colourAt: (u: number) => Colour }> = {
  activation: { gains: new Vector3(0, 1, 0), colourAt: muscleColour },
  strain: { gains: new Vector3(0.5 / FULL_STRAIN, 0, 0.5), colourAt: (u) => strainColour((2 * u - 1) * FULL_STRAIN) },
};

/** The colours of muscle as a texture, which serves a plain material and a node material alike. */
export class ColourRamp {
  private readonly pixels = new Uint8Array(4 * COLUMNS * ROWS);
  readonly texture = new DataTexture(this.pixels, COLUMNS, ROWS);
  readonly gains = new Vector3();
  private painted: Colouring | undefined;

  constructor() {
    this.texture.colorSpace = SRGBColorSpace;
    this.texture.minFilter = this.texture.magFilter = LinearFilter;
  }

  paint(colouring: Colouring): void {
    if (colouring === this.painted) return;
    const { gains, colourAt } = COLOURINGS[colouring];
    for (let column = 0; column < COLUMNS; column++) {
      for (const [row, colour] of [colourAt(column / (COLUMNS - 1)), muscleColour(0, 1), HIGHLIGHT].entries()) {
        const channels = [...colour, 1].map((channel) => Math.round(255 * channel));
        this.pixels.set(channels, 4 * (row * COLUMNS + column));
      }
    }
    this.gains.copy(gains);
    this.texture.needsUpdate = true;
    this.painted = colouring;
  }
}

/** The v at which a vertex looks its colour up. */
export function rampRow(tendonShare: number, highlighted: boolean): number {
  return (0.5 + (highlighted ? 2 : tendonShare)) / ROWS;
}
