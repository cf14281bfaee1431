import type { EntityId } from 'bitecs';
import { once } from '../../core/once.ts';
import { mapLines } from '../anatomy/retarget.ts';
import type { World } from '../world.ts';
import type { Flesh, FleshModel } from './flesh.ts';
import type { LearnedModel } from './learned-model.ts';
import { Predictor } from './predictor.ts';
import type { Envelope } from './shell.ts';

/** @param fitSkin Fits the model's own skin to the figure, with so many metres of fat. */
export function learnedFleshModel(model: LearnedModel, fitSkin: (skin: Envelope, fat: number) => Envelope): FleshModel {
  const { shell } = model;
  const predictor = new Predictor(model);
  const skins = new Map<number, Promise<Envelope>>();
  return {
    shell,
    clearsBuiltInSkin: false,
    builtInSkin: (fat) => once(skins, fat, async () => fitSkin(model.skin, fat)),
    restHeights: async (poses) => predictor.predict(poses, new Float32Array(shell.muscles.length)).heights.slice(),
    fleshOf: async (world, character) => new LearnedFlesh(world, character, model, predictor),
  };
}

class LearnedFlesh implements Flesh {
  private readonly lines: readonly (readonly number[])[];
  private readonly means: Float32Array;
  private trust = 1;

  constructor(
    private readonly world: World,
    private readonly character: EntityId,
    model: LearnedModel,
    private readonly predictor: Predictor,
  ) {
    this.lines = mapLines(model.shell, world.components.Skeleton.figure[character]);
    this.means = new Float32Array(this.lines.length);
  }

  get presence(): number {
    const { Learned } = this.world.components;
    return Learned.model[this.character] ? Learned.presence[this.character] : 0;
  }

  get confidence(): number {
    return this.trust;
  }

  get activations(): Float32Array {
    const { lines, means } = this;
    const { Character, Tendon } = this.world.components;
    const tendons = Character.tendons[this.character];
    for (let muscle = 0; muscle < means.length; muscle++) {
      let sum = 0;
      for (const line of lines[muscle]) sum += Tendon.activation[tendons[line]];
      means[muscle] = sum > 0 ? Math.min(1, sum / lines[muscle].length) : 0;
    }
    return means;
  }

  heights(efforts: Float32Array): Float32Array {
    const { heights, trust } = this.predictor.predict(this.world.components.Display.poses[this.character], efforts);
    this.trust = trust;
    return heights;
  }
}
