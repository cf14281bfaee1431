// All that `fascicle/pixi` exports. docs/reference/api.md tells of it.

export { ProfilerOverlay } from './profiler-overlay.ts';
