import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { openPage, pageRunning, serveFolder } from '../testing/browser.ts';
import { scratchFolder } from '../testing/cli.ts';
import { mannequin, withFlexing, writeGlb } from '../testing/mannequin.ts';

const firstCode = (file: string) => readFileSync(file, 'utf8').match(/```js\n(.*?)```/s)?.[1];

/** What the guide takes a game to have. The test turns its loop, and only the last frame is drawn. */
const BEFORE = `import { PerspectiveCamera, Scene, Vector3, WebGLRenderer } from 'three';
  import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
  const gltf = await new GLTFLoader().loadAsync('hero.glb');
  const [scene, camera, webgl] = [new Scene().add(gltf.scene), new PerspectiveCamera(), new WebGLRenderer()];
  camera.position.z = 3;
  const renderer = { setAnimationLoop: (loop) => (renderer.loop = loop), render() {} };
  const upper = gltf.scene.getObjectByName('upper');
  const vertices = () => {
    const { position } = upper.geometry.attributes;
    return Array.from({ length: position.count }, (_, i) => new Vector3().fromBufferAttribute(position, i));
  };
  const rest = vertices();`;

const AFTER = `const [hero] = runtime.characters;
  const reach = () => Math.hypot(...hero.jointPosition('leftHand').map((x, i) => x - hero.jointPosition('leftUpperArm')[i]));
  const [straight, start] = [reach(), performance.now()];
  for (let frame = 0; frame < 30; frame++) renderer.loop(start + (1000 * frame) / 60);
  webgl.render(scene, camera);
  // Elbows bend by weights of the skin's own, which slide a vertex round the joint. There, it is to keep its distance.
  const fromElbow = ({ x, y, z }) => Math.hypot(Math.abs(x) - 0.36, y - 0.84, z);
  let [moved, pinched] = [0, 0];
  for (const [i, vertex] of vertices().entries()) {
    if (fromElbow(rest[i]) > 0.1) moved = Math.max(moved, vertex.distanceTo(rest[i]));
    else pinched = Math.max(pinched, Math.abs(fromElbow(upper.applyBoneTransform(i, vertex)) - fromElbow(rest[i])));
  }
  const refusal = await (async () => gltf.scene.clone())().catch((error) => error.message);
  window.result = { quality: hero.quality, bent: reach() / straight, moved, pinched, drawn: webgl.info.render.calls, refusal };`;

/** The builder, the mesher, the solver on either back end, any WGSL, MuJoCo, and the workers, which hold copies of those. */
const HEAVY =
  /authoring\/(anatomy\/build|meshing\/|skin\/build-shell)|tissue\/(cpu\/backend|gpu\/)|tissue-wasm|-wgsl|@mujoco|embedded:worker/;

test("the guide's first lines move a mixer's character, for under 2 MB and with no solver", async (context) => {
  const lines = firstCode('docs/guide/getting-started.md');
  expect(firstCode('README.md')).toBe(lines);
  const { page, errors } = await openPage(context, { size: [64, 64] });
  const outdir = scratchFolder();
  const stdin = { contents: [BEFORE, lines, AFTER].join('\n'), resolveDir: '.' };
  const settings = { bundle: true, splitting: true, format: 'esm', minify: true, metafile: true } as const;
  const { metafile } = await build({ stdin, outdir, ...settings });
  writeFileSync(join(outdir, 'index.html'), pageRunning('stdin.js'));
  writeFileSync(join(outdir, 'hero.glb'), await writeGlb(withFlexing(mannequin())));
  const fetched = new Set<string>();
  page.on('request', (request) => fetched.add(basename(request.url())));
  await page.goto(await serveFolder(context, outdir));
  const failed = page.waitForEvent('pageerror').then((error) => Promise.reject(error));
  const result = await (await Promise.race([page.waitForFunction('window.result'), failed])).jsonValue();
  expect(errors).toEqual([]);
  expect(result).toMatchObject({ quality: 'learned', refusal: expect.stringContaining('Clone it first') });
  // Two bones of about one length, 1.8 radians out of line, span cos 0.9 of their sum.
  expect(result.bent).toBeCloseTo(Math.cos(0.9), 1);
  expect(result.moved).toBeGreaterThan(0.002);
  expect(result.moved).toBeLessThan(0.06);
  expect(result.pinched).toBeLessThan(0.03);
  expect(result.drawn).toBeGreaterThan(0);

  const scripts = Object.entries(metafile.outputs).filter(([path]) => fetched.has(basename(path)));
  const gzipped = (code: Uint8Array) => gzipSync(code).length;
  const bytes = scripts.reduce((sum, [path]) => sum + gzipped(readFileSync(path)), 0);
  const game = await build({ stdin: { ...stdin, contents: BEFORE }, outdir, ...settings, write: false });
  const megabytes = (bytes - gzipped(game.outputFiles[0].contents)) / 1e6;
  console.info(`Learned muscles add ${megabytes.toFixed(2)} MB to a page, gzipped.`);
  expect(megabytes).toBeLessThan(2);
  // In the package's chunks, esbuild heads each module with its path.
  const chunks = scripts.flatMap(([, { inputs }]) => Object.keys(inputs).filter((path) => path.startsWith('dist/')));
  const modules = chunks.flatMap((path) => readFileSync(path, 'utf8').match(/(?<=^\/\/ )\S+$/gm) ?? []);
  expect(modules).toContain('engine/simulation/skin/predictor.ts');
  expect(modules.filter((path) => HEAVY.test(path))).toEqual([]);
});
