/** One object of a scene: its body, its place and its walk. */
import * as abi from './abi.js';
import { record, uint } from './errors.js';
import { spanFlags } from './heights.js';
import { c, out, wordAt } from './memory.js';
import type { Outcome, Waypoint } from './paths.js';
import { putRules, type MoveRules } from './rules.js';
import type { Scene } from './scene.js';
import { collect } from './struct.js';
import { levelOf, putPoint, type Place } from './surface.js';

/** An object's box, and what it puts into the world. */
export interface Body extends Omit<abi.tlr_body_given, 'spanFlags'> {
  /** Whether the object's spans block sight. They do by default. */
  opaque?: boolean;
  /** Whether the object sees and is seen at its top instead of at half its height. */
  character?: boolean;
  seesThrough?: boolean;
}

export interface WalkOptions extends abi.tlr_walk_options_given {
  /** The rules of movement. An object whose footprint is over 1 needs a `size` that holds it. */
  rules?: MoveRules;
}

export type ObjectInfo = Omit<abi.tlr_object_info, 'kind' | 'data'> & {
  cell: number;
  from: number;
  to: number;
};

export function putBody(body: Body): number {
  const {
    opaque = true,
    character = false,
    seesThrough = false,
    ...rest
  } = record(body, 'the body');
  return abi.tlr_body.put(rest, {}, { spanFlags: spanFlags(opaque, character, seesThrough) });
}

/** An object of a scene. After remove(), its methods throw the code 'stale'. */
export class SceneObject<Data = unknown> {
  /** The object's id in its scene, which saving, loading and cloning keep. */
  readonly id: bigint;
  /** The game's own data, such as a sprite. It is not saved. */
  data: Data | undefined;
  readonly #scene: Scene<Data>;

  /** @internal */
  constructor(scene: Scene<Data>, id: bigint, data?: Data) {
    this.#scene = scene;
    this.id = id;
    this.data = data;
  }

  /** @internal Tells an object from an object of options. */
  get [Symbol.toStringTag](): string {
    return 'SceneObject';
  }

  /** Whether the object is still in its scene. */
  get exists(): boolean {
    return !this.#scene.disposed && c.tlr_scene_has(this.#scene.address, this.id) !== 0;
  }

  /** Describes the object as it is now. */
  describe(): ObjectInfo {
    this.#scene.call((scene) => c.tlr_scene_describe(scene, this.id, out));
    const info: Partial<abi.tlr_object_info> = abi.tlr_object_info.read(wordAt(out));
    delete info.kind;
    delete info.data;
    return info as ObjectInfo;
  }

  /** Takes the object out of its scene. */
  remove(): void {
    this.#scene.call((scene) => c.tlr_scene_remove(scene, this.id));
    this.#scene.forget(this.id);
  }

  /** Puts the object on a cell's centre or at a point, whatever is in the way, and ends its walk. */
  moveTo(place: number | Place): void {
    this.#scene.call((scene) =>
      typeof place === 'number'
        ? c.tlr_scene_move_to_cell(scene, this.id, uint(place))
        : c.tlr_scene_move(scene, this.id, putPoint(place), levelOf([place])),
    );
  }

  /** Changes the object's body, as for a door that opens. A walk goes on. */
  setBody(body: Body): void {
    this.#scene.call((scene) => c.tlr_scene_set_body(scene, this.id, putBody(body)));
  }

  /** Moves the object out of walls and other objects. It is 'ok' if it was clear already. */
  nudge(rules?: MoveRules): 'ok' | 'found' | 'unreachable' {
    return this.#scene.call((scene) =>
      c.tlr_scene_nudge(
        scene,
        this.id,
        rules === undefined ? 0 : putRules(this.#scene.world, rules),
      ),
    ) as 'ok' | 'found' | 'unreachable';
  }

  /** Sends the object to a point of a flat world. It walks as the scene's update() lets time pass. */
  walkTo(goal: Place, options: WalkOptions = {}): Outcome {
    return this.#scene.walk([this.id], options, (scene, walk) =>
      c.tlr_scene_walk_to(scene, this.id, putPoint(goal), levelOf([goal]), walk),
    ) as Outcome;
  }

  /** Ends the object's walk. A walker in a crowd first finishes its step. */
  stop(): void {
    this.#scene.call((scene) => c.tlr_scene_stop(scene, this.id));
  }

  /** Turns the object to a facing, in eighths of a turn clockwise from north. */
  face(facing: number): void {
    this.#scene.call((scene) => c.tlr_scene_face(scene, this.id, uint(facing, 'the facing')));
  }

  /** The waypoints that lie ahead of the object, or none if it is not walking. */
  way(): Waypoint[] {
    const scene = this.#scene.editable;
    return collect(abi.tlr_waypoint, (...to) =>
      c.tlr_scene_way(scene, this.id, ...to),
    ) as Waypoint[];
  }
}
