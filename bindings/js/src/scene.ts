/** Scenes: the objects of a world, where they stand, what they block, and their order for drawing. */
import * as abi from './abi.js';
import type { Formation } from './crowd.js';
import { list, real, record, refuse, uint } from './errors.js';
import { adopt, Handle, takeOr } from './handle.js';
import {
  KeptRules,
  putList,
  putWritten,
  writeList,
  writeRules,
  type Written,
} from './kept-rules.js';
import {
  c,
  collectBytes,
  data,
  out,
  putBytes,
  putFile,
  scoped,
  wordAt,
  type Bytes,
} from './memory.js';
import type { Mover } from './mover.js';
import type { MoveRules } from './rules.js';
import { putBody, SceneObject, type Body, type WalkOptions } from './scene-object.js';
import { change } from './status.js';
import { levelOf, putPoint, type Place, type Point } from './surface.js';
import { createIn, type World } from './world.js';

export type Camera = abi.tlr_scene_camera_given;

/** An object stands on a `cell`, or else at a `position`. A curved world has only cells. */
export interface ObjectOptions<Data = unknown> extends abi.tlr_object_def_given {
  /** The object stands on the centre of this cell. */
  cell?: number;
  body?: Body;
  /** The game's own data, such as a sprite. */
  data?: Data;
}

/** An object that a camera shows, and the pixel at the middle of its underside. */
export interface Shown<Data = unknown> {
  object: SceneObject<Data>;
  pixel: Point;
}

function putNames(all: Written[]): number {
  const [rules, ruleCount] = putList(all);
  return abi.tlr_scene_names.put({}, { rules, ruleCount });
}

const idAt = (address: number) => data().getBigUint64(address, true);

/** The objects of a world. Iterating gives them in the order added, or after a load by rows. */
export class Scene<Data = unknown> extends Handle implements Iterable<SceneObject<Data>> {
  readonly world: World;
  readonly #kept: KeptRules;
  readonly #objects = new Map<bigint, SceneObject<Data>>();

  constructor(world: World) {
    const kept = new KeptRules();
    const create = () => createIn(world, (address) => c.tlr_scene_create(address, out));
    super('scene', takeOr(create), c.tlr_scene_destroy, kept.held);
    this.world = world;
    this.#kept = kept;
    world.scenes.add(this);
  }

  /** Removes all the objects, and frees the scene. Until then it lasts as long as its world. */
  override dispose(): void {
    super.dispose();
    this.world.scenes.delete(this);
  }

  /**
   * Creates a scene from the bytes that save() returned, and the same list of rules. The objects
   * have their old ids, and no `data`.
   */
  static load<Data = unknown>(
    world: World,
    bytes: Bytes,
    rules: readonly MoveRules[] = [],
  ): Scene<Data> {
    return scoped(() => {
      const all = writeList(world, rules);
      const load = (target: number) =>
        c.tlr_scene_load(target, putNames(all), ...putFile(bytes), out);
      const scene = adopt(createIn(world, load), () => new Scene<Data>(world));
      for (const one of all) scene.#kept.keep(one, ['all']);
      const ids = scene.#list((address) => c.tlr_scene_order(address, 0, out));
      for (const id of ids) scene.#objects.set(id, new SceneObject(scene, id));
      return scene;
    });
  }

  /** @internal */
  call(call: (scene: number) => number): abi.tlr_status {
    return change(this, c.tlr_scene_error, (scene) => {
      this.#kept.useCallbacks();
      return call(scene);
    });
  }

  /** @internal Makes a call that takes a tlr_walk_options, and keeps its rules for these objects. */
  walk(
    ids: bigint[],
    options: WalkOptions,
    call: (scene: number, walk: number) => number,
  ): abi.tlr_status {
    return this.call((scene) => {
      const given = record(options).rules;
      const rules = given === undefined ? undefined : writeRules(this.world, given);
      const walk = abi.tlr_walk_options.put(options, { rules: putWritten(rules) });
      const status = call(scene, walk);
      this.#kept.assign(rules, ids, status);
      return status;
    });
  }

  /** @internal */
  forget(id: bigint): void {
    this.#objects.delete(id);
    this.#kept.drop(id);
  }

