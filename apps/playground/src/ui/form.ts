/** The settings, and the buttons of the scenes. */
import type { App } from '../app.js';
import { counted } from '../model/answers.js';
import { SCENES, sceneOf } from '../model/scenes.js';
import type { Session } from '../model/session.js';
import { CHOICES, LIMITS, readSettings, sameWorld, type Settings } from '../model/settings.js';
import { addButton, find } from './dom.js';
import { complain } from './notice.js';

const field = (name: string) => find<HTMLInputElement>(`#settings [name=${name}]`);

function textOf(name: string): string {
  const { type, checked, value } = field(name);
  return type === 'checkbox' ? String(+checked) : value;
}

function show({ game, file }: Session): void {
  for (const [name, value] of Object.entries(game.settings)) {
    if (typeof value === 'boolean') field(name).checked = value;
    else field(name).value = String(value);
  }
  // The house has a fixed plan, so these have no say in it.
  for (const name of ['shape', 'pattern', 'size', 'seed'])
    field(name).disabled = game.settings.fill === 'house';
  find<HTMLButtonElement>('#shuffle').disabled = game.settings.fill === 'house';
  find('#about').textContent =
    counted(game.board.world.cellCount, 'cell') + (file === undefined ? '' : ` from ${file}`);
  const scene = file === undefined ? sceneOf(game.settings) : undefined;
  for (const name of Object.keys(SCENES))
    find(`#scenes [value=${name}]`).ariaPressed = String(name === scene);
}

function apply(app: App, change: Partial<Settings> = {}): void {
  try {
    const settings = { ...readSettings(app.game.settings, textOf), ...change };
    if (sameWorld(settings, app.game.settings)) app.setSettings(settings);
    else app.openLink({ settings });
  } catch (error) {
    complain('The world stays as it was.', error);
  }
  show(app.session);
}

export function wireForm(app: App): void {
  for (const [name, labels] of Object.entries(CHOICES)) {
    field(name).append(...Object.entries(labels).map(([value, label]) => new Option(label, value)));
  }
  for (const [name, [min, max]] of Object.entries(LIMITS)) Object.assign(field(name), { min, max });
  for (const [name, { title, settings }] of Object.entries(SCENES)) {
    addButton(find('#scenes'), title, title, () => app.openLink({ settings })).value = name;
  }
  find('#settings').addEventListener('change', () => apply(app));
  find('#settings').addEventListener('submit', (event) => event.preventDefault());
  find('#shuffle').addEventListener('click', () =>
    apply(app, { seed: Math.floor(Math.random() * 100_000) }),
  );
  app.onSession(show);
}
