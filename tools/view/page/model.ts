import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { LoadingManager, type Material, Mesh, type Object3D, Texture } from 'three/webgpu';
import type { Platform } from '../../../api/platform.ts';
import { markHumanBones } from '../../../api/three/skin-model.ts';
import { readCharacterFiles } from '../character-files.ts';
import { addDecoders } from './decoders.ts';
import { showWarning } from './notices.ts';

/** A user's character, with its materials. Nothing is fetched for it but what the platform reads. */
export async function loadModel(platform: Platform, file: string): Promise<Object3D> {
  const { bytes, siblings } = await readCharacterFiles(platform, file);
  const urls = new Map([...siblings].map(([uri, own]) => [uri, URL.createObjectURL(new Blob([own.slice()]))]));
  const manager = new LoadingManager().setURLModifier((uri) => {
    if (/^(data|blob):/.test(uri)) return uri;
    if (!urls.has(uri)) showWarning(`${file}: it is drawn without ${uri}, which was not found.`);
    return urls.get(uri) ?? 'data:,';
  });
  const loader = new GLTFLoader(manager);
  const release = await addDecoders(loader, bytes);
  try {
    const gltf = await loader.parseAsync(bytes.slice().buffer, '');
    const scene = markHumanBones(gltf);
    scene.name = file;
    for (const mesh of meshesOf(scene)) mesh.castShadow = mesh.receiveShadow = true;
    return scene;
  } finally {
    release();
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

export function disposeModel(model: Object3D): void {
  for (const { geometry, material } of meshesOf(model)) {
    const materials: Material[] = [material].flat();
    const textures = materials.flatMap(Object.values).filter((value) => value instanceof Texture);
    for (const owned of [geometry, ...materials, ...textures]) owned.dispose();
  }
}

const meshesOf = (model: Object3D): Mesh[] =>
  model.getObjectsByProperty('isMesh', true).filter((part) => part instanceof Mesh);
