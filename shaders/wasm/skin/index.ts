export { findLifts, findNeeds, findTension, lift, relax, shiftPoints, vertexNormals } from './clearance';
export { drape, easeHeights, placeLattice, smoothHeights, unposeCarriers } from './drape';
export { addModes, gather, multiplyRows } from './learned';
export { finishVertices, poseVertices } from './mesh';
export { copyWords } from './records';
export { blur, spread } from './rings';
export { shapeShell } from './shell';
