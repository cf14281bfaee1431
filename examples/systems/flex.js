/** Shows a character's muscles as tense, whatever their work. Add it with `{ after: 'pose-anatomy' }`. */
export const flex = ({ entity }, least) => ({
  name: `flex ${entity}`,
  run(world) {
    const { Anatomy, Fibers } = world.components;
    for (const muscle of Anatomy.muscles[entity])
      Fibers.activation[muscle] = Math.max(Fibers.activation[muscle], least);
  },
});
