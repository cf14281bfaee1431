import type { Vec3 } from '../../core/geometry/vectors.ts';
import { FIRM_TOES, PHYSICS_REVISION } from '../../core/physics-revision.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { childrenOf } from './dofs.ts';
import type { Figure, Joint } from './figure.ts';

/** The viscosity of every joint, N m s, as in MASS. */
const DAMPING = 0.4;
/** Inertia added to every dof, kg m². It keeps toes and hands from chattering at this step. */
const ARMATURE = 0.01;
/** MuJoCo's own time constant (s) and damping ratio are a bone on stone; these are nearer a heel in a shoe. */
const PADDED = { solref: [0.05, 0.7], solimp: [0.9, 0.95, 0.001, 0.5, 2] };
/** MuJoCo's contact is as soft as the body is light, so a padded toe would sink 2 to 4 cm. */
const FIRM = { solref: [0.02, 1], solimp: [0.9, 0.99, 0.005, 0.5, 2] };
const AIR = 'gravity="0 -9.81 0"';
/** MuJoCo's fluid drags on each bone's box. It has no buoyancy, so that is taken to cancel weight, as it nearly does. */
const WATER = 'gravity="0 0 0" density="1000" viscosity="0.001"';

/** How a bone's contacts give. A toe is a sole that hangs from another. */
export function softnessOf({ bones }: Figure, bone: number, revision: number): typeof PADDED {
  return revision >= FIRM_TOES && bones[bone].contact && bones[bones[bone].parent]?.contact ? FIRM : PADDED;
}

/**
 * The bones as a MuJoCo model, each body's frame at its joint. It has no actuators: torques are applied directly.
 * Every box collides with the default floor, and none with another. `LevelContacts` adds the rest of the level, in the
 * name of the floor's geom.
 */
export function toMjcf(figure: Figure, revision = PHYSICS_REVISION): string {
  const integrator = figure.submerged && revision >= 2 ? 'implicitfast' : 'Euler';
  const stands = figure.bones[0].joint.type === 'free' && !figure.submerged;
  return `<mujoco>
  <compiler angle="radian"/>
  <option timestep="${SKELETON_STEP}" integrator="${integrator}" ${figure.submerged ? WATER : AIR}
    iterations="20" tolerance="1e-6" jacobian="sparse">
    <flag autoreset="disable"/>
  </option>
  <size memory="2M"/>
  <default><joint damping="${DAMPING}" armature="${ARMATURE}"/></default>
  <worldbody>
    <geom type="plane" size="0 0 1" zaxis="0 1 0" contype="0" conaffinity="${stands ? 1 : 0}"/>
    ${bodyElement(figure, revision, 0, [0, 0, 0])}
  </worldbody>
</mujoco>`;
}

function bodyElement(figure: Figure, revision: number, bone: number, parentCentre: Vec3): string {
  const { joint, box, mass } = figure.bones[bone];
  const { solref, solimp } = softnessOf(figure, bone, revision);
  const [x, y, z, w] = box.rotation;
  const halfSize = box.size.map((edge) => edge / 2).join(' ');
  return `<body name="bone${bone}" pos="${offset(parentCentre, joint.centre)}">
    ${jointElement(joint)}
    <geom type="box" pos="${offset(joint.centre, box.centre)}" quat="${w} ${x} ${y} ${z}" size="${halfSize}"
      mass="${mass}" contype="1" conaffinity="0" priority="1" solref="${solref.join(' ')}" solimp="${solimp.join(' ')}"/>
    ${childrenOf(figure, bone)
      .map((child) => bodyElement(figure, revision, child, joint.centre))
      .join('')}
  </body>`;
}

function jointElement(joint: Joint): string {
  if (joint.type === 'ball') return `<joint type="ball" range="0 ${joint.maxAngle}"/>`;
  if (joint.type === 'hinge') return `<joint axis="${joint.axis.join(' ')}" range="${joint.range.join(' ')}"/>`;
  return joint.type === 'free' ? '<freejoint/>' : '';
}

function offset(from: Vec3, to: Vec3): string {
  return to.map((value, k) => value - from[k]).join(' ');
}
