import {
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const BACKDROP = 0x171b22;

export const renderer = new WebGLRenderer({ antialias: true });
renderer.toneMapping = NeutralToneMapping;
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

export const scene = Object.assign(new Scene(), { background: new Color(BACKDROP), fog: new Fog(BACKDROP, 9, 22) });

// Muscles show in light that rakes across them, so the key is high and to the side, with a cool rim opposite.
const key = new DirectionalLight(0xfff0e0, 3);
key.position.set(-6, 7, 4);
key.castShadow = true;
key.shadow.mapSize.set(2048, 2048);
Object.assign(key.shadow, { normalBias: 0.02, radius: 2 });
Object.assign(key.shadow.camera, { left: -6, right: 6, top: 6, bottom: -6, far: 20 });
const rim = new DirectionalLight(0x9fc0ff, 2);
rim.position.set(6, 3, -4);
const floor = new Mesh(new CircleGeometry(40).rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: 0x5c6068 }));
floor.receiveShadow = true;
scene.add(key, rim, new HemisphereLight(0xcfdcff, 0x6a584c, 1.1), floor);

export const camera = new PerspectiveCamera(30);
camera.position.set(0, 2.1, 7.2);
const orbit = new OrbitControls(camera, renderer.domElement);
Object.assign(orbit, { maxDistance: 16, maxPolarAngle: Math.PI / 2, zoomToCursor: true });
orbit.target.set(0, 0.85, 0);
orbit.update();

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  // A narrow window still holds everyone.
  camera.zoom = Math.min(camera.aspect / 1.9, 1);
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();
