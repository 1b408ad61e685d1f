/** Reads and writes a shareable link: the settings and the paint, after the # of the address. */
import { SCENES, sceneOf, type SceneName } from './scenes.js';
import { DEFAULTS, MAX_CELLS, quoted, readSettings, readWhole } from './settings.js';
import { settingText, type Settings } from './settings.js';
import { BRUSH_LETTERS, type Brush } from './tools.js';
import { strokesOf, type Stroke, type Work } from './work.js';

/** The most characters of paint that the page writes. A longer link would not pass through chats. */
export const MAX_PAINT_LENGTH = 12_000;
const MAX_LINK_LENGTH = 100_000;

const NAMES = new Set([
  ...Object.keys(DEFAULTS),
  ...['scene', 'unit', 'goal', 'others', 'strokes', 'paint'],
]);

const BRUSHES = new Map(
  Object.entries(BRUSH_LETTERS).map(([brush, letter]) => [letter as string, brush as Brush]),
);

const wordsOf = (text: string | null) => (text ? text.split('_') : []);

function damagedPaint(word: string): never {
  throw new Error(`The paint ${quoted(word)} is damaged.`);
}

/** A brush's letter, and then each cell's difference from the one before, in base 36. */
function readStroke(word: string): Stroke {
  let cell = 0;
  const cells = word
    .slice(1)
    .split('.')
    .map((part) => (/^-?[0-9a-z]{1,5}$/.test(part) ? (cell += parseInt(part, 36)) : -1));
  if (cells.some((each) => each < 0)) damagedPaint(word);
  return { brush: BRUSHES.get(word[0]) ?? damagedPaint(word), cells };
}

function formatStroke({ brush, cells }: Stroke): string {
  const differences = cells.map((cell, at) => (cell - (cells[at - 1] ?? 0)).toString(36));
  return BRUSH_LETTERS[brush] + differences.join('.');
}

/** Version 1.0 wrote a letter and a number for each cell, and its Erase is today's Dig. */
function readPaintedCell(word: string): Stroke {
  if (!/^[wmrle]\d{1,7}$/.test(word)) damagedPaint(word);
  return { brush: BRUSHES.get(word[0]) ?? 'dig', cells: [Number(word.slice(1))] };
}

function readScene(name: string): Settings {
  if (Object.hasOwn(SCENES, name)) return SCENES[name as SceneName].settings;
  throw new Error(`There is no scene ${quoted(name)}. Try ${Object.keys(SCENES).join(', ')}.`);
}

export function parseLink(hash: string): Work {
  if (hash.length > MAX_LINK_LENGTH)
    throw new Error(`It is longer than ${MAX_LINK_LENGTH.toLocaleString('en')} characters.`);
  const parts = new URLSearchParams(hash.replace(/^#/, '').toLowerCase());
  for (const name of parts.keys()) {
    if (!NAMES.has(name)) throw new Error(`There is no setting ${quoted(name)}.`);
  }
  // Version 1.0 always wrote the unit, and had only the first generator.
  if (parts.has('unit') && !parts.has('generator')) parts.set('generator', '1');
  const cells = (name: string) =>
    wordsOf(parts.get(name)).map((text) => readWhole(name, text, 0, MAX_CELLS));
  const steps = [
    ...wordsOf(parts.get('paint')).map(readPaintedCell),
    ...wordsOf(parts.get('strokes')).map(readStroke),
  ];
  const others = parts.has('others') ? cells('others') : undefined;
  return {
    settings: readSettings(readScene(parts.get('scene') ?? 'globe'), (name) => parts.get(name)),
    places: { unit: cells('unit')[0], goal: cells('goal')[0], others },
    steps,
    done: steps.length,
  };
}

/** `whole` is false if the link lacks the work's file or its paint. */
export function formatLink(work: Work): { hash: string; whole: boolean } {
  if (work.source) return { hash: '', whole: false };
  const { settings, places: { unit, goal, others } = {} } = work;
  const scene = sceneOf(settings);
  const parts = new URLSearchParams(scene ? { scene } : {});
  for (const name of Object.keys(DEFAULTS) as (keyof Settings)[]) {
    // Without a scene all is spelled out, so that a link does not depend on the defaults.
    if (scene && name !== 'generator' && settings[name] === SCENES[scene].settings[name]) continue;
    parts.set(name, settingText(settings[name]));
  }
  for (const [name, cells] of Object.entries({ unit, goal, others })) {
    if (cells !== undefined) parts.set(name, [cells].flat().join('_'));
  }
  const paint = strokesOf(work).map(formatStroke).join('_');
  const whole = paint.length <= MAX_PAINT_LENGTH;
  if (paint && whole) parts.set('strokes', paint);
  return { hash: `#${parts}`, whole };
}
