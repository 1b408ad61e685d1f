import { uint } from './errors.js';
import { adopt, Handle, takeOr } from './handle.js';
import { c, collectBytes, out, putFile, wordAt, type Bytes } from './memory.js';
import { askPath, readPath, type Outcome, type Path } from './paths.js';
import { unitOf, withUnit } from './remembered-unit.js';
import { putRules, type MoveRules } from './rules.js';
import { check } from './status.js';
import { ask, createIn, worldAddress, type World } from './world.js';

/**
 * A long trip that is planned at once, and handed out a leg at a time. It remembers the kind of unit
 * that it was planned for, unless it comes from load().
 */
export class Route extends Handle {
  readonly #world: World;
  #unit: MoveRules | undefined;

  constructor(world: World) {
    super(
      'route',
      takeOr(() => createIn(world, (address) => c.tlr_route_create(address, out))),
      c.tlr_route_destroy,
    );
    this.#world = world;
  }

  /** Creates a route from the bytes that save() returned. */
  static load(world: World, bytes: Bytes): Route {
    const route = createIn(world, (address) => c.tlr_route_load(address, ...putFile(bytes), out));
    return adopt(route, () => new Route(world));
  }

  /** Plans the route along a cheapest path. */
  find(from: number, to: number, rules?: MoveRules): Outcome {
    const outcome = ask(this.#world, (query) => {
      const written = putRules(this.#world, rules);
      return this.filling((route) => c.tlr_find_route(query, uint(from), uint(to), written, route));
    }) as Outcome;
    this.#unit = unitOf(rules);
    return outcome;
  }

  /** Every twelfth cell of the planned path and its last, with the cost of the whole path. */
  outline(): Omit<Path, 'status'> {
    return readPath(c.tlr_route_outline(this.address));
  }

  /** The next leg from `at`, in the world as it is now. It is 'partial' if more legs follow. */
  nextLeg(at: number, rules?: MoveRules): Path {
    const all = withUnit(this.#unit, rules);
    return askPath(this.#world, (query) =>
      c.tlr_refine_route(query, this.address, uint(at), putRules(this.#world, all), out),
    );
  }

  /** Returns the route as bytes. */
  save(): Uint8Array<ArrayBuffer> {
    return collectBytes((...to) => check(c.tlr_route_save(this.address, ...to)));
  }

  /**
   * Copies the route onto its own world, or onto a clone of that. A Mover belongs to one world, so
   * on a clone give nextLeg() the mover's clone.
   */
  clone(world = this.#world): Route {
    check(c.tlr_route_clone(this.editable, worldAddress(world), out));
    const clone = adopt(wordAt(out), () => new Route(world));
    clone.#unit = this.#unit;
    return clone;
  }
}
