import { listDofs } from '../skeleton/dofs.ts';
import { type JointControl, perFigure } from '../skeleton/figure.ts';

/** For a joint that the figure says nothing of. They suit a light one, such as a toe's. */
const SMALL_JOINT: JointControl = { stiffness: 10, actionScale: 0.03, torqueScale: 3 };

/** Damping over stiffness, seconds. */
export const DAMPING_TIME = 0.1;

/** Activations minimise Σ (L a + b − τ)² / torqueScale + EFFORT_WEIGHT Σ a², whether solved for or learnt. N m. */
export const EFFORT_WEIGHT = 1;

/** In the order of `listDofs`. */
export const dofGains = perFigure((figure): readonly JointControl[] =>
  listDofs(figure).map(({ bone }) => figure.bones[bone].control ?? SMALL_JOINT),
);
