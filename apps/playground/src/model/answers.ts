/** Each answer as the panel shows it, in a player's words. */
import type { Path, Shot } from 'tilelore';
import type { Camera } from './camera.js';
import { BORDER_LIMIT } from './empire.js';
import { isInTurns, type Game } from './game.js';
import { recipeFor, SEA_COST } from './maps/recipe.js';
import type { Question, Rules } from './questions.js';
import type { Session } from './session.js';
import type { Settings } from './settings.js';
import { heightsFor, personAt } from './sight-queries.js';
import { coverOf, describeSight, TABLETOP_RULE } from './sight-text.js';
import { TORCH, type Squad } from './squad.js';
import type { Memo } from './stopwatch.js';
import { ViewTiles } from './view-tiles.js';
import { counted, numeral, rounded } from './words.js';
import { solidOf } from './work.js';

export interface Answer {
  words: string;
  /** A rule that the words need explained. */
  note?: string;
  ms?: number;
  question?: Question;
  /** The computation behind the answer, which is timed when the page is idle. */
  memo?: Memo<unknown>;
}

export const COVER_WORDS = { none: 'no cover', half: 'half cover', full: 'full cover' };

function rulesOf({ board, settings, squad }: Game): Rules {
  const climbing = board.world.count('elevation') ? board.climbing : undefined;
  return { climbing, fog: settings.fog, allies: squad?.allies, occupied: squad?.enemies };
}

/** The index of the first cell of a path that the fog hides, or else the number of its cells. */
export function firstGuess({ settings, explored }: Game, cells: Uint32Array): number {
  const index = settings.fog ? cells.findIndex((cell) => !explored.has(cell)) : -1;
  return index < 0 ? cells.length : index;
}

function describeTrip(game: Game, path: Path): string {
  const steps = counted(path.cells.length - 1, 'step');
  const guessed = path.cells.length - firstGuess(game, path.cells);
  if (guessed) return `${steps}, the last ${guessed > 1 ? `${numeral(guessed)} ` : ''}a guess`;
  if (isInTurns(path)) return `${steps} in ${counted(1 + (path.turnOf.at(-1) ?? 0), 'turn')}`;
  return `${steps}, at a cost of ${rounded(path.cost)}`;
}

function pathAnswer(game: Game): Answer {
  const { unit: from, target: to, path: memo, settings } = game;
  const path = memo.value;
  if (!path || to === undefined || to === from) return { words: 'Plant the flag to get a path.' };
  const words = {
    found: `${describeTrip(game, path)}.`,
    partial: `No way there. The nearest it gets: ${counted(path.cells.length - 1, 'step')}.`,
    unreachable: 'No way there.',
  }[path.status];
  const trip = { from, to, rules: rulesOf(game) };
  if (!game.empire) return { words, memo, question: { kind: 'path', ...trip } };
  const points = Math.max(1, settings.points);
  const note = `A turn has ${counted(points, 'move')}, and a road step takes a third of one. Taking ship, landing or fording a river ends the turn.`;
  return { words, note, memo, question: { kind: 'turns', ...trip, points } };
}

function rangeAnswer(game: Game): Answer {
  const { range: memo, settings, unit: from, squad } = game;
  if (!settings.range) return { words: 'Where the unit can go in one turn.' };
  const { points } = settings;
  const watched = squad ? ` The enemy sees ${squad.threats.value.filter(Boolean).length}.` : '';
  return {
    words: `${counted(memo.value.length, 'tile')} within ${counted(points, 'move')}.${watched}`,
    memo,
    question: { kind: 'range', from, points, rules: rulesOf(game) },
  };
}

function sightQuestion({ board, settings, unit: from }: Game, to: number): Question {
  return board.hasVoxels
    ? { kind: 'sight3d', from: personAt(board, from), to: personAt(board, to) }
    : { kind: 'sight', from, to, heights: heightsFor(board, settings) };
}

function fovAnswer(game: Game): Answer {
  const { board, settings, seen: memo, unit: from } = game;
  if (!settings.fov) return { words: 'Everything that the unit sees.' };
  const lifted = settings.fog ? `, and has explored ${numeral(game.explored.size)}` : '';
  const words = `The unit sees ${counted(memo.value.length, 'tile')}${lifted}.`;
  if (board.hasVoxels) {
    const note = 'In 3D, each tile in reach is tested by a line like this.';
    return { words, note, memo, question: sightQuestion(game, game.pointer ?? from) };
  }
  const heights = heightsFor(board, settings);
  return { words, memo, question: { kind: 'fov', from, radius: settings.radius, heights } };
}

function sightAnswer(game: Game): Answer {
  const { sight: memo, pointer, board, settings } = game;
  if (!settings.sight || pointer === undefined)
    return { words: 'Whether the unit sees one tile, and what is in the way.' };
  const note = coverOf(memo.value)?.rule === 'tabletop' ? TABLETOP_RULE : undefined;
  const question = sightQuestion(game, pointer);
  return { words: describeSight(board, memo.value), note, memo, question };
}

