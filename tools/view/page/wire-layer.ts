import { BufferAttribute, BufferGeometry, LineBasicMaterial, LineSegments, type Vector3 } from 'three/webgpu';
import type { Body, BodyMuscle } from '../../../engine/simulation/anatomy/body.ts';
import type { DrawnLattice } from './read-back.ts';
import { cageWire, fibreWire, tetWire, type Wire } from './wires.ts';

/** Metres towards the camera, so that lines on a surface are not half sunk in it. */
const LIFT = 0.003;

const STYLES = {
  strokes: { wire: fibreWire, color: 0xffe9d6, opacity: 0.45 },
  tets: { wire: tetWire, color: 0x8fd0ff, opacity: 0.3 },
  cages: { wire: cageWire, color: 0x9df5b5, opacity: 0.35 },
} satisfies Record<string, { wire: (muscle: BodyMuscle) => Wire; color: number; opacity: number }>;

export type WireKind = keyof typeof STYLES;

export const WIRE_KINDS = Object.keys(STYLES) as WireKind[];

/** One kind of wire for all of a body's muscles. */
export class WireLayer extends LineSegments<BufferGeometry, LineBasicMaterial> {
  private readonly wires: readonly { wire: Wire; points: Float32Array; firstIndex: number }[];

  constructor(kind: WireKind, body: Body) {
    const { wire: wireOf, ...style } = STYLES[kind];
    super(new BufferGeometry(), new LineBasicMaterial({ ...style, transparent: true, depthWrite: false }));
    const wires = body.muscles.map(wireOf);
    const positions = new Float32Array(3 * wires.reduce((sum, { pointCount }) => sum + pointCount, 0));
    const segments: number[] = [];
    let first = 0;
    this.wires = wires.map((wire) => {
      const firstIndex = segments.length;
      for (const point of wire.segments) segments.push(first + point);
      first += wire.pointCount;
      return { wire, firstIndex, points: positions.subarray(3 * (first - wire.pointCount), 3 * first) };
    });
    this.geometry.setIndex(segments).setAttribute('position', new BufferAttribute(positions, 3));
    this.frustumCulled = false;
  }

  /** @param only The name of a muscle to show alone, since a whole body's wires are a thicket. */
  update({ body, vertices, poses, origin }: DrawnLattice, eye: Vector3, only: string | undefined): void {
    const alone = this.wires.find((_, muscle) => body.muscles[muscle].name === only);
    this.geometry.setDrawRange(alone?.firstIndex ?? 0, alone?.wire.segments.length ?? Infinity);
    for (const [muscle, { wire, points }] of this.wires.entries()) wire.place(vertices[muscle], poses, points);
    this.geometry.attributes.position.needsUpdate = true;
    this.position.fromArray(origin);
    this.position.lerp(eye, LIFT / this.position.distanceTo(eye));
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }
}
