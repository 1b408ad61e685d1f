/** Opens a game from the user's work, on a world that is generated or read from files. */
import { heightRule, type World } from 'tilelore';
import type { Choice, LoadedMap } from 'tilelore/maps';
import { Board } from './board.js';
import { Game } from './game.js';
import { History } from './history.js';
import { makeWorld } from './maps/recipe.js';
import { loadFile } from './saved-file.js';
import { MAX_CELLS } from './settings.js';
import { namedTrip, startPlaces, startPointer } from './start-positions.js';
import { checkCells, solidOf } from './work.js';
import type { MapSource, Places, Viewpoint, Work } from './work.js';

const MAX_LEVELS = 64;

/** The bytes of each file, by its path. */
export type MapFiles = Map<string, Uint8Array>;

/** Tells what is being done, and the share of the whole that is done already. */
export type Progress = (doing: string, share: number) => void;

/** How a map file was read. */
export interface Reading {
  format: string;
  warnings: string[];
  notes: string[];
  choices: Choice[];
}

export interface Session {
  game: Game;
  source?: MapSource;
  reading?: Reading;
  viewpoint?: Viewpoint;
  /** How long the world took to make or load. */
  ms: number;
}

interface Opened {
  world: World;
  work: Work;
  reading?: Reading;
  /** The places that the map's own objects name. */
  named?: Partial<Places>;
}

function namedPlaces({ tiled }: LoadedMap): Partial<Places> {
  const cellOf = (words: RegExp) =>
    tiled?.objects.find(({ name, className }) => words.test(`${name} ${className}`))?.cell;
  return { unit: cellOf(/player|hero|start|spawn/i), goal: cellOf(/exit|goal|finish|chest/i) };
}

/** Work that has no places yet is that of a file which has just been chosen. */
function openSaved(name: string, bytes: Uint8Array, work: Work, source: MapSource): Opened {
  const { world, work: saved, generated } = loadFile(bytes);
  if (work.places) return { world, work };
  return { world, work: { ...(saved ?? work), source: { ...source, name, generated } } };
}

async function openFiles(files: MapFiles, work: Work, source: MapSource): Promise<Opened> {
  const [[first, bytes]] = files;
  if (files.size === 1 && /\.tlw$/i.test(first)) return openSaved(first, bytes, work, source);
  const { loadMap } = await import('tilelore/maps');
  const solid = solidOf(source);
  const map = await loadMap(files, { main: source.name, solid, maxCells: MAX_CELLS });
  const { world, name, format, warnings, notes, choices } = map;
  const saved = /\.tlw$/i.test(name) && files.get(name);
  if (saved) return openSaved(name, saved, work, source);
  return {
    world,
    work: { ...work, source: { ...source, name } },
    reading: { format, warnings, notes, choices },
    named: namedPlaces(map),
  };
}

function placesOf(board: Board, { work, named = {} }: Opened): Places {
  const { unit, goal, others } = work.places ?? {};
  if (unit !== undefined && (others || !board.hasTorches)) return { unit, goal, others };
  const usual = namedTrip(board, named) ?? startPlaces(board, work);
  const places = {
    unit: unit ?? usual.unit,
    goal: goal ?? usual.goal,
    others: others ?? usual.others,
  };
  return places.goal === places.unit ? { ...places, goal: undefined } : places;
}

function startGame(opened: Opened): Game {
  const { world, work } = opened;
  const { levels } = world.surface.info;
  if (levels > MAX_LEVELS)
    throw new Error(`It has ${levels} levels, and the playground shows ${MAX_LEVELS} at most.`);
  checkCells(work, world.cellCount);
  const board = new Board(world);
  const history = new History(board, work.steps, work.done);
  const places = placesOf(board, opened);
  const ownRule = work.source && !work.places ? heightRule(world) : 'ignored';
  const settings = ownRule === 'ignored' ? work.settings : { ...work.settings, heights: ownRule };
  const pointer = work.pointer ?? (board.hasTorches ? undefined : startPointer(board, places));
  return new Game(board, history, { ...work, settings, places, pointer });
}

export async function openSession(
  work: Work,
  files?: MapFiles,
  progress: Progress = () => undefined,
): Promise<Session> {
  progress(files ? 'Reading the map' : 'Shaping the world', 0.1);
  const start = performance.now();
  const opened: Opened =
    files && work.source
      ? await openFiles(files, work, work.source)
      : { world: makeWorld(work.settings, () => progress('Generating the map', 0.3)), work };
  const ms = performance.now() - start;
  progress('Placing the unit', 0.6);
  const { source, viewpoint } = opened.work;
  return { game: startGame(opened), source, viewpoint, reading: opened.reading, ms };
}