function shotAnswer({ unit: from }: Game, squad: Squad): Answer {
  const covers = (shots: Shot[]) =>
    shots.filter(({ visible }) => visible).map(({ cover }) => cover);
  const [targets, own] = [covers(squad.shots.value), covers(squad.replies.value)];
  const worst = (['none', 'half', 'full'] as const).find((cover) => own.includes(cover));
  const flanked = targets.filter((cover) => cover === 'none').length;
  const words = worst
    ? `${counted(targets.length, 'enemy', 'enemies')} in sight, ${flanked || 'none'} flanked. You have ${COVER_WORDS[worst]}.`
    : 'No enemy has you in sight.';
  const to =
    squad.enemies[
      Math.max(
        0,
        squad.shots.value.findIndex(({ visible }) => visible),
      )
    ];
  if (to === undefined) return { words };
  return { words, memo: squad.shots, question: { kind: 'shot', from, to, heights: squad.heights } };
}

function lightAnswer({ torches, lighting: memo }: Squad): Answer {
  if (!torches.length) return { words: 'No torch is lit.' };
  const words = `${counted(memo.value, 'tile')} lit by ${counted(torches.length, 'torch', 'torches')}.`;
  return { words, memo, question: { kind: 'light', torch: { cell: torches[0], ...TORCH } } };
}

function armyAnswer(game: Game): Answer | undefined {
  const { army, unit, places } = game;
  if (!army) return undefined;
  const { all, arrived, blocked } = army.counts;
  const [soldiers, goal] = [[...army.camp.slice(0, 3)], places.goal ?? unit];
  return {
    words: `${counted(all, 'soldier')}: ${blocked > arrived ? `${blocked} shut out` : `${arrived} arrived`}.`,
    note: 'No two soldiers ever overlap. The time is for one tick of the whole army, which ticks 20 times a second.',
    ms: army.ms,
    question: { kind: 'army', soldiers, goal, rules: { climbing: rulesOf(game).climbing } },
  };
}

function flowAnswer(game: Game): Answer | undefined {
  if (!game.chasers) return undefined;
  return {
    words: `One search steers ${counted(game.chasers.units.length, 'monster')}.`,
    memo: game.chasers.flow,
    question: { kind: 'flow', goal: game.unit, rules: { climbing: rulesOf(game).climbing } },
  };
}

function bordersAnswer({ empire }: Game): Answer | undefined {
  if (!empire) return undefined;
  const { cities, owned } = empire.borders.value;
  return {
    words: `One search shares ${counted(owned, 'tile')} among ${counted(cities.length, 'city', 'cities')}.`,
    memo: empire.borders,
    question: cities.length ? { kind: 'borders', cities, limit: BORDER_LIMIT } : undefined,
  };
}

function viewAnswer({ tiles, centre, options, ms }: Camera): Answer | undefined {
  if (!(tiles instanceof ViewTiles)) return undefined;
  const words = `${counted(tiles.view.cells.length, 'tile')}, laid flat for the screen.`;
  return { words, ms, question: { kind: 'view', centre, options } };
}

const SHAPE_WORDS: Record<string, string | undefined> = {
  sphere: 'on a globe. Walk far enough, and you come back',
  donut: 'on a donut',
  block: 'on the six faces of a box',
  rectangle: 'on a flat map',
  cylinder: 'on a map whose east and west edges meet',
  'cylinder-y': 'on a map whose north and south edges meet',
  bicylinder: 'on a map that wraps both ways',
  mobius: 'on a Möbius strip. Walk round it, and left becomes right',
  klein: 'on a Klein bottle, which has no edge and no inside',
};

/** What the playground does to a world after the code that is shown. */
const AFTERWARDS: Partial<Record<Settings['fill'], string>> = {
  continents: `Then water is given a cost of ${SEA_COST}.`,
  empire: 'Then come cities and roads.',
  battlefield: 'Then come hills and woods.',
  house: 'Then come walls and stairs.',
  fort: 'Then come walls and woods.',
  hideout: 'Then come walls and cover.',
};

function worldAnswer({ game: { board, settings }, source, ms }: Session): Answer {
  const { shape, pattern, cellCount } = board.world.surface.info;
  const tile = { square: 'square', hex: 'hex', triangle: 'triangle', irregular: 'tile' }[pattern];
  const tiles = counted(cellCount, tile, pattern === 'hex' ? 'hexes' : undefined);
  return {
    words: `${tiles} ${SHAPE_WORDS[shape] ?? 'on a surface of their own'}.`,
    ms,
    question: source
      ? { kind: 'load', name: source.name ?? '', solid: solidOf(source) }
      : { kind: 'make', ...recipeFor(settings), afterwards: AFTERWARDS[settings.fill] },
  };
}

/** In the order of the panel. An answer that does not apply to the world is undefined. */
export function answersOf(session: Session, camera: Camera) {
  const { game } = session;
  return {
    army: armyAnswer(game),
    shot: game.squad && shotAnswer(game, game.squad),
    flow: flowAnswer(game),
    path: pathAnswer(game),
    borders: bordersAnswer(game),
    light: game.squad && lightAnswer(game.squad),
    sight: sightAnswer(game),
    range: rangeAnswer(game),
    fov: fovAnswer(game),
    world: worldAnswer(session),
    view: viewAnswer(camera),
  };
}

export type AnswerName = keyof ReturnType<typeof answersOf>;
