/** What a click on the map can do. */

/** Each brush, and the letter that stands for it in a link. */
export const BRUSH_LETTERS = {
  wall: 'w',
  mud: 'm',
  raise: 'r',
  lower: 'l',
  road: 'o',
  city: 'c',
  torch: 't',
  dig: 'd',
  erase: 'x',
} as const;

export type Brush = keyof typeof BRUSH_LETTERS;
export type Tool = Brush | 'walk' | 'plan';

export const isBrush = (name: unknown): name is Brush =>
  typeof name === 'string' && Object.hasOwn(BRUSH_LETTERS, name);

export const MUD_COST = 5;
