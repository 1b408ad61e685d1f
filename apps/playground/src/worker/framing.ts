/** Chooses the first picture of a world, in which no control covers what the scene is about. */
import { wholeBox } from '../draw/charts.js';
import type { Layout } from '../draw/renderer.js';
import type { Camera } from '../model/camera.js';
import type { Game } from '../model/game.js';
import { hasFixedPlan } from '../model/settings.js';

/** A rectangle is shown whole if it is a grid, or if a step then has this many pixels. */
const LEAST_WHOLE_SCALE = 26;
const MOST_SCALE = 64;
/** The pixels that the buttons in the map's corners take from each side, and that a flag rises. */
const BUTTONS = { across: 190, down: 48 };
const FLAG = 24;

function frameBuilding(camera: Camera, { board, unit, places }: Game): void {
  const all = Array.from({ length: Math.min(board.columns, 10_000) }, (_, cell) => cell);
  const walls = all.filter((cell) => !board.isOpen(cell));
  camera.frame([...walls, unit, places.goal ?? unit], 1.8, MOST_SCALE, 0);
}

/** The scale at which a whole rectangle lies clear of the buttons, either beside or between them. */
function wholeScale({ board, settings }: Game, { width, height }: Layout): number {
  const { right, bottom } = wholeBox(board);
  const fit = (across: number, down: number) =>
    Math.min((width - 2 * across) / right, (height - 2 * down) / bottom);
  // Nothing happens in the corners of the maps that are drawn by hand.
  if (hasFixedPlan(settings)) return fit(0, 0);
  return Math.max(fit(BUTTONS.across, FLAG), fit(FLAG / 2, BUTTONS.down), fit(0, 0) / 2);
}

function framePath(camera: Camera, game: Game, layout: Layout): void {
  const { settings, unit, places, pointer = unit } = game;
  const path = [...(game.path.value?.cells ?? []), places.goal ?? unit, unit];
  const more = settings.fog ? game.seen.value : settings.sight ? [pointer] : [];
  const usual = (0.62 * Math.sqrt(layout.width * layout.height) + 330) / (game.chasers ? 46 : 26);
  const covered = layout.width > 450 ? layout.minimapWidth : 0;
  camera.frame([...path, ...more], 3, usual, game.board.isGrid ? 0 : covered);
}

export function frameScene(camera: Camera, game: Game, layout: Layout): void {
  const { board, settings, unit } = game;
  const { shape, width } = board.world.surface.info;
  if (board.isBuilding) return frameBuilding(camera, game);
  const scale = shape === 'rectangle' && !settings.fog ? wholeScale(game, layout) : 0;
  const isGrid = board.isGrid && !settings.isometric;
  if (!scale || (!isGrid && scale < LEAST_WHOLE_SCALE)) return framePath(camera, game, layout);
  const corners = [0, width - 1, unit, board.columns - width, board.columns - 1];
  camera.frame(corners, 0.5, Math.min(MOST_SCALE, scale), 0);
}
