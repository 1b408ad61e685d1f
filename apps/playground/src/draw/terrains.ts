/** How each terrain looks, which follows from its name. */
import type { SymbolName } from './symbols.js';

/** How high things are drawn in the isometric view, in steps. */
export const STOREY_LIFT = 1.3;
export const WALL_LIFT = 0.3125;

export interface Look {
  colour: number;
  symbol?: SymbolName;
  lift?: number;
}

/** The first word that a terrain's name contains decides. */
const TERRAINS: [word: RegExp, colour: number, symbol?: SymbolName, lift?: number][] = [
  [/ocean|deep/, 0x4f8fc7],
  [/lake|coast|shallow|water/, 0x74b0da],
  [/\bice|snow|glacier|arctic/, 0xddecf4],
  [/tundra/, 0xb9c0ae],
  [/desert|sand/, 0xead699],
  [/jungle|heavy wood/, 0x2e7a4a, 'trees'],
  [/forest/, 0x45824a, 'trees'],
  [/wood/, 0x7aab66, 'tree'],
  [/grass/, 0x8dbf62],
  [/plain/, 0xc5c675],
  [/hill/, 0xa59c62, 'mounds'],
  [/mountain/, 0x948a82, 'peak'],
  [/swamp|marsh/, 0x5f8c7b, 'puddles'],
  [/building/, 0xb9b3a6, 'house'],
  [/clear/, 0xc3cb8c],
  [/stairs/, 0xf2d9a8],
  [/floor|bridge/, 0xdcb98a],
  [/terrace|road|pave/, 0xc9c4b8],
  [/window/, 0x59647a, 'window', WALL_LIFT],
  [/railing/, 0x8b93a3, undefined, 0.14],
  [/table|crate/, 0x9c6b3f, 'crate', 0.2],
  [/wardrobe/, 0x6e4a2c, undefined, 0.4],
];

export function lookOf(name = ''): Look | undefined {
  const found = TERRAINS.find(([word]) => word.test(name.toLowerCase()));
  return found && { colour: found[1], symbol: found[2], lift: found[3] };
}
