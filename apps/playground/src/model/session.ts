/** Opens a game from settings, a link or a file. What fails here leaves the present game alone. */
import { heightRule, World } from 'tilelore';
import type { Link } from './address.js';
import { Board } from './board.js';
import { paint } from './brushes.js';
import { Game } from './game.js';
import { openingPlaces } from './opening.js';
import { makeWorld } from './recipe.js';
import { MAX_CELLS, type Settings } from './settings.js';
import { LOADING_CODE, makingCode, type Code } from './snippets.js';
import { timeOnce } from './stopwatch.js';

export const MAX_FILE_BYTES = 64 * 2 ** 20;
const MAX_LEVELS = 64;

export interface Session {
  game: Game;
  /** The name of the file that the world came from, if it did. */
  file?: string;
  /** How long the world took to make or load, and the code that does so. */
  ms: number;
  code: Code;
}

/** Frees the world if `use` fails. */
function adopt(world: World, use: (board: Board) => Session): Session {
  try {
    return use(new Board(world));
  } catch (error) {
    world.dispose();
    throw error;
  }
}

export function openLink({ settings, unit, goal, dabs = [] }: Link): Session {
  const { value: world, ms } = timeOnce(() => makeWorld(settings));
  return adopt(world, (board) => {
    for (const cell of [unit, goal, ...dabs.map((dab) => dab.cell)]) {
      if (cell === undefined || cell < world.cellCount) continue;
      throw new Error(`There is no cell ${cell} in a world of ${world.cellCount}.`);
    }
    for (const dab of dabs) paint(board, dab);
    if (unit !== undefined && ['move', 'both'].includes(world.blocks(unit))) {
      throw new Error(`The unit cannot stand at ${board.label(unit)}.`);
    }
    const places = unit === undefined ? openingPlaces(board) : { unit };
    const game = new Game(board, settings, goal === undefined ? places : { ...places, goal });
    game.dabs.push(...dabs);
    return { game, ms, code: makingCode(game) };
  });
}

export function openFile(file: string, bytes: ArrayBuffer, settings: Settings): Session {
  const { value: world, ms } = timeOnce(() => World.load(bytes, { maxCells: MAX_CELLS }));
  return adopt(world, (board) => {
    if (board.levels > MAX_LEVELS)
      throw new Error(
        `It has ${board.levels} levels, and the playground shows ${MAX_LEVELS} at most.`,
      );
    const rule = heightRule(world);
    const heights = rule === 'ignored' ? settings.heights : rule;
    const game = new Game(board, { ...settings, heights }, openingPlaces(board));
    return { game, file, ms, code: LOADING_CODE };
  });
}
