import type { Camera } from './camera.ts';
import type { PictureMesh } from './mesh.ts';
import { createRaster, drawTriangles, project } from './raster.ts';

const MAP_SIZE = 192;
/** Metres that a shadow slides along x and z for each metre of height. */
const SLANT = [0.22, -0.16];
const TILE = 0.5;

/** The brightness of the floor at each pixel, 1 where it is plain background: a soft shadow, and faint tiles to show travel. */
export function floorShade(
  meshes: readonly PictureMesh[],
  floor: number,
  { centre, right, up, back, pixelsPerMetre }: Camera,
  width: number,
  height: number,
): (column: number, row: number) => number {
  const radius = (0.7 * Math.max(width, height)) / pixelsPerMetre;
  const texels = MAP_SIZE / (2 * radius);
  const shadow = shadowMap(meshes, floor, centre[0] - radius, centre[2] - radius, texels);
  return (column, row) => {
    const across = (column - width / 2) / pixelsPerMetre;
    const above = (height / 2 - row) / pixelsPerMetre;
    const along = (floor - centre[1] - above * up[1]) / back[1];
    const x = across * right[0] + above * up[0] + along * back[0];
    const z = across * right[2] + above * up[2] + along * back[2];
    const presence = 1 - (x * x + z * z) / (0.98 * radius) ** 2;
    if (!(presence > 0)) return 1;
    const darkTile = (Math.floor((x + centre[0]) / TILE) + Math.floor((z + centre[2]) / TILE)) & 1;
    const shade = bilinear(shadow, (x + radius) * texels, (z + radius) * texels);
    return 1 - presence * (presence * (0.04 + 0.035 * darkTile) + 0.45 * shade);
  };
}

/** 0 to 1, darkest under what is near the floor. */
function shadowMap(meshes: readonly PictureMesh[], floor: number, x: number, z: number, texels: number): Float32Array {
  const raster = createRaster(MAP_SIZE, MAP_SIZE);
  const projection = [
    [texels, texels * SLANT[0], 0, -texels * (x + floor * SLANT[0])],
    [0, texels * SLANT[1], texels, -texels * (z + floor * SLANT[1])],
    [0, -1, 0, floor],
  ];
  for (const { positions, triangles } of meshes) drawTriangles(raster, 0, project(projection, positions), triangles);
  let map: Float32Array = raster.depth.map((depth) =>
    depth === -Infinity ? 0 : 0.45 + 0.55 * Math.exp(Math.min(0, depth) / 0.15),
  );
  for (let pass = 0; pass < 16; pass++) {
    const [source, step] = [map, pass % 2 ? MAP_SIZE : 1];
    map = source.map((value, i) => (value + (source[i - step] ?? 0) + (source[i + step] ?? 0)) / 3);
  }
  return map;
}

function bilinear(map: Float32Array, x: number, y: number): number {
  const i = Math.floor(x) + MAP_SIZE * Math.floor(y);
  const near = map[i] + (x % 1) * (map[i + 1] - map[i]);
  const far = map[i + MAP_SIZE] + (x % 1) * (map[i + MAP_SIZE + 1] - map[i + MAP_SIZE]);
  return near + (y % 1) * (far - near);
}
