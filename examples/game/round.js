import { Vector3 } from 'three';
import { Bag } from './bag.js';
import { Cannon } from './cannon.js';
import { BAGS, BLOCKS, CANNON, DEPOT, WEIGHTS } from './level.js';

const HANDS = ['rightHand', 'leftHand'];
/** Metres from the hips, over the floor. */
export const REACH = 0.7;

/** The rules, which draw nothing: bring every weight to the depot. A fall sends those in hand back where they lay. */
export class Round {
  /** Builds the level round a playable character, and gives a function that starts a round afresh. */
  static async prepare(runtime, hero) {
    for (const { collider } of BLOCKS) runtime.addCollider(collider);
    const opening = await runtime.snapshot();
    return () => {
      // This puts back the player and its loads, and takes away the last round's bags.
      runtime.restore(opening);
      return new Round(runtime, hero);
    };
  }

  seconds = 0;
  falls = 0;
  isUpright = true;
  cannon = new Cannon(CANNON);
  weights = WEIGHTS.map((weight) => ({ ...weight, hand: undefined, isDelivered: false }));

  constructor(runtime, hero) {
    this.hero = hero;
    this.bags = BAGS.map((bag) => new Bag(runtime, bag));
  }

  get isWon() {
    return this.weights.every(({ isDelivered }) => isDelivered);
  }

  /** Call it before each `advance`. */
  update(seconds) {
    const { hero } = this;
    if (!this.isWon) this.seconds += seconds;
    for (const bag of this.bags) bag.update(seconds, hero.contacts);
    this.cannon.update(seconds, hero);
    if (this.isUpright && hero.state !== 'upright') this.falls++;
    this.isUpright = hero.state === 'upright';

    for (const weight of this.weights) {
      if (weight.hand && (!this.isUpright || this.isAt(DEPOT.position, DEPOT.radius))) this.letGo(weight);
      else if (!weight.hand && !weight.isDelivered && this.isUpright && this.isAt(weight.position)) this.take(weight);
    }
  }

  take(weight) {
    weight.hand = HANDS.find((hand) => this.weights.every((other) => other.hand !== hand));
    if (weight.hand) this.hero.carry(weight.hand, weight.kilograms);
  }

  letGo(weight) {
    this.hero.carry(weight.hand, 0);
    Object.assign(weight, { hand: undefined, isDelivered: this.isUpright });
  }

  isAt([x, , z], radius = REACH) {
    return new Vector3(...this.hero.jointPosition()).setY(0).distanceTo({ x, y: 0, z }) < radius;
  }
}
