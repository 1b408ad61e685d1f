/** The colour and height of each cell, as in the native pictures. */
import { NONE } from 'tilelore';
import type { Game } from '../model/game.js';
import { CITIES } from '../model/maps/empire.js';
import { MUD_COST } from '../model/tools.js';
import { CellDetails } from './cell-details.js';
import { BACKGROUND, mix, nationColour } from './colour.js';
import { lookOf, WALL_LIFT, type Look } from './terrains.js';

const RISE_LIFT = 0.17;

const [GROUND, WALL, GLASS, SCRUB, SEA, MUD, LIGHT, UNEXPLORED, HOLE] = [
  0xe4ddcb, 0x59647a, 0x9fd3ee, 0x7fa06a, 0x5b9bd0, 0x8a6238, 0xfff3b8, 0x1b2231, 0xb36bff,
];

/** The red, green and blue light of the night, and the light that shows a colour as it is. */
const NIGHT = [58, 64, 104];
const FULL_LIGHT = 270;
const NIGHT_WALL = 0x56648c;

function lit(colour: number, light: Uint32Array, cell: number): number {
  const channel = (index: number, shift: number) => {
    const share = Math.min(1.08, (NIGHT[index] + light[3 * cell + index]) / FULL_LIGHT);
    return Math.min(255, ((colour >> shift) & 255) * share) << shift;
  };
  return channel(0, 16) | channel(1, 8) | channel(2, 0);
}

export class CellStyles {
  /** Each cell's colour, with fog of war, light, borders and the field of view applied. */
  readonly colours: Uint32Array;
  /** 1 for each cell that the fog hides, and for each that the unit sees. */
  readonly hidden: Uint8Array;
  readonly seen: Uint8Array;
  /** The nation that owns each cell, or 0. */
  readonly nations: Uint8Array;
  /** How high each cell's top stands over its level's floor. */
  readonly lifts: Float32Array;
  /** A line is drawn where this changes: round water, and on small hills along each contour. */
  readonly contourLevels: Int32Array;
  readonly details: CellDetails;
  /** Each cell's own colour, with nothing applied. */
  readonly plain: Uint32Array;
  readonly #looks: (Look | undefined)[];
  #revision = -1;

  constructor(private readonly game: Game) {
    const { world, legend } = game.board;
    const count = world.cellCount;
    this.colours = new Uint32Array(count);
    this.hidden = new Uint8Array(count);
    this.seen = new Uint8Array(count);
    this.nations = new Uint8Array(count);
    this.lifts = new Float32Array(count);
    this.contourLevels = new Int32Array(count);
    this.plain = new Uint32Array(count);
    this.#looks = legend.map((kind) => lookOf(kind?.name));
    this.details = new CellDetails(game.board, this.#looks);
    for (let cell = 0; cell < count; cell++) this.#restyle(cell);
  }

  /** Applies whatever has changed since the last call. */
  update(): void {
    const { game, colours } = this;
    if (this.#revision === game.revisions.ground) return;
    this.#revision = game.revisions.ground;
    for (const cell of game.history.changedCells) this.#restyle(cell);
    this.details.forget(game.history.changedCells);
    game.history.changedCells.clear();
    colours.set(this.plain);
    this.#tintNations();
    const light = game.squad?.light();
    if (light) this.#applyLight(light);
    this.hidden.fill(0);
    this.seen.fill(0);
    if (game.showsSeen) this.#shadeUnseen();
  }

  /** Walls take only a little of the light, so that the plan of a house shows in the dark. */
  #applyLight(light: Uint32Array): void {
    const { colours, lifts } = this;
    colours.forEach((colour, cell) => {
      const inLight = lit(colour, light, cell);
      colours[cell] = lifts[cell] >= WALL_LIFT ? mix(inLight, NIGHT_WALL, 0.75) : inLight;
    });
  }

  #tintNations(): void {
    const { game, colours, nations } = this;
    if (!game.empire) return;
    const { cities, ofCell } = game.empire.borders.value;
    const ofCity = cities.map((city) => game.board.world.value(CITIES, city));
    nations.fill(0);
    ofCell.forEach((city, cell) => {
      if (city === NONE) return;
      nations[cell] = ofCity[city];
      colours[cell] = mix(colours[cell], nationColour(ofCity[city]), 0.14);
    });
  }

  #shadeUnseen(): void {
    const { game, colours, hidden, seen } = this;
    for (const cell of game.seen.value) {
      seen[cell] = 1;
      colours[cell] = mix(colours[cell], LIGHT, 0.15);
    }
    // In a building, an outline of what is seen would jump from storey to storey.
    if (!game.settings.fog && !game.board.isBuilding) return;
    const explored = game.settings.fog ? game.explored.mask() : undefined;
    for (let cell = 0; cell < colours.length; cell++) {
      hidden[cell] = explored ? 1 - explored[cell] : 0;
      if (hidden[cell]) colours[cell] = UNEXPLORED;
      else if (!seen[cell]) colours[cell] = mix(colours[cell], BACKGROUND, explored ? 0.42 : 0.3);
    }
  }

  #groundColour(cell: number, terrain: number): number {
    const { board } = this.game;
    const [blocks, look] = [board.world.blocks(cell), this.#looks[terrain]];
    const water = board.legend[terrain]?.water;
    if (blocks === 'both') return WALL;
    if (blocks !== 'none' && !look && !water) return blocks === 'move' ? GLASS : SCRUB;
    const colour =
      look?.colour ??
      (water ? SEA : mix(GROUND, Math.imul(terrain, 0x9e3779b1) >>> 8, terrain ? 0.5 : 0));
    const cost = board.world.cost(cell);
    if (cost <= 1 || (cost < MUD_COST && board.legend[terrain])) return colour;
    return mix(colour, MUD, Math.min(0.8, 0.43 * Math.log(cost)));
  }

  #restyle(cell: number): void {
    const { board } = this.game;
    const { world, heightStep } = board;
    const terrain = world.terrain(cell);
    const heightSteps = (world.elevation(cell) - board.lowest) / heightStep;
    const relief = Math.min(0.7, Math.abs(heightSteps) * (heightStep > 1 ? 0.04 : 0.15));
    const summit = heightSteps < 0 ? BACKGROUND : heightStep > 1 ? 0xffffff : 0xa8703a;
    let colour = mix(this.#groundColour(cell, terrain), summit, relief);
    if (board.isOnBack(cell)) colour = mix(colour, 0x241a45, 0.42);
    if (board.holes && board.throughHole(cell).length) colour = mix(colour, HOLE, 0.6);
    this.plain[cell] = colour;
    const standing = world.blocks(cell) === 'both' ? WALL_LIFT : this.#looks[terrain]?.lift;
    this.lifts[cell] = RISE_LIFT * Math.max(-2, Math.min(12, heightSteps)) + (standing ?? 0);
    const land = heightStep > 1 ? 0 : heightSteps;
    this.contourLevels[cell] = board.legend[terrain]?.water ? -(2 ** 30) : land;
  }
}
