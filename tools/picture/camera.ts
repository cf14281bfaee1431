import { perAxis } from '../../engine/core/geometry/triangles.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';
import { type Projection, project } from './raster.ts';

/** An orthographic view. What is left out of `centre` and `height` is fitted to the meshes. */
export interface View {
  /** Degrees about +Y: 0 looks at the front from +Z, and 90 at the body's left from +X. */
  readonly azimuth?: number;
  /** Degrees above the horizon. */
  readonly elevation?: number;
  readonly centre?: Vec3;
  /** Metres from the bottom of the picture to the top. */
  readonly height?: number;
  /** Width and height in pixels. */
  readonly size?: readonly [number, number];
  /** The y of a floor that takes a soft shadow. It shows from any elevation above 0. */
  readonly floor?: number;
}

export interface Camera {
  readonly centre: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  /** Towards the eye. */
  readonly back: Vec3;
  readonly pixelsPerMetre: number;
  readonly projection: Projection;
}

const FIT_MARGIN = 1.08;

export function aimCamera(view: View, width: number, height: number, points: readonly ArrayLike<number>[]): Camera {
  const [turn, tilt] = [view.azimuth ?? 0, view.elevation ?? 0].map((degrees) => (degrees * Math.PI) / 180);
  const right: Vec3 = [Math.cos(turn), 0, -Math.sin(turn)];
  const up: Vec3 = [-Math.sin(tilt) * Math.sin(turn), Math.cos(tilt), -Math.sin(tilt) * Math.cos(turn)];
  const back: Vec3 = [Math.cos(tilt) * Math.sin(turn), Math.sin(tilt), Math.cos(tilt) * Math.cos(turn)];
  const { centre, metres } =
    view.centre && view.height
      ? { centre: view.centre, metres: view.height }
      : fit(view, [right, up, back], width / height, points);
  const pixelsPerMetre = height / metres;
  const row = (axis: Vec3, scale: number, middle: number) => [
    ...axis.map((value) => value * scale),
    middle - scale * dot(axis, centre),
  ];
  const projection = [
    row(right, pixelsPerMetre, (width - 1) / 2),
    row(up, -pixelsPerMetre, (height - 1) / 2),
    row(back, 1, 0),
  ];
  return { centre, right, up, back, pixelsPerMetre, projection };
}

function fit(view: View, axes: readonly Vec3[], aspect: number, points: readonly ArrayLike<number>[]) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  const projection = axes.map((axis) => [...axis, 0]);
  for (const positions of points) {
    const seen = project(projection, positions);
    for (let i = 0; i < seen.length; i++) {
      if (seen[i] < low[i % 3]) low[i % 3] = seen[i];
      if (seen[i] > high[i % 3]) high[i % 3] = seen[i];
    }
  }
  const centre =
    view.centre ?? perAxis((i) => axes.reduce((sum, axis, k) => sum + (axis[i] * (low[k] + high[k])) / 2, 0));
  const reach = (k: number) => Math.max(high[k] - dot(axes[k], centre), dot(axes[k], centre) - low[k]);
  return { centre, metres: view.height ?? 2 * FIT_MARGIN * Math.max(reach(1), reach(0) / aspect) };
}

const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
