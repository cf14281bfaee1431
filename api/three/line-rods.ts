import { Color, CylinderGeometry, InstancedMesh, MeshStandardMaterial, Object3D, SRGBColorSpace, Vector3 } from 'three';
import { posePoint } from '../../engine/core/geometry/poses.ts';
import type { Waypoint } from '../../engine/simulation/skeleton/figure.ts';
import type { Character } from '../character.ts';
import { muscleColour } from '../palette.ts';

/** Metres. */
const RADIUS = 0.003;
const UP = new Vector3(0, 1, 0);

const rod = new Object3D();
const span = new Vector3();
const colour = new Color();
const point = [0, 0, 0];

/** A rod for each straight piece of a character's line muscles, coloured by activation. */
export class LineRods extends InstancedMesh<CylinderGeometry, MeshStandardMaterial> {
  constructor(private readonly character: Pick<Character, 'figure' | 'poses' | 'muscles'>) {
    const geometry = new CylinderGeometry(RADIUS, RADIUS, 1, 6, 1, true).translate(0, 0.5, 0);
    const count = character.figure.lines.reduce((sum, { path }) => sum + path.length - 1, 0);
    super(geometry, new MeshStandardMaterial({ roughness: 0.5 }), count);
    this.castShadow = true;
    this.frustumCulled = false;
  }

  update(): void {
    const { figure, poses, muscles } = this.character;
    // Rods are placed relative to the root, so that they stay precise far from the world's origin.
    this.position.fromArray(posePoint(poses, 0, figure.bones[0].joint.centre, point));
    let next = 0;
    for (const [line, { path }] of figure.lines.entries()) {
      colour.setRGB(...muscleColour(muscles[line].activation), SRGBColorSpace);
      for (let end = 1; end < path.length; end++, next++) {
        this.place(path[end], span).sub(this.place(path[end - 1], rod.position));
        rod.scale.y = span.length();
        rod.quaternion.setFromUnitVectors(UP, span.normalize());
        rod.updateMatrix();
        this.setMatrixAt(next, rod.matrix);
        this.setColorAt(next, colour);
      }
    }
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
    this.boundingSphere = null;
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }

  private place(waypoint: Waypoint, out: Vector3): Vector3 {
    return out.fromArray(posePoint(this.character.poses, waypoint.bone, waypoint.point, point)).sub(this.position);
  }
}
