import { Vector3 } from 'three';

/** Kilograms, metres, and m/s over the floor. */
export const BALL = { mass: 5, radius: 0.16, speed: 6 };
const RELOAD_SECONDS = 2.5;
const GRAVITY = 9.81;
/** The trunk as balls about these joints, of this radius in metres. */
const TRUNK = { bones: ['hips', 'chest', 'neck'], radius: 0.17 };
const BOUNCE = 0.3;

/** Lobs a medicine ball at where the player is. The ball is no collider: the game finds its hit, and calls `push`. */
export class Cannon {
  /** The way that it last fired. */
  aim = new Vector3(1, 0.5, 0);
  velocity = new Vector3();
  reloading = 0;

  constructor({ position, range }) {
    this.position = new Vector3(...position);
    this.ball = this.position.clone();
    this.range = range;
  }

  update(seconds, hero) {
    this.reloading -= seconds;
    if (this.reloading > 0) this.fly(seconds, hero);
    else this.fire(hero);
  }

  fire(hero) {
    this.ball.copy(this.position);
    const way = new Vector3(...hero.jointPosition('chest')).sub(this.position);
    if (way.length() > this.range || hero.state !== 'upright') return;
    const flight = way.length() / BALL.speed;
    this.velocity.copy(way).divideScalar(flight).y += (GRAVITY * flight) / 2;
    this.aim.copy(this.velocity);
    this.reloading = RELOAD_SECONDS;
  }

  fly(seconds, hero) {
    const { ball, velocity } = this;
    ball.addScaledVector(velocity, seconds).y -= (GRAVITY * seconds ** 2) / 2;
    velocity.y -= GRAVITY * seconds;
    if (ball.y < BALL.radius) {
      ball.y = BALL.radius;
      velocity.y *= -BOUNCE;
      velocity.x *= 1 - seconds;
      velocity.z *= 1 - seconds;
    }
    for (const bone of TRUNK.bones) {
      const towards = new Vector3(...hero.jointPosition(bone)).sub(ball);
      if (towards.length() > BALL.radius + TRUNK.radius || towards.dot(velocity) <= 0) continue;
      const change = velocity.clone().projectOnVector(towards);
      change.multiplyScalar(1 + BOUNCE);
      velocity.sub(change);
      hero.push(change.multiplyScalar(BALL.mass).toArray(), bone, 0.2);
    }
  }
}
