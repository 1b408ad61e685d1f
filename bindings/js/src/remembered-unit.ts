/** A field or a route remembers its kind of unit, so that later calls need not repeat those rules. */
import { copyOfUnit } from './kept-rules.js';
import { splitRules, type MoveRules } from './rules.js';

/** The rules that choose a mover, copied. It is undefined for the default unit. */
export function unitOf(rules: MoveRules | undefined): MoveRules | undefined {
  if (rules === undefined) return undefined;
  const [unit, { mover }] = splitRules(rules);
  if (mover) return { mover };
  return Object.keys(unit).length ? copyOfUnit(unit) : undefined;
}

/** Lays a call's rules over a remembered unit. A Mover is only ever replaced as a whole. */
export function withUnit(
  remembered: MoveRules | undefined,
  given: MoveRules | undefined,
): MoveRules | undefined {
  if (remembered === undefined) return given;
  if (given === undefined) return remembered;
  const [unit, path] = splitRules(given);
  const replaces = path.mover ?? (remembered.mover && Object.keys(unit).length);
  return replaces ? { ...unit, ...path } : { ...remembered, ...unit, ...path };
}
