/** Sight for squad tactics: cover by direction, leaning out, big units and threat maps. */
import * as abi from './abi.js';
import { limit, record, uint } from './errors.js';
import { putFovRules, putViewer, type FovRules, type Viewer } from './fov.js';
import { c, copyWords, out, putCells, scoped, scratch, wordAt } from './memory.js';
import { putSightRules, type SightRules } from './sight.js';
import { ask, type World } from './world.js';

export type Shelter = abi.tlr_shelter;
export type Combatant = Partial<abi.tlr_combatant> & { cell: number };
export type Shot = abi.tlr_shot & { from: number; to: number };

function putCombatant(given: number | Combatant): number {
  const unit = typeof given === 'number' ? { cell: given } : record(given, 'a unit');
  return abi.tlr_combatant.put(unit, { cell: uint(unit.cell) });
}

/** Tests sight between two units, each a cell or a Combatant, and finds the target's cover. */
export function findShot(
  world: World,
  shooter: number | Combatant,
  target: number | Combatant,
  rules?: SightRules,
): Shot {
  ask(world, (query) =>
    c.tlr_find_shot(query, putCombatant(shooter), putCombatant(target), putSightRules(rules), out),
  );
  return abi.tlr_shot.read(out) as Shot;
}

/** The cover that a unit on a cell has beyond one of its edges. */
export function shelter(world: World, cell: number, slot: number, rules?: SightRules): Shelter {
  ask(world, (query) =>
    c.tlr_find_shelter(query, uint(cell), uint(slot, 'a slot'), putSightRules(rules), out),
  );
  return abi.tlr_shelter.decode(wordAt(out));
}

/** The cells within a radius from which a unit on `cell` can be seen, in rising order. */
export function exposure(
  world: World,
  cell: number,
  radius: number,
  rules?: FovRules,
): Uint32Array {
  ask(world, (query) =>
    c.tlr_find_exposure(query, uint(cell), limit(radius, 'the radius'), putFovRules(rules), out),
  );
  const { cells, count, inSight } = abi.tlr_fov.read(wordAt(out));
  return copyWords(cells, count).filter((each) => c.tlr_cell_set_has(inSight, each));
}

/** A threat map: for each of `cells`, the number of enemies that have it in sight. */
export function countThreats(
  world: World,
  enemies: readonly Viewer[],
  cells: ArrayLike<number>,
): Uint32Array {
  return scoped(() => {
    const viewers = abi.tlr_viewer.putAll(enemies, 'the enemies', putViewer);
    const targets = putCells(cells);
    const threats = scratch(4 * cells.length);
    ask(world, (query) =>
      c.tlr_count_threats(query, viewers, enemies.length, targets, cells.length, threats),
    );
    return copyWords(threats, cells.length);
  });
}
