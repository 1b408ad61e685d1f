/**
 * The page is built from elements and text alone, so text from a link or a file cannot become
 * markup.
 */

export function find<Kind extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Kind {
  const element = within.querySelector<Kind>(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return element;
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function addButton(
  parent: HTMLElement,
  text: string,
  label: string,
  click: () => void,
): HTMLButtonElement {
  const button = Object.assign(document.createElement('button'), {
    type: 'button',
    textContent: text,
  });
  button.ariaLabel = label;
  button.addEventListener('click', click);
  return parent.appendChild(button);
}

export function addElement<Tag extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: Tag,
  text = '',
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

/** Shows which button of a group is chosen, by its value. */
export function markChosen(group: HTMLElement, value: string | undefined): void {
  for (const button of group.querySelectorAll('button'))
    button.ariaPressed = String(button.value === value);
}

/** Makes a button that stays pressed until it is pressed again. */
export function onToggle(button: HTMLElement, toggle?: (pressed: boolean) => void): void {
  button.addEventListener('click', () => {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    toggle?.(button.ariaPressed === 'true');
  });
}

/** A sentence with a capital letter and a full stop. */
export function asSentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, '.')}`;
}
