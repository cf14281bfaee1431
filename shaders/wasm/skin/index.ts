export { findNeeds, findTension, lift, relax, vertexNormals } from './clearance';
export { drape, unposeCarriers } from './drape';
export { addModes, multiplyRows } from './learned';
export { finishVertices, poseVertices } from './mesh';
export { blur, spread } from './rings';
export { shapeShell } from './shell';
