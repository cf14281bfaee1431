import type { Quality } from '../../simulation/tissue/quality.ts';

interface Resolution {
  /** For a whole body. */
  readonly tets: number;
  readonly muscleTriangles: number;
  readonly boneTriangles: number;
  /** Metres: how far simplifying may move a surface, whatever the triangle budget. */
  readonly surfaceError: number;
  /** Metres between collision probes. */
  readonly probeSpacing: number;
  /** Metres: the side of the patch that one spring between neighbours stands for. */
  readonly linkPatch: number;
}

const resolutions: Record<Quality, Resolution> = {
  low: {
    tets: 30e3,
    muscleTriangles: 250e3,
    boneTriangles: 80e3,
    surfaceError: 1e-3,
    probeSpacing: 0.011,
    linkPatch: 0.03,
  },
  medium: {
    tets: 150e3,
    muscleTriangles: 400e3,
    boneTriangles: 150e3,
    surfaceError: 6e-4,
    probeSpacing: 0.006,
    linkPatch: 0.02,
  },
  high: {
    tets: 490e3,
    muscleTriangles: 600e3,
    boneTriangles: 250e3,
    surfaceError: 3e-4,
    probeSpacing: 0.006,
    linkPatch: 0.02,
  },
};

/** Every number that shapes a built body. Lengths are in metres. */
export const TUNING = {
  resolutions,
  /** Between the surface samples on which attachments and neighbours are found, at every quality. */
  sampleSpacing: 0.005,
  /** A muscle's share of the tets goes as (volume × area) to this power, so that small and thin ones get enough. */
  tetExponent: 0.33,
  leastTets: 24,
  /** The least fill that a tet conducts with, so that nearly empty ones still follow their neighbours. */
  fillFloor: 0.05,
  lines: {
    /** A line with the right name but farther than this, on average, is another muscle's. */
    reach: 0.15,
  },
  attachments: {
    /** A muscle touches a bone where it is within this of its closest approach. */
    contact: 0.004,
    /** The part of that contact which attaches: the share farthest from the other end. */
    share: 0.5,
    /** A closest approach beyond this is warned of. */
    farGap: 0.01,
    /** Pa/m, on at least `leastArea` m². */
    modulus: 1e9,
    leastArea: 1e-4,
  },
  /** How much of the muscle's mean direction is in each fibre; it decides where the gradient fades. */
  fibreMeanShare: 0.25,
  tendon: {
    /** Cross-sections, as shares of the belly's, below which it is all tendon and above which none. */
    sections: [0.15, 0.4],
    slice: 0.006,
    /** The least cosine between fibres and long axis for cross-sections to mean anything. */
    alignment: 0.7,
  },
  skin: {
    /** A bone heats the tissue nearest it by `heat / (distance + softening)²`. */
    heat: 2,
    softening: 0.01,
  },
  belly: {
    /** Pa. A spring is `modulus / thickness²` per volume, which holds thin tendons hard and leaves bellies free. */
    modulus: 1e4,
    leastThickness: 0.002,
    /** A separate tendon is broad enough to hold its own shape. */
    leastTendonThickness: 0.006,
    /** The reach over which thickness is averaged. */
    smoothing: 0.012,
    /** Muscles slide along their fibres more easily than across them. */
    alongShare: 0.2,
    /** How much is let go where two bones share a vertex equally, since skinning is at its worst there. */
    jointRelief: 0.95,
  },
  links: {
    reach: 0.006,
    /** Neighbours whose skin weights differ by more (L1) move apart, as an arm does from the ribs. */
    weightGap: 0.5,
    /** Smaller contacts, as a share of a patch, get no spring. */
    leastCover: 0.2,
    /** Pa/m: pressed together, pulled apart, sliding. */
    moduli: [5e6, 2e6, 1e5],
    weldModulus: 2e8,
    weldPatch: 0.015,
  },
  obstacles: {
    most: 8,
    /** Any bone this near at rest can be touched. */
    reach: 0.012,
    /** So can a bone this near that carries the muscle, or is jointed to one that does. */
    jointedReach: 0.06,
  },
} as const;
