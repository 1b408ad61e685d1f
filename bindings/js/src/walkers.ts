/** A walker is a cell and a facing. It keeps its own forward, left and right on any surface. */
import * as abi from './abi.js';
import { int, record, uint } from './errors.js';
import { c, scoped } from './memory.js';
import { check } from './status.js';
import { surfaceOf, type World } from './world.js';

/** A plain value. Each call returns a new walker, and leaves the given one as it is. */
export type Walker = Partial<abi.tlr_walker> & { cell: number };

function move(
  world: World,
  walker: Walker,
  call: (surface: number, walker: number) => number,
): Required<Walker> | undefined {
  return scoped(() => {
    const address = abi.tlr_walker.put(walker, { cell: uint(record(walker, 'the walker').cell) });
    const status = call(surfaceOf(world), address);
    check(status);
    if (abi.tlr_status.decode(status) === 'unreachable') return undefined;
    return abi.tlr_walker.read(address) as Required<Walker>;
  });
}

/** Turns a walker right by a number of slots, or left if the number is negative. */
export function turnWalker(world: World, walker: Walker, slots: number): Required<Walker> {
  return move(world, walker, (...on) =>
    c.tlr_walker_turn(...on, int(slots, 'the slots')),
  ) as Required<Walker>;
}

/** Moves a walker one cell forward, and faces it onward. At a boundary it returns undefined. */
export function advanceWalker(world: World, walker: Walker): Required<Walker> | undefined {
  return move(world, walker, c.tlr_walker_advance);
}

/** Moves a walker one cell backward, which undoes advanceWalker(). */
export function retreatWalker(world: World, walker: Walker): Required<Walker> | undefined {
  return move(world, walker, c.tlr_walker_retreat);
}
