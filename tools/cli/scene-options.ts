import { type Command, InvalidArgumentError, Option } from 'commander';
import { SKIN_RANGES } from '../../api/limits.ts';
import type { SceneOverrides } from '../../api/scene.ts';
import { type JointMap, ROLES, UP_AXES } from '../../engine/authoring/rig/roles.ts';
import { BACKEND_CHOICES } from '../../engine/simulation/tissue/backend.ts';
import { QUALITIES, TIERS } from '../../engine/simulation/tissue/quality.ts';
import { FPS, MAX_SECONDS, MAX_THREADS, SKELETONS } from '../../scenes/schema.ts';
import { integerIn, numberIn } from './numbers.ts';

export interface SceneOptions extends SceneOverrides {
  readonly json?: boolean;
  /** The velocity that playable characters are given, x and z, m/s. */
  readonly move?: readonly [number, number];
  readonly skin?: boolean;
  /** The path of a rigged glTF file. */
  readonly character?: string;
  readonly characterMap?: JointMap;
  readonly fat?: number;
  readonly gain?: number;
  readonly jiggle?: number;
}

/** A command that takes a scene, with the options that choose its body and its clip. */
export function sceneCommand(program: Command, name: string, clip = clipOption()): Command {
  return program
    .command(name)
    .argument('<scene>', 'a JSON scene, or the name of a shipped one')
    .addOption(clip)
    .option('--range <a:b>', "the clip's first and last frames to use, counted from 0", parseRange)
    .option('--fps <rate>', "the clip's frames a second, in place of what its file says", numberIn(FPS.least, FPS.most))
    .option('--loop', 'repeat the clip, even if it does not end as it began')
    .option(
      '--map <role=name>',
      "which of the clip's joints has a role, such as leftHand=Paw_L; may be repeated",
      parseMap,
    )
    .addOption(new Option('--up <axis>', "which of the clip's axes is up (default: judged from it)").choices(UP_AXES))
    .option('--strength <x>', "scale every muscle's peak force", numberIn(0, 100))
    .option('--threads <n>', 'CPU threads (default: one a core)', integerIn(1, MAX_THREADS))
    .option('--json', 'print one JSON object, and nothing else');
}

/** A command that also steps its scene. */
export function steppingCommand(program: Command, name: string, clip = clipOption()): Command {
  const { fat, gain, jiggle } = SKIN_RANGES;
  return sceneCommand(program, name, clip)
    .option(
      '--seconds <s>',
      "simulated time (default: the scene's, else one pass of its clip)",
      numberIn(0.01, MAX_SECONDS),
    )
    .addOption(
      new Option('--skeleton <kind>', 'moved by its muscles, posed by the clip, or with an assist').choices(SKELETONS),
    )
    .option('--controller <file>', 'another controller, as `train` wrote it')
    .option('--learned-model <file>', 'another model for --quality learned, as `distill` wrote it')
    .addOption(backendOption())
    .addOption(qualityOption())
    .option('--no-tissue', 'the skeleton and line muscles only')
    .option('--skin', "put on the built-in human's skin, as --fat, --gain and --jiggle also do")
    .option('--character <file>', 'a rigged glTF character to put the muscles in')
    .option('--character-map <role=name>', "which of the character's joints has a role; may be repeated", parseMap)
    .option('--fat <metres>', `fat under the skin (default: ${fat.usual})`, numberIn(0, fat.most))
    .option('--gain <x>', `scale the muscles' motion in the skin (default: ${gain.usual})`, numberIn(0, gain.most))
    .option(
      '--jiggle <x>',
      `scale the sway of fat and relaxed muscle (default: ${jiggle.usual})`,
      numberIn(0, jiggle.most),
    );
}

export function clipOption(): Option {
  const meaning = 'another clip: BVH, glTF (FILE#NAME picks an animation), or key poses as JSON';
  return new Option('--clip <file>', meaning).argParser((file, earlier?: string) => {
    if (earlier !== undefined)
      throw new InvalidArgumentError(`This command plays one clip, and has ${earlier} already.`);
    return file;
  });
}

export function backendOption(): Option {
  const meaning = 'where the tissue runs: auto takes a hardware WebGPU adapter, else WASM SIMD';
  return new Option('--backend <kind>', meaning).choices(BACKEND_CHOICES);
}

export function qualityOption(): Option {
  return new Option('--quality <level>', 'a learned model of the muscles, or how finely they are meshed').choices(
    TIERS,
  );
}

export function solverQualityOption(): Option {
  return new Option('--quality <level>', 'how finely the muscles are meshed').choices(QUALITIES);
}

export function moveOption(): Option {
  return new Option('--move <x,z>', 'the velocity for a playable character, m/s, such as 0,1.4').argParser((text) => {
    const velocity = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
    if (velocity.length === 2 && velocity.every(Number.isFinite)) return velocity;
    throw new InvalidArgumentError('Give two numbers, such as 0,1.4.');
  });
}

function parseRange(text: string): [number, number] {
  const [, first, last] = text.match(/^(\d+):(\d+)$/) ?? [];
  if (!last) throw new InvalidArgumentError('Give two frame numbers, such as 10:130.');
  return [Number(first), Number(last)];
}

function parseMap(text: string, earlier: JointMap = {}): JointMap {
  const role = ROLES.find((known) => text.startsWith(`${known}=`));
  if (!role) throw new InvalidArgumentError(`Give ROLE=NAME, with one of ${ROLES.join(', ')}.`);
  return { ...earlier, [role]: text.slice(role.length + 1) };
}
