/** The settings, and the buttons of the scenes. */
import { SCENES, sceneOf } from '../model/scenes.js';
import { CHOICES, hasFixedPlan, LIMITS, readSettings, WORLD_SETTINGS } from '../model/settings.js';
import { newWork, type Work } from '../model/work.js';
import type { App } from './app.js';
import { addButton, find, markChosen } from './dom.js';
import { dismissNotice, showError } from './notice.js';

const FAILURE = 'The world stays as it was.';

const field = (name: string) => find<HTMLInputElement>(`aside [name=${name}]`);

const makesWorld = (name: string) => (WORLD_SETTINGS as readonly string[]).includes(name);

/** No settings describe a map of the user's own. */
const isOwnMap = ({ source }: Work) => !!source && !source.generated;

function textOf(name: string, work: Work): string | null {
  const { type, checked, value } = field(name);
  if (isOwnMap(work) && makesWorld(name) && !value) return null;
  return type === 'checkbox' ? String(+checked) : value;
}

function show(work: Work): void {
  const { settings, source } = work;
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value === 'boolean') field(name).checked = value;
    else field(name).value = isOwnMap(work) && makesWorld(name) ? '' : String(value);
  }
  const fixed = hasFixedPlan(settings);
  for (const name of ['shape', 'pattern', 'size', 'seed']) field(name).disabled = fixed;
  find<HTMLButtonElement>('#shuffle').disabled = fixed;
  find('#about').textContent = source?.name ?? '';
  markChosen(find('#scenes'), source ? undefined : sceneOf(settings));
  const nav = find('#scenes');
  const chosen = nav.querySelector<HTMLElement>('[aria-pressed=true]');
  if (chosen) nav.scrollLeft = chosen.offsetLeft - (nav.clientWidth - chosen.clientWidth) / 2;
}

/** Applies the form's settings. `changed` names the setting that the user has changed. */
function apply(app: App, changed: string): void {
  const read = () => readSettings(app.work.settings, (name) => textOf(name, app.work));
  if (makesWorld(changed) || app.isOpening) return void app.open(() => newWork(read()), FAILURE);
  try {
    app.send('setSettings', read());
    dismissNotice();
  } catch (error) {
    showError(FAILURE, error);
    show(app.work);
  }
}

export function setUpForm(app: App): void {
  for (const [name, labels] of Object.entries(CHOICES)) {
    field(name).append(...Object.entries(labels).map(([value, label]) => new Option(label, value)));
  }
  for (const [name, [min, max]] of Object.entries(LIMITS)) Object.assign(field(name), { min, max });
  for (const [name, { title, settings }] of Object.entries(SCENES)) {
    const open = () => void app.open(() => newWork(settings), FAILURE);
    addButton(find('#scenes'), title, title, open).value = name;
  }
  find('aside').addEventListener('change', ({ target }) => {
    const { name } = target as HTMLInputElement;
    if (name) apply(app, name);
  });
  find('#settings').addEventListener('submit', (event) => event.preventDefault());
  find('#shuffle').addEventListener('click', () => {
    field('seed').value = String(Math.floor(Math.random() * 100_000));
    apply(app, 'seed');
  });
  app.on('world', () => show(app.work));
}
