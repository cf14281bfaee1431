// What the game takes from the package. It is fetched apart, so that its size and its start can be told from the game's.

export { createRuntime } from 'fascicle';
export { addMuscles } from 'fascicle/three';
