import { element } from './notices.ts';

/** A part of the window, in pixels. */
export interface Pane {
  readonly left: number;
  readonly width: number;
  /** Where the camera's axis meets it. */
  readonly centre: number;
}

/** Divides what the settings and the profiler leave free into one pane or two, and puts the page's dividing line between them. */
export function layOutPanes(count: 1 | 2): Pane[] {
  const settings = element<HTMLDetailsElement>('settings');
  const margin = settings.open ? settings.getBoundingClientRect().right : 0;
  const end = element('profiler').hidden ? innerWidth : element('timings').getBoundingClientRect().left;
  const middle = Math.round((margin + end) / 2);
  element('divider').hidden = count === 1;
  element('divider').style.left = `${middle}px`;
  if (count === 1) return [{ left: 0, width: innerWidth, centre: middle }];
  return [
    { left: 0, width: middle, centre: (margin + middle) / 2 },
    { left: middle, width: innerWidth - middle, centre: (middle + end) / 2 },
  ];
}
