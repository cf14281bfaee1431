import * as THREE from 'three/webgpu';
import { BAG } from './bag.js';
import { BALL } from './cannon.js';
import { BAGS, BLOCKS, CANNON, DEPOT, WEIGHTS } from './level.js';
import { REACH } from './round.js';

const SKY = 0xcfe2f3;
const COLOURS = { floor: 0x93a583, terrace: 0xb9b2a4, step: 0x9a9385, ramp: 0xb98f5c, frame: 0x6b5138 };
const [IRON, GOLD, RED] = [0x30343b, 0xffc233, 0xb5382c];
/** From the player's hips, metres. */
const [EYE, SUN] = [new THREE.Vector3(0, 1.25, -3.9), new THREE.Vector3(5, 9, -3)];
const UP = new THREE.Vector3(0, 1, 0);

const materials = new Map();

function solid(geometry, color) {
  if (!materials.has(color)) materials.set(color, new THREE.MeshLambertMaterial({ color }));
  const mesh = new THREE.Mesh(geometry, materials.get(color));
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

function ring(position, radius, color) {
  const mesh = solid(new THREE.RingGeometry(radius - 0.08, radius, 48).rotateX(-Math.PI / 2), color);
  mesh.position.fromArray(position).y += 0.005;
  mesh.castShadow = false;
  return mesh;
}

function createBlock({ kind, collider: { size, position, rotation = [0, 0, 0, 1] } }) {
  const mesh = solid(new THREE.BoxGeometry(...size), COLOURS[kind]);
  mesh.position.fromArray(position);
  mesh.quaternion.fromArray(rotation);
  return mesh;
}

/** A kettlebell, about its grip. */
function createWeight({ kilograms }) {
  const radius = 0.045 * Math.cbrt(kilograms);
  const mesh = solid(new THREE.SphereGeometry(radius, 20, 14).translate(0, -0.06 - radius, 0), IRON);
  mesh.add(solid(new THREE.TorusGeometry(0.055, 0.012, 8, 20).rotateY(Math.PI / 2).translate(0, -0.045, 0), IRON));
  return { mesh, height: 0.06 + 2 * radius };
}

function createBag() {
  const [width, height] = BAG.size;
  const rope = new THREE.CylinderGeometry(0.015, 0.015, BAG.rope, 6).translate(0, BAG.rope / 2, 0);
  return solid(new THREE.CapsuleGeometry(width / 2, height - width, 6, 20), RED).add(solid(rope, IRON));
}

/** Draws a round. None of it concerns Fascicle, but for where the joints are. */
export class Scenery extends THREE.Scene {
  camera = new THREE.PerspectiveCamera(50);
  sun = new THREE.DirectionalLight(0xfff4e0, 2.4);
  focus = new THREE.Vector3(0, 0.9, 0);
  weights = WEIGHTS.map((weight) => ({ ...createWeight(weight), mark: ring(weight.position, REACH, GOLD) }));
  bags = BAGS.map(createBag);
  ball = solid(new THREE.SphereGeometry(BALL.radius, 20, 14), RED);
  barrel = solid(new THREE.CylinderGeometry(0.2, 0.24, 0.8, 20), IRON);

  constructor() {
    super();
    const { sun, barrel } = this;
    this.background = new THREE.Color(SKY);
    this.fog = new THREE.Fog(SKY, 12, 40);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.02;
    Object.assign(sun.shadow.camera, { left: -10, right: 10, top: 10, bottom: -10 });
    this.floor = solid(new THREE.PlaneGeometry(100, 100).rotateX(-Math.PI / 2), COLOURS.floor);
    this.floor.castShadow = false;
    this.floor.add(new THREE.GridHelper(100, 100, 0x7f9170, 0x7f9170).translateY(0.002));
    barrel.position.fromArray(CANNON.position);
    const mount = solid(new THREE.ConeGeometry(0.45, 1, 4), COLOURS.frame);
    mount.position.copy(barrel.position).y = 0;
    this.add(new THREE.HemisphereLight(SKY, 0x8a7a60, 1.5), sun, sun.target, this.floor, barrel, mount, this.ball);
    this.add(ring(DEPOT.position, DEPOT.radius, 0x2f7fd6), ...BLOCKS.map(createBlock), ...this.bags);
    this.add(...this.weights.flatMap(({ mesh, mark }) => [mesh, mark]));
  }

  show({ hero, weights, bags, cannon }, seconds) {
    for (const [i, { hand, isDelivered, position }] of weights.entries()) {
      const { mesh, height, mark } = this.weights[i];
      mark.visible = !hand && !isDelivered;
      if (hand) mesh.position.fromArray(hero.jointPosition(hand)).y -= 0.08;
      else mesh.position.fromArray(isDelivered ? [0.4 * (i - 1), 0, -1.25] : position).y += height;
      mesh.rotation.y = hand ? hero.heading : 1;
    }
    for (const [i, { position, rotation }] of bags.entries()) {
      this.bags[i].position.copy(position);
      this.bags[i].quaternion.copy(rotation);
    }
    this.ball.position.copy(cannon.ball);
    this.barrel.quaternion.setFromUnitVectors(UP, cannon.aim.clone().normalize());
    this.follow(new THREE.Vector3(...hero.jointPosition()), seconds);
  }

  /** The camera lags, so that it does not bob with each step. */
  follow(hips, seconds) {
    const { camera, focus, sun, floor } = this;
    focus.lerp(hips, 1 - Math.exp(-5 * seconds));
    camera.position.addVectors(focus, EYE);
    camera.lookAt(focus.x, focus.y + 0.25, focus.z);
    floor.position.set(Math.round(focus.x), 0, Math.round(focus.z));
    sun.target.position.copy(floor.position).z += 3;
    sun.position.addVectors(sun.target.position, SUN);
  }
}
