import { MAX_MEGABYTES } from '../../../api/limits.ts';
import { checkSize, type Platform } from '../../../api/platform.ts';
import { InputError } from '../../../engine/core/errors.ts';
import { readGltfJson } from '../../../engine/formats/gltf-document.ts';
import { element } from './notices.ts';

export const SLOTS = ['clip', 'character'] as const;

export type Slot = (typeof SLOTS)[number];

/** What the user has dropped on the page. Each slot holds a main file, and then those that it names. */
export type DroppedFiles = Partial<Record<Slot, readonly File[]>>;

const MAIN_FILE = /\.(bvh|json|glb|gltf|vrma?)$/i;

/** Takes files that are dropped on a slot's half of the window, or chosen with its button. None clears the slot. */
export function watchFiles(onFiles: (slot: Slot, files: readonly File[]) => void): void {
  const zones = element('drop');
  const take = (slot: Slot, list: Iterable<File>) => {
    const files = [...list].sort((a, b) => Number(MAIN_FILE.test(b.name)) - Number(MAIN_FILE.test(a.name)));
    // A BVH file can be nothing else, wherever it lands.
    if (files.length > 0) onFiles(/\.bvh$/i.test(files[0].name) ? 'clip' : slot, files);
  };
  addEventListener('dragenter', ({ dataTransfer }) => {
    zones.hidden = !dataTransfer?.types.includes('Files');
  });
  zones.ondragleave = ({ relatedTarget }) => {
    zones.hidden = !relatedTarget;
  };
  zones.ondragover = (event) => event.preventDefault();
  zones.ondrop = (event) => {
    event.preventDefault();
    zones.hidden = true;
    take(event.clientX < innerWidth / 2 ? 'clip' : 'character', event.dataTransfer?.files ?? []);
  };
  for (const slot of SLOTS) {
    const input = element<HTMLInputElement>(`${slot}-file`);
    input.onchange = (event) => {
      event.stopPropagation();
      take(slot, input.files ?? []);
      // So that the same file can be chosen again, once it has been saved anew.
      input.value = '';
    };
    element(`${slot}-clear`).onclick = () => onFiles(slot, []);
  }
}

export function showFileNames(files: DroppedFiles): void {
  for (const slot of SLOTS) {
    element(`${slot}-name`).textContent = files[slot]?.[0].name ?? 'Choose or drop…';
    element(`${slot}-clear`).hidden = !files[slot];
  }
}

/** The names of a glTF file's animations. Any other file has none, and what is wrong with it is told when it is loaded. */
export async function listAnimations(file: File | undefined): Promise<string[]> {
  if (!file || !/\.(glb|gltf|vrma?)$/i.test(file.name) || file.size > 1e6 * MAX_MEGABYTES.mesh) return [];
  try {
    const { animations } = readGltfJson(new Uint8Array(await file.arrayBuffer())) as {
      animations: { name?: string }[];
    };
    return animations.map(({ name }, index) => `${name || index}`);
  } catch {
    return [];
  }
}

/** The path by which `withDroppedFiles` knows a slot's main file. It reads well in a message. */
export function pathOf(files: DroppedFiles, slot: Slot): string | undefined {
  return files[slot] && prefixOf(slot) + files[slot][0].name;
}

/** A platform that also reads these files. They never leave the page. */
export function withDroppedFiles(platform: Platform, files: DroppedFiles): Platform {
  const slotOf = (path: string) => SLOTS.find((slot) => path.startsWith(prefixOf(slot)));
  return {
    ...platform,
    resolve(reference, from) {
      const slot = slotOf(from);
      // A drop keeps no folders.
      return slot ? prefixOf(slot) + reference.split(/[\\/]/).at(-1) : platform.resolve(reference, from);
    },
    async read(path, maxMegabytes) {
      const slot = slotOf(path);
      if (!slot) return platform.read(path, maxMegabytes);
      const file = files[slot]?.find(({ name }) => path === prefixOf(slot) + name);
      if (!file)
        throw new InputError(path, 'it was not among the files', 'Drop it together with the one that names it.');
      checkSize(path, file.size, maxMegabytes);
      return new Uint8Array(await file.arrayBuffer());
    },
  };
}

const prefixOf = (slot: Slot): string => `Your ${slot} `;
