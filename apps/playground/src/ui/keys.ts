/**
 * The keys, and the direction pad. The keys steer whatever was last clicked. Only a control that was
 * reached by Tab, or a number that is being typed, keeps the keys that it has a use for.
 */
import type { AnswerName } from '../model/answers.js';
import { reportFailure, type App } from './app.js';
import { addButton, find, onToggle } from './dom.js';

/**
 * Clockwise from up, as a view's moves are. Key codes are physical, so any keyboard layout works.
 */
const DIRECTIONS = [
  { sign: '↑', name: 'up', codes: ['KeyW', 'ArrowUp', 'Numpad8'] },
  { sign: '↗\uFE0E', name: 'up and right', codes: ['KeyE', 'PageUp', 'Numpad9'] },
  { sign: '→', name: 'right', codes: ['KeyD', 'ArrowRight', 'Numpad6'] },
  { sign: '↘\uFE0E', name: 'down and right', codes: ['KeyC', 'PageDown', 'Numpad3'] },
  { sign: '↓', name: 'down', codes: ['KeyX', 'KeyS', 'ArrowDown', 'Numpad2'] },
  { sign: '↙\uFE0E', name: 'down and left', codes: ['KeyZ', 'End', 'Numpad1'] },
  { sign: '←', name: 'left', codes: ['KeyA', 'ArrowLeft', 'Numpad4'] },
  { sign: '↖\uFE0E', name: 'up and left', codes: ['KeyQ', 'Home', 'Numpad7'] },
];

/** The directions as the pad has them, row by row; its middle takes the stairs. */
const PAD = [7, 0, 1, 6, undefined, 2, 5, 4, 3];

/** How many radians a press of each arrow key turns the 3D view. */
const TURNS: Record<string, [right: number, down: number] | undefined> = {
  ArrowLeft: [-0.15, 0],
  ArrowRight: [0.15, 0],
  ArrowUp: [0, -0.15],
  ArrowDown: [0, 0.15],
};

const focusMap = () => find('#map').focus({ preventScroll: true });

/** Tells a screen reader what the map shows. */
function speak(app: App, name: AnswerName): void {
  const say = (words = '') => (find('#spoken').textContent = words);
  app.call('report').then(({ answers }) => say(answers[name]?.words), reportFailure);
}

function steer(app: App, direction: number | undefined): void {
  app.send('steer', direction);
  speak(app, 'path');
}

/** Returns false for a key that means nothing on the map. */
function press(app: App, { code, key, shiftKey }: KeyboardEvent): boolean {
  const direction = DIRECTIONS.findIndex(({ codes }) => codes.includes(code));
  if (direction >= 0 && shiftKey) {
    app.send('movePointer', direction);
    speak(app, 'sight');
  } else if (direction >= 0) steer(app, direction);
  else if (code === 'KeyF' || code === 'Numpad5') steer(app, undefined);
  else if (key === '+' || key === '=') app.send('zoom', 1.25);
  else if (key === '-') app.send('zoom', 0.8);
  else if (/^Digit[1-9]$/.test(code))
    find('#tools').querySelectorAll('button')[+code[5] - 1]?.click();
  else if (key === 'Escape') app.cancel();
  else if (key === 'Enter' || key === ' ') {
    app.send('useAtPointer');
    speak(app, 'path');
  } else return false;
  return true;
}

function pressShortcut(app: App, { key, code, shiftKey }: KeyboardEvent): boolean {
  // A keyboard with no Latin letters has the shortcuts where an English one does.
  const letter = (/^[a-z]$/i.test(key) ? key : code.replace('Key', '')).toLowerCase();
  if (letter !== 'z' && letter !== 'y') return false;
  app.send(letter === 'y' || shiftKey ? 'redo' : 'undo');
  return true;
}

function keepsKey(control: Element, { code, key }: KeyboardEvent, wasTabbedTo: boolean): boolean {
  if (code.startsWith('Key') || key === 'Escape' || control.matches('body, #map')) return false;
  if (control.matches('[type=number]')) return true;
  return wasTabbedTo && (key === 'Enter' || key === ' ' || control.matches('select, pre'));
}

export function setUpKeys(app: App): void {
  let wasTabbedTo = false;
  document.addEventListener('pointerdown', () => (wasTabbedTo = false), true);
  document.addEventListener('change', () => wasTabbedTo || focusMap());
  document.addEventListener('keydown', (event) => {
    const { target, key, ctrlKey, metaKey, altKey } = event;
    wasTabbedTo ||= key === 'Tab';
    if (altKey || !(target instanceof Element) || find<HTMLDialogElement>('#race').open) return;
    const turn = target.id === 'view-3d' && wasTabbedTo ? TURNS[event.code] : undefined;
    if (turn) app.send('turnView3d', ...turn);
    else if (ctrlKey || metaKey) {
      if (target.matches('[type=number]') || !pressShortcut(app, event)) return;
    } else if (key === 'Enter' && target.matches('[type=number]')) focusMap();
    else if (!keepsKey(target, event, wasTabbedTo) && press(app, event)) focusMap();
    else return;
    event.preventDefault();
  });
  for (const direction of PAD) {
    const { sign, name } =
      direction === undefined ? { sign: '⇅', name: 'by the stairs' } : DIRECTIONS[direction];
    addButton(find('#pad'), sign, `Step ${name}`, () => steer(app, direction)).tabIndex = -1;
  }
  onToggle(find('#show-pad'), (pressed) => (find('#pad').hidden = !pressed));
}
