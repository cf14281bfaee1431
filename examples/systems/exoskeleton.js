/** A motor takes a share of one joint's torque off a posed character's muscles. Add it with `{ after: 'follow-poses' }`. */
export function exoskeleton({ entity, figure }, role, share) {
  const joint = figure.bones.findIndex((bone) => bone.role === role);
  return {
    name: `exoskeleton ${entity} ${role}`,
    run(world) {
      const { dofs, torques } = world.components.DesiredTorque;
      for (const [dof, { bone }] of dofs[entity].entries()) if (bone === joint) torques[entity][dof] *= 1 - share;
    },
  };
}
