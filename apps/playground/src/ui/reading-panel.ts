/** Shows what was taken as blocking in the user's map, and lets the user choose otherwise. */
import type { Choice } from 'tilelore/maps';
import type { Reading } from '../model/session.js';
import { counted } from '../model/words.js';
import type { App } from './app.js';
import { addElement, asSentence, find } from './dom.js';
import { showNotice } from './notice.js';

const HEADINGS: Record<Choice['kind'], string> = {
  character: 'Characters',
  value: 'Values',
  colour: 'Colours',
  layer: 'Layers',
  class: 'Classes',
  property: 'Properties',
  name: 'Objects',
  tile: 'Tiles',
  terrain: 'Terrains',
  shapes: 'Collision shapes',
};

const PARTLY: Record<string, string | undefined> = { move: ', feet only', sight: ', sight only' };

/** The end of a reader's warning, which tells a programmer how to do what the ticks do here. */
const ADVICE = /Say what blocks with --solid.*/s;

/** Reads the map again, and keeps the paint and all else. */
function reopen(app: App, solid: string[]): void {
  const { source } = app.work;
  const work = () => ({ ...app.work, source: source && { ...source, solid } });
  void app.open(work, 'That choice cannot be used.', { replaces: true });
}

function addChoice(list: HTMLElement, choice: Choice, toggle: (blocks: boolean) => void): void {
  const { kind, text, cellCount, blocks, selector } = choice;
  const label = addElement(list, 'label');
  const box = addElement(label, 'input');
  Object.assign(box, { type: 'checkbox', value: selector, checked: blocks !== 'none' });
  box.addEventListener('change', () => toggle(box.checked));
  if (kind === 'colour' && /^#[0-9a-f]{6}$/i.test(text))
    addElement(label, 'i').style.background = text;
  addElement(label, kind === 'character' ? 'code' : 'b', text === ' ' ? 'space' : text);
  addElement(label, 'span', counted(cellCount, 'tile') + (PARTLY[blocks] ?? ''));
}

function showChoices(app: App, choices: Choice[]): void {
  const panel = find('#choices');
  const { scrollTop } = panel;
  // A second box may be ticked before the map has been read again for the first.
  let solid = app.work.source?.solid ?? [];
  panel.replaceChildren();
  choices.forEach((choice, at) => {
    if (choice.kind !== choices[at - 1]?.kind) addElement(panel, 'h3', HEADINGS[choice.kind]);
    const [blocking, open] = [choice.selector, `not:${choice.selector}`];
    addChoice(panel, choice, (blocks) => {
      solid = [
        ...solid.filter((each) => each !== blocking && each !== open),
        blocks ? blocking : open,
      ];
      reopen(app, solid);
    });
  });
  panel.scrollTop = scrollTop;
}

function showReading(app: App, { format, warnings, notes, choices }: Reading): void {
  find('#format').textContent = format;
  for (const [selector, lines] of Object.entries({ '#warnings': warnings, '#notes': notes })) {
    find(selector).replaceChildren();
    for (const line of lines)
      addElement(find(selector), 'li', asSentence(line.replace(ADVICE, 'Tick what blocks below')));
  }
  showChoices(app, choices);
  find('#add-files').hidden = !warnings.some((warning) => warning.includes('not among the files'));
  find('#usual').hidden = !app.work.source?.solid?.length;
}

export function setUpReading(app: App): void {
  let lastKey: string | undefined;
  app.on('world', ({ reading }) => {
    find('#reading').hidden = !reading;
    if (reading) showReading(app, reading);
    const key = app.work.source?.key;
    if (reading && key !== lastKey) find('aside').scrollTop = 0;
    if (reading?.warnings.length && key !== lastKey)
      showNotice('The map is open, but it may not be as you expect. See “What blocks”.');
    lastKey = key;
  });
  find('#usual').addEventListener('click', () => reopen(app, []));
}
