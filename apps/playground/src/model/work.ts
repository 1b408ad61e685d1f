/**
 * All that the user has done to one world, as plain data. The page stores it for Back, Forward and
 * a reload, a saved file carries it, and a link holds most of it.
 */
import { DEFAULTS, readSettings, settingText, type Settings } from './settings.js';
import { isBrush, type Brush } from './tools.js';

export interface Places {
  unit: number;
  goal?: number;
  /** The rest of a squad, and then its enemies. */
  others?: number[];
}

/** One drag of a brush. */
export interface Stroke {
  brush: Brush;
  cells: number[];
}

/** A move holds the places that undoing it restores or, once it is undone, that redoing it does. */
export type Step = Stroke | { places: Places };

export interface Viewpoint {
  centre: number;
  scale: number;
  level: number;
}

export interface MapSource {
  /** The key of its files in the browser's storage. */
  key: string;
  /** The path of the map among those files, once a reader has chosen it. */
  name?: string;
  /** The selectors by which the user has changed what blocks. */
  solid?: string[];
  /** The playground made this world, so the settings describe it. */
  generated?: boolean;
}

/** The readers' option `solid`: what usually blocks, with the user's changes. */
export const solidOf = ({ solid }: MapSource): string[] | undefined =>
  solid?.length ? ['usual', ...solid] : undefined;

export interface Work {
  settings: Settings;
  source?: MapSource;
  places?: Partial<Places>;
  pointer?: number;
  /** The steps from `done` on have been undone. */
  steps: Step[];
  done: number;
  /** The lengths of the runs of unexplored and explored cells, in turn. */
  explored?: number[];
  /** Absent until the user moves the camera. */
  viewpoint?: Viewpoint;
}

export const newWork = (settings: Settings): Work => ({ settings, steps: [], done: 0 });

export const isStroke = (step: Step): step is Stroke => 'brush' in step;

export const strokesOf = ({ steps, done }: Pick<Work, 'steps' | 'done'>): Stroke[] =>
  steps.slice(0, done).filter(isStroke);

export function runsOf(mask: Uint8Array): number[] {
  const runs = [];
  for (let start = 0; start < mask.length;) {
    const end = mask.indexOf(1 - (runs.length % 2), start);
    runs.push((end < 0 ? mask.length : end) - start);
    start = end < 0 ? mask.length : end;
  }
  return runs;
}

export function maskOf(runs: readonly number[], length: number): Uint8Array {
  const mask = new Uint8Array(length);
  let start = 0;
  runs.forEach((run, index) => mask.fill(index % 2, start, (start += run)));
  return mask;
}

function damaged(): never {
  throw new Error('the record of its paint and settings is damaged');
}

const record = (value: unknown) =>
  typeof value === 'object' && value ? (value as Record<string, unknown>) : damaged();
const whole = (value: unknown) =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : damaged();
const list = <Item>(value: unknown, read: (item: unknown) => Item) =>
  Array.isArray(value) ? value.map(read) : damaged();
const wholes = (value: unknown) => list(value, whole);
const optional = <Value>(value: unknown, read: (value: unknown) => Value) =>
  value === undefined ? undefined : read(value);

function readPlaces(value: unknown): Places {
  const { unit, goal, others } = record(value);
  return { unit: whole(unit), goal: optional(goal, whole), others: optional(others, wholes) };
}

function readStep(value: unknown): Step {
  const { brush, cells, places } = record(value);
  return isBrush(brush) ? { brush, cells: wholes(cells) } : { places: readPlaces(places) };
}

function readViewpoint(value: unknown): Viewpoint {
  const { centre, scale, level } = record(value);
  if (typeof scale !== 'number' || !(scale > 0)) damaged();
  return { centre: whole(centre), scale, level: whole(level) };
}

/** Checks work that comes from a file. It has no source, since that file is its source. */
export function readWork(value: unknown): Work {
  const work = record(value);
  const settings = record(work.settings);
  const steps = list(work.steps, readStep);
  return {
    settings: readSettings(DEFAULTS, (name) => optional(settings[name], settingText) ?? null),
    places: readPlaces(work.places),
    pointer: optional(work.pointer, whole),
    steps,
    done: Math.min(steps.length, whole(work.done)),
    explored: optional(work.explored, wholes),
    viewpoint: optional(work.viewpoint, readViewpoint),
  };
}

/** Throws unless every cell that the work names is in a world of `count` cells. */
export function checkCells({ places, pointer, steps, viewpoint }: Work, count: number): void {
  const cellsOf = ({ unit, goal, others = [] }: Partial<Places> = {}) => [unit, goal, ...others];
  const lists = steps.map((step) => (isStroke(step) ? step.cells : cellsOf(step.places)));
  const outside = [pointer, viewpoint?.centre, ...cellsOf(places), ...lists.flat()].find(
    (cell) => cell !== undefined && cell >= count,
  );
  if (outside !== undefined) throw new Error(`There is no tile ${outside} in a world of ${count}.`);
}
