import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { color, Fn, max, mix, positionLocal, positionWorld, smoothstep } from 'three/tsl';
import {
  type Box3,
  CircleGeometry,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshLambertNodeMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGPURenderer,
} from 'three/webgpu';
import { layOutPanes, type Pane } from './panes.ts';

const BACKDROP = 0x33363d;
/** Metres that a character may rise or sink before the camera does: it stays still in a squat, and climbs stairs. */
const HEIGHT_SLACK = 0.4;
const FIELD_OF_VIEW = 30;
/** Towards the camera as a scene opens, which is ahead of a character and to its right; and towards the lights. */
const FIRST_VIEW = new Vector3(-0.8, 0.2, 0.6).normalize();
const KEY_LIGHT = new Vector3(-0.35, 0.8, 0.6).normalize();
const FILL_LIGHT = new Vector3(-0.6, 0.25, -0.8);
const RIM_LIGHT = new Vector3(0.9, 0.35, -0.3);

/** The renderer, the camera, and a lit floor that goes along with the characters. */
export class Viewport {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.02, 500);
  readonly orbit: OrbitControls;
  /** Whether the user has moved the camera since it was last fitted. */
  isSteered = false;
  readonly floor = createFloor();
  private readonly fog = new Fog(BACKDROP);
  private readonly keyLight = new DirectionalLight(0xfff1e0, 2.6);
  private readonly followers = new Group();
  /** Shadows are drawn once a frame for each camera, so the left pane has a camera of its own. */
  private readonly leftCamera = new PerspectiveCamera();
  /** Of the point that is followed, above `followers`. */
  private framedHeight = 0;
  private panes = layOutPanes(1);

  /** @param device Without one, it draws with WebGL2. */
  static async open(canvas: HTMLCanvasElement, device: GPUDevice | undefined): Promise<Viewport> {
    const renderer = new WebGPURenderer({ canvas, device, forceWebGL: !device, antialias: true });
    return new Viewport(await renderer.init(), device);
  }

  private constructor(
    readonly renderer: WebGPURenderer,
    readonly device: GPUDevice | undefined,
  ) {
    const { scene, keyLight, followers } = this;
    renderer.shadowMap.enabled = true;
    renderer.toneMapping = NeutralToneMapping;
    scene.background = new Color(BACKDROP);
    scene.fog = this.fog;
    keyLight.castShadow = true;
    keyLight.shadow.mapSize.setScalar(2048);
    keyLight.shadow.radius = 5;
    keyLight.shadow.intensity = 0.85;
    followers.add(keyLight, keyLight.target);
    scene.add(this.floor, followers, new HemisphereLight(0xdfe8ff, 0x6b5a52, 1.3));
    scene.add(createLight(0xcfdcff, 1.1, FILL_LIGHT), createLight(0xe6eeff, 1.9, RIM_LIGHT));
    this.orbit = new OrbitControls(this.camera, renderer.domElement);
    Object.assign(this.orbit, { enableDamping: true, dampingFactor: 0.2, maxDistance: 200 });
    this.orbit.addEventListener('start', () => {
      this.isSteered = true;
    });
    this.resize();
  }

  resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight);
  }

  /** Shows one view, or the same view twice, side by side. */
  divide(count: 1 | 2): void {
    this.panes = layOutPanes(count);
    this.orbit.zoomToCursor = count === 1;
    aimAt(this.camera, this.panes[count - 1]);
  }

  /** Fits the camera and the shadows to what a scene holds, and takes `centre` as the point to follow from. */
  frame(bounds: Box3, centre: Vector3): void {
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    const aspect = (2 * (innerWidth - this.panes[this.panes.length - 1].centre)) / innerHeight;
    const { x, z } = bounds.getSize(new Vector3());
    const distance = Math.max(radius, Math.hypot(x, z) / 2 / aspect) / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    this.isSteered = false;
    this.orbit.target.copy(center);
    this.camera.position.copy(center).addScaledVector(FIRST_VIEW, distance);
    this.followers.position.set(centre.x, 0, centre.z);
    this.framedHeight = centre.y;

    const { position, target, shadow } = this.keyLight;
    const reach = 1.3 * radius;
    target.position.subVectors(center, this.followers.position);
    position.copy(target.position).addScaledVector(KEY_LIGHT, 2 * reach);
    const far = 4 * reach + 2 * center.y;
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 200;
  }

  /** Moves the floor and the lights to `centre`, and the camera by as much if it is to follow. */
  track(centre: Vector3, follow: boolean): void {
    const shift = centre.clone().sub(this.followers.position);
    const rise = shift.y - this.framedHeight;
    shift.y = rise - MathUtils.clamp(rise, -HEIGHT_SLACK, HEIGHT_SLACK);
    this.followers.position.add(shift);
    this.floor.position.set(centre.x, 0, centre.z);
    if (follow) for (const point of [this.camera.position, this.orbit.target]) point.add(shift);
  }

  /** Brings the camera back over the characters, as it is turned now. */
  recentre(): void {
    const shift = this.followers.position.clone().sub(this.orbit.target).setY(0);
    for (const point of [this.camera.position, this.orbit.target]) point.add(shift);
  }

  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const [left, right = left] = this.panes;
    const x = clientX < right.left ? clientX + right.centre - left.centre : clientX;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), this.camera);
    return caster.ray;
  }

  /** @param prepare Is told, before each pane is drawn, whether that is the left one of two. */
  render(prepare: (isLeft: boolean) => void): void {
    const { renderer, panes } = this;
    this.orbit.update();
    const distance = this.camera.position.distanceTo(this.followers.position);
    Object.assign(this.fog, { near: 1.3 * distance + 1, far: 3.5 * distance + 5 });
    renderer.setScissorTest(panes.length > 1);
    for (const [index, pane] of panes.entries()) {
      const isLeft = index < panes.length - 1;
      prepare(isLeft);
      renderer.setScissor(pane.left, 0, pane.width, innerHeight);
      renderer.render(this.scene, isLeft ? aimAt(this.leftCamera.copy(this.camera), pane) : this.camera);
    }
  }
}

/** A device for both drawing and solving, where the browser has one to give. */
export async function requestDevice(): Promise<GPUDevice | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return undefined;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
}

function aimAt(camera: PerspectiveCamera, { centre }: Pane): PerspectiveCamera {
  camera.setViewOffset(innerWidth, innerHeight, innerWidth / 2 - centre, 0, innerWidth, innerHeight);
  return camera;
}

function createLight(colour: number, intensity: number, from: Vector3): DirectionalLight {
  const light = new DirectionalLight(colour, intensity);
  light.position.copy(from);
  return light;
}

/** Its grid, of half metres, is fixed in the world, so that travel shows. */
function createFloor(): Mesh {
  const material = new MeshLambertNodeMaterial();
  material.colorNode = Fn(() => {
    const cell = positionWorld.xz.mul(2);
    const pixelsFromLine = cell.add(0.5).fract().sub(0.5).abs().div(cell.fwidth());
    const line = max(pixelsFromLine.x.oneMinus(), pixelsFromLine.y.oneMinus()).saturate();
    const pool = mix(color(0x5f6166), color(0x36393e), smoothstep(0.5, 5, positionLocal.xz.length()));
    return pool.mul(line.mul(0.35).add(1));
  })();
  const floor = new Mesh(new CircleGeometry(400, 16).rotateX(-Math.PI / 2), material);
  floor.receiveShadow = true;
  return floor;
}
