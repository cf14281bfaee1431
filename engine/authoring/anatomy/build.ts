import { MeshoptSimplifier } from 'meshoptimizer';
import type { Surface } from '../../core/geometry/surface.ts';
import { joinSurfaces } from '../../core/geometry/surface-edits.ts';
import { surfaceArea } from '../../core/geometry/triangles.ts';
import { sum } from '../../core/math.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { Quality } from '../../simulation/tissue/quality.ts';
import { bonesPulledOn, findAttachments } from './attachments.ts';
import { selectBoneSurfaces, shapeBone } from './bones.ts';
import { type AnatomyDescription, anatomyDescriptionSchema } from './description.ts';
import { matchLines, placeLines } from './line-match.ts';
import { findLinks } from './links.ts';
import { withBothSides } from './names.ts';
import { type Part, selectParts } from './parts.ts';
import { buildRig, findExtremities } from './rig.ts';
import { checkScale } from './scale.ts';
import { simplify } from './simplify.ts';
import { TUNING } from './tuning.ts';
import { buildVolume } from './volume.ts';

export interface BodySource {
  readonly description: AnatomyDescription;
  readonly surfaces: readonly Surface[];
  readonly figure: Figure;
  /** How messages name the description. */
  readonly file?: string;
  /** A last change to the built body. */
  readonly finish?: (body: Body) => Body;
}

export interface BuildOptions {
  readonly quality: Quality;
  /** `share` grows from 0 to 1. */
  readonly onProgress?: (share: number, step: string) => void;
  readonly onWarning?: (message: string) => void;
}

/** The share of the work that is done when each step starts, and when it ends. */
const STEPS = {
  'sampling muscles': [0, 0.15],
  'shaping bones': [0.15, 0.3],
  'attaching muscles': [0.3, 0.35],
  'meshing muscles': [0.35, 0.9],
  'linking neighbours': [0.9, 0.95],
  'simplifying bones': [0.95, 1],
} as const;

/** Turns named surfaces into a body that the figure can drive. The same input always gives the same body. */
export async function buildBody(input: BodySource & BuildOptions): Promise<Body> {
  const { surfaces, figure, quality, file = 'anatomy', onProgress = () => {}, onWarning: warn = () => {} } = input;
  const report = (step: keyof typeof STEPS, done = 0) =>
    onProgress(STEPS[step][0] * (1 - done) + STEPS[step][1] * done, step);
  const each = <Item, Result>(
    step: keyof typeof STEPS,
    items: readonly Item[],
    make: (item: Item, i: number) => Result,
  ) =>
    items.map((item, i) => {
      report(step, (i + 1) / items.length);
      return make(item, i);
    });

  await MeshoptSimplifier.ready;
  const anatomy = withBothSides(anatomyDescriptionSchema.parse(input.description));
  checkScale(anatomy, surfaces, file);
  const rig = buildRig(anatomy, figure, file);
  const boneParts = selectBoneSurfaces(anatomy.bones, surfaces, file);

  report('sampling muscles');
  const parts = selectParts(
    anatomy,
    surfaces.filter((surface) => !boneParts.some((own) => own.includes(surface))),
    file,
  );
  const matches = matchLines(parts, placeLines(figure, rig), anatomy.aliases);
  const bones = each('shaping bones', anatomy.bones, (entry, bone) => shapeBone(entry, boneParts[bone]));
  const attachments = each('attaching muscles', parts, (part, i) =>
    findAttachments(part, matches[i], { bones, parts, warn }),
  );

  const resolution = TUNING.resolutions[quality];
  const tets = shareOut(anatomy.bodyShare * resolution.tets, parts.map(tetDemand));
  const triangles = shareOut(anatomy.bodyShare * resolution.muscleTriangles, parts.map(areaOf));
  const setting = { rig, bones, sheathed: findExtremities(rig, figure), quality };
  const volumes = each('meshing muscles', parts, (part, i) => {
    const rigging = { attachments: attachments[i], ends: bonesPulledOn(part, i, attachments), lines: matches[i].lines };
    return buildVolume({ part, ...rigging, tets: tets[i], triangles: triangles[i] }, setting);
  });

  report('linking neighbours');
  const links = findLinks(volumes, bones.length, resolution.linkPatch);
  const joined = boneParts.map((own, bone) => joinSurfaces(rig.bones[bone].name, own));
  const boneTriangles = shareOut(anatomy.bodyShare * resolution.boneTriangles, joined.map(surfaceArea));
  const boneSurfaces = each('simplifying bones', joined, (surface, bone) =>
    simplify(surface, boneTriangles[bone], resolution.surfaceError),
  );
  const muscles = volumes.map(({ muscle }) => muscle);
  const body = { quality, rig, boneSurfaces, fields: bones.map(({ field }) => field), muscles, links };
  return input.finish?.(body) ?? body;
}

const areaOf = ({ samples }: Part): number => sum(samples.areas);

const tetDemand = (part: Part): number =>
  (part.rule.tetWeight ?? 1) * (part.volume * areaOf(part)) ** TUNING.tetExponent;

function shareOut(total: number, demands: readonly number[]): number[] {
  const demanded = sum(demands);
  return demands.map((demand) => demand && Math.round((total * demand) / demanded));
}
