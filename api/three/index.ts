// All that `fascicle/three` exports. docs/reference/api.md tells of it.

export { addMuscles } from './add-muscles.ts';
export { CharacterView } from './character-view.ts';
export { LevelView } from './level-view.ts';
export { markHumanBones } from './skin-model.ts';
export { SkinView, type SkinViewOptions } from './skin-view.ts';
