/**
 * Has keys press buttons, whichever control was used last.
 * @param buttons By key, in lower case.
 */
export function watchShortcuts(buttons: Record<string, HTMLElement | undefined>): void {
  // Space is the only key that works a checkbox, so one that was reached with Tab keeps it.
  let isTabbing = false;
  addEventListener('pointerdown', () => {
    isTabbing = false;
  });
  const onKey = (event: KeyboardEvent) => {
    const { type, key, target, repeat, ctrlKey, metaKey, altKey } = event;
    isTabbing ||= key === 'Tab';
    const button = buttons[key.toLowerCase()];
    const isTaken = key === ' ' && isTabbing && target instanceof HTMLInputElement && target.type === 'checkbox';
    if (!button || isTaken || document.querySelector(':modal') || ctrlKey || metaKey || altKey) return;
    // A menu acts as a key goes down, and a button as it comes up.
    event.preventDefault();
    if (type === 'keydown' && (!repeat || key === '.')) button.click();
  };
  addEventListener('keydown', onKey);
  addEventListener('keyup', onKey);
}
