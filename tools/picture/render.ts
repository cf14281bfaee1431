import { PNG } from 'pngjs';
import { vertexNormals } from '../../engine/core/geometry/triangles.ts';
import { aimCamera, type Camera, type View } from './camera.ts';
import { floorShade } from './floor.ts';
import { light, openness } from './lighting.ts';
import type { PictureMesh } from './mesh.ts';
import { createRaster, drawTriangles, project } from './raster.ts';

export type { PictureMesh, View };

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** RGBA, rows from the top. */
  readonly pixels: Uint8ClampedArray;
}

const BACKGROUND = 0.957;
/** The share of a clear mesh's colour in what is behind it. */
const TINT = 0.35;
const DEFAULT_SIZE = [640, 800] as const;

/** Draws with four samples a pixel. A dark seam runs wherever two meshes meet, so pass each muscle as its own. */
export function renderPicture(meshes: readonly PictureMesh[], view: View = {}): Picture {
  const [width, height] = view.size ?? DEFAULT_SIZE;
  const raster = createRaster(2 * width, 2 * height);
  const points = meshes.map(({ positions }) => positions);
  const camera = aimCamera(view, raster.width, raster.height, points);
  const seen = meshes.map((mesh) => see(mesh, camera));
  const tints = meshes.some(({ clear }) => clear) ? createRaster(raster.width, raster.height) : undefined;
  for (const [i, { projected, triangles }] of seen.entries()) {
    drawTriangles((meshes[i].clear && tints) || raster, i, projected, triangles);
  }
  const opaque = meshes.filter(({ clear }) => !clear);

  const openAt = openness(raster, camera.pixelsPerMetre);
  const floorAt =
    view.floor !== undefined && camera.back[1] > 0
      ? floorShade(opaque, view.floor, camera, raster.width, raster.height)
      : () => 1;
  const sums = new Float32Array(4 * width * height);
  const colour = new Float64Array(3);
  for (let y = 0, sample = 0; y < raster.height; y++) {
    for (let x = 0; x < raster.width; x++, sample++) {
      const mesh = raster.mesh[sample];
      if (mesh < 0) colour[0] = colour[1] = colour[2] = BACKGROUND * floorAt(x, y);
      else shade(seen[mesh], raster.corner[sample], x, y, openAt(x, y), colour);
      if (tints && tints.depth[sample] > raster.depth[sample]) {
        const { colours } = meshes[tints.mesh[sample]];
        for (let channel = 0; channel < 3; channel++) colour[channel] += TINT * (colours[channel] - colour[channel]);
      }
      const pixel = 4 * ((y >> 1) * width + (x >> 1));
      for (let channel = 0; channel < 3; channel++) sums[pixel + channel] += (255 / 4) * Math.min(1, colour[channel]);
      sums[pixel + 3] = 255;
    }
  }
  return { width, height, pixels: new Uint8ClampedArray(sums) };
}

/** Lays pictures out in rows of `columns`, each in a tile the size of the largest. */
export function tilePictures(pictures: readonly Picture[], columns = pictures.length): Picture {
  const tileWidth = Math.max(...pictures.map(({ width }) => width));
  const tileHeight = Math.max(...pictures.map(({ height }) => height));
  const [width, height] = [columns * tileWidth, Math.ceil(pictures.length / columns) * tileHeight];
  const pixels = new Uint8ClampedArray(4 * width * height).fill(255 * BACKGROUND);
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  for (const [i, picture] of pictures.entries()) {
    const start = Math.floor(i / columns) * tileHeight * width + (i % columns) * tileWidth;
    for (let row = 0; row < picture.height; row++) {
      const line = picture.pixels.subarray(4 * row * picture.width, 4 * (row + 1) * picture.width);
      pixels.set(line, 4 * (start + row * width));
    }
  }
  return { width, height, pixels };
}

export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  const png = new PNG({ width, height });
  png.data.set(pixels);
  return PNG.sync.write(png, { colorType: 2, filterType: 4, deflateLevel: 6, deflateStrategy: 0 });
}

interface SeenMesh {
  readonly triangles: Uint32Array;
  readonly colours: ArrayLike<number>;
  readonly projected: Float32Array;
  /** Unit vectors in the view. */
  readonly normals: Float32Array;
}

function see(mesh: PictureMesh, { right, up, back, projection }: Camera): SeenMesh {
  const { triangles, colours, positions } = mesh;
  const turn = [right, up, back].map((axis) => [...axis, 0]);
  const normals = project(turn, vertexNormals(mesh));
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[i + axis] /= length;
  }
  return { triangles, colours, projected: project(projection, positions), normals };
}

function shade(mesh: SeenMesh, corner: number, x: number, y: number, open: number, out: Float64Array): void {
  const { triangles, colours, projected, normals } = mesh;
  const a = 3 * triangles[corner];
  const b = 3 * triangles[corner + 1];
  const c = 3 * triangles[corner + 2];
  const wa = edgeWeight(projected, b, c, x, y);
  const wb = edgeWeight(projected, c, a, x, y);
  const wc = edgeWeight(projected, a, b, x, y);
  for (let i = 0; i < 3; i++) {
    out[i] =
      colours.length === 3
        ? colours[i]
        : (wa * colours[a + i] + wb * colours[b + i] + wc * colours[c + i]) / (wa + wb + wc);
  }
  // Rows run downwards, so the weights of a triangle that faces the eye are negative; those of its back flip the normal.
  const nx = -(wa * normals[a] + wb * normals[b] + wc * normals[c]);
  const ny = -(wa * normals[a + 1] + wb * normals[b + 1] + wc * normals[c + 1]);
  const nz = -(wa * normals[a + 2] + wb * normals[b + 2] + wc * normals[c + 2]);
  const length = Math.sqrt(nx * nx + ny * ny + nz * nz) || 1;
  light(out, nx / length, ny / length, Math.abs(nz) / length, open);
}

/** Twice the signed area that the pixel spans with the edge from offset `a` to offset `b`. */
const edgeWeight = (p: Float32Array, a: number, b: number, x: number, y: number): number =>
  (p[a] - x) * (p[b + 1] - y) - (p[a + 1] - y) * (p[b] - x);
