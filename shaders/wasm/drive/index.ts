// AssemblyScript kernels, in float64, for the line muscles and the mass matrix. Pointers are in bytes.

export { addColumns, applyHillLaw, measureSpans, relax } from './lines';
export { multiplyMass, solveMass, solveSymmetric } from './mass';