  /** Makes a call that writes a tlr_objects to `out`, and returns the ids in it. */
  #list(call: (scene: number) => number): bigint[] {
    this.call(call);
    const { objects, count } = abi.tlr_objects.read(wordAt(out));
    return Array.from({ length: count }, (_, i) => idAt(objects + 8 * i));
  }

  readonly #known = (id: bigint) => this.#objects.get(id) as SceneObject<Data>;

  /** Adds an object. */
  add(options: ObjectOptions<Data> = {}): SceneObject<Data> {
    const { body = {}, data: own, ...rest } = record(options);
    this.call((scene) =>
      c.tlr_scene_add(scene, abi.tlr_object_def.put(rest, { body: putBody(body) }), out),
    );
    const object = new SceneObject(this, idAt(out), own);
    this.#objects.set(object.id, object);
    return object;
  }

  /** The object with an id, or undefined if the scene has none. */
  get(id: bigint): SceneObject<Data> | undefined {
    return this.#objects.get(id);
  }

  /** The number of objects. */
  get size(): number {
    return c.tlr_scene_count(this.address);
  }

  [Symbol.iterator](): Iterator<SceneObject<Data>> {
    return this.#objects.values();
  }

  /** Lets time pass, so that the objects which have been sent somewhere walk on. */
  update(seconds: number): void {
    this.call((scene) => c.tlr_scene_update(scene, real(seconds, 'the seconds'), 0));
  }

  /** Sends objects to a cell of any world. Those that block movement go as one group. */
  send(
    objects: readonly SceneObject<Data>[],
    goal: number,
    options: WalkOptions & { formation?: Formation } = {},
  ): void {
    const ids = Array.from(list(objects, 'the objects'), (object) =>
      object && this.get(object.id) === object
        ? object.id
        : refuse('an object', 'in this scene', object),
    );
    const { formation = 'gather', ...walking } = record(options);
    const form = abi.tlr_formation.encode(formation, 'formation');
    this.walk(ids, walking, (scene, walk) =>
      c.tlr_scene_send(
        scene,
        putBytes(BigUint64Array.from(ids)),
        ids.length,
        uint(goal),
        form,
        walk,
      ),
    );
  }

  /** The objects whose footprints meet or touch a rectangle of a flat world, by y and then x. */
  objectsIn(least: Place, most: Place): SceneObject<Data>[] {
    return this.#list((scene) =>
      c.tlr_scene_objects_in(scene, putPoint(least), putPoint(most), levelOf([least, most]), out),
    ).map(this.#known);
  }

  /** The objects that a camera shows, back to front. Where the world wraps, one may show twice. */
  order(camera: Camera): Shown<Data>[] {
    const ids = this.#list((scene) =>
      c.tlr_scene_order(scene, abi.tlr_scene_camera.put(camera), out),
    );
    const pixels = abi.tlr_point.readAll(abi.tlr_objects.read(wordAt(out)).pixels, ids.length);
    return ids.map((id, i) => ({ object: this.#known(id), pixel: pixels[i] }));
  }

  /** The frontmost object whose box covers a pixel, or undefined if there is none. */
  pick(camera: Camera, pointer: Point): SceneObject<Data> | undefined {
    this.call((scene) =>
      c.tlr_scene_pick(scene, abi.tlr_scene_camera.put(camera), putPoint(pointer), 0, out),
    );
    return this.get(idAt(out));
  }

  /** A hash of where the objects are and what they are doing, to check a lockstep game. */
  get hash(): bigint {
    return BigInt.asUintN(64, c.tlr_scene_hash(this.address));
  }

  /** Returns the scene as bytes. `rules` must list all the rules that walkers were last sent with. */
  save(rules: readonly MoveRules[] = []): Uint8Array<ArrayBuffer> {
    return scoped(() => {
      const names = putNames(writeList(this.world, rules));
      return collectBytes((...to) => this.call((scene) => c.tlr_scene_save(scene, names, ...to)));
    });
  }

  /**
   * Copies the scene onto a clone of its world. The objects keep their ids and share their `data`.
   * If walkers have a Mover, pass the `world` and the `movers` that cloneWithMovers() returns.
   */
  clone(world: World, movers: ReadonlyMap<Mover, Mover> = new Map()): Scene<Data> {
    return scoped(() => {
      const [before, after] = this.#kept.moveTo(this.world, world, movers);
      const clone = (target: number) =>
        c.tlr_scene_clone(this.address, putNames(before), target, putNames(after), out);
      const scene = adopt(createIn(world, clone), () => new Scene<Data>(world));
      for (const one of after) scene.#kept.keep(one, one.users);
      for (const { id, data: own } of this) scene.#objects.set(id, new SceneObject(scene, id, own));
      return scene;
    });
  }
}
