import { CellSet, countThreats, findShot, LightMap, shelter } from 'tilelore';
import type { Heights, Shelter, Shot } from 'tilelore';
import type { Board } from './board.js';
import { cellsWithValue } from './layers.js';
import { TORCHES } from './maps/hideout.js';
import type { Settings } from './settings.js';
import { heightsFor } from './sight-queries.js';
import { Memo } from './stopwatch.js';
import type { Places } from './work.js';

/** The first of the other places are these many soldiers, and the rest are enemies. */
const ALLIES = 2;
const MOST_TORCHES = 1000;

export const TORCH = { radius: 7, red: 255, green: 176, blue: 84 };
const LANTERN = { radius: 5, red: 150, green: 165, blue: 175 };

interface Player {
  board: Board;
  settings: Settings;
  places: Places;
  range: Memo<Uint32Array>;
}

/** Shots, cover, threats and light, for the soldier that is the player's unit. */
export class Squad {
  readonly rules: { allies: CellSet; occupied: CellSet };
  torches: number[] = [];

  /** The soldier's shot at each enemy. */
  readonly shots = new Memo(() => this.enemies.map((enemy) => this.#shot(this.#unit, enemy)));
  /** Each enemy's shot at the soldier. */
  readonly replies = new Memo(() => this.enemies.map((enemy) => this.#shot(enemy, this.#unit)));
  /** For each cell of the soldier's range, the number of enemies that see it. */
  readonly threats = new Memo(() => {
    const { board, settings, range } = this.player;
    const rules = { heights: this.heights };
    const viewers = this.enemies.map((cell) => ({ cell, radius: settings.radius, rules }));
    return countThreats(board.world, viewers, range.value);
  });
  /** Lighting it all anew is what is timed, though an update recomputes only what has changed. */
  readonly lighting = new Memo(() => {
    const lights = new LightMap(this.player.board.world);
    this.torches.forEach((cell, id) => lights.setLight(id, { cell, ...TORCH }));
    const lit = lights.update().cells.length;
    lights.dispose();
    return lit;
  });
  readonly #lights: LightMap;

  constructor(private readonly player: Player) {
    const { world } = player.board;
    this.rules = { allies: new CellSet(world), occupied: new CellSet(world) };
    this.#lights = new LightMap(world);
  }

  get allies(): number[] {
    return this.player.places.others?.slice(0, ALLIES) ?? [];
  }

  get enemies(): number[] {
    return this.player.places.others?.slice(ALLIES) ?? [];
  }

  get heights(): Heights | undefined {
    return heightsFor(this.player.board, this.player.settings);
  }

  get #unit(): number {
    return this.player.places.unit;
  }

  /** The cover beyond each edge of a cell. */
  coverAround(cell: number): Shelter[] {
    const { board } = this.player;
    return Array.from(board.neighbours(cell), (_, slot) =>
      shelter(board.world, cell, slot, { heights: this.heights }),
    );
  }

  /** The red, green and blue light on each cell in turn. */
  light(): Uint32Array {
    this.#lights.update();
    const { cellCount } = this.player.board.world;
    return this.#lights.atEach(Uint32Array.from({ length: cellCount }, (_, cell) => cell));
  }

  worldChanged(): void {
    this.torches.forEach((_, id) => this.#lights.removeLight(id));
    this.torches = cellsWithValue(this.player.board.world, TORCHES).slice(0, MOST_TORCHES);
    this.torches.forEach((cell, id) => this.#lights.setLight(id, { cell, ...TORCH }));
    this.lighting.forget();
  }

  placesChanged(): void {
    for (const set of Object.values(this.rules)) set.clear();
    this.rules.allies.add(this.allies);
    this.rules.occupied.add(this.enemies);
    this.#lights.setLight(MOST_TORCHES, { cell: this.#unit, ...LANTERN });
    for (const memo of [this.shots, this.replies, this.threats]) memo.forget();
  }

  #shot(from: number, to: number): Shot {
    return findShot(this.player.board.world, from, to, { heights: this.heights });
  }
}
