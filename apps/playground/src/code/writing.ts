/** What the writers of all the languages share. */
import type { Questions, Sizes } from '../model/questions.js';

export type Line = string | false | undefined;

/** Writes the lines of code for each kind of question. */
export type Writer = {
  [Kind in keyof Questions]: (question: Questions[Kind], sizes: Sizes) => Line[];
};

/** The panel has room for about this many characters. */
const WIDTH = 46;

/** Lists items between two brackets: on one line if they fit, and otherwise filling several. */
export function listed(open: string, items: Line[], close: string, indent = '  '): string {
  const words = items.filter((item) => typeof item === 'string');
  const short = open + words.join(', ') + close;
  if (short.length <= WIDTH && !short.includes('\n')) return short;
  const lines: string[] = [];
  for (const word of words) {
    const joined = `${lines.at(-1)}, ${word}`;
    if (lines.length && joined.length + indent.length < WIDTH && !joined.includes('\n'))
      lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  const body = lines.join(',\n').replace(/^/gm, indent);
  return `${open.trimEnd()}\n${body}\n${close.trimStart()}`;
}

/** The options that have a value. */
export const given = (options: object = {}): [name: string, value: unknown][] =>
  Object.entries(options).filter(([, value]) => value !== undefined);

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());

/** A string in double quotes, as all five languages write it. */
export const text = (value: string): string => JSON.stringify(value);

/** A cell's x, y and, if the world has levels, its level. On a curved world it is the number alone. */
export function coordinates(cell: number, { flat, width, height, levels }: Sizes): number[] {
  if (!flat) return [cell];
  const [x, row] = [cell % width, Math.floor(cell / width)];
  return levels > 1 ? [x, row % height, Math.floor(row / height)] : [x, row];
}
