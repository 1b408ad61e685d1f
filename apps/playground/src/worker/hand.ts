import type { Point } from 'tilelore';
import { flagSize } from '../draw/overlays.js';
import { unitRadius } from '../draw/units.js';
import type { Marker } from '../model/game.js';
import { isBrush } from '../model/tools.js';
import type { Stage } from './stage.js';

/** How many pixels from a marker a mouse, and a finger, may grab it. */
const REACH = { mouse: 5, finger: 15 };

type Grabbed = Marker | 'pointer';

/** What a mouse or a finger does on the map: it drags markers, paints or scrolls. */
export class Hand {
  /** The marker that is held, and how far its foot lies from the hand. */
  #held: { marker: Grabbed; offset: Point } | undefined;

  constructor(private readonly stage: Stage) {}

  /** Returns true if there is a marker to grab. */
  hover(at: Point): boolean {
    const { stage } = this;
    stage.pointing = true;
    stage.game.point(stage.renderer.painter().pick(at));
    return !!this.#markerAt(at, false);
  }

  press(at: Point, isFinger: boolean): void {
    this.stage.touch();
    this.stage.pointing = !isFinger;
    this.stage.game.history.close();
    this.#held = this.#markerAt(at, isFinger);
  }

  tap(at: Point): void {
    this.#useAlong(at, at);
  }

  /** `plain` is true for one finger or the main mouse button. */
  drag(from: Point, to: Point, plain: boolean): void {
    const { stage } = this;
    if (plain && this.#held) this.#carry(this.#held, to);
    else if (plain && isBrush(stage.tool)) this.#useAlong(from, to);
    else stage.scroll(from.x - to.x, from.y - to.y);
  }

  /** Uses the tool on the cells, and leaves the pointer on the last. */
  use(cells: number[]): void {
    const { stage } = this;
    const { game, tool } = stage;
    const last = cells.at(-1);
    if (last === undefined) return;
    if (stage.pointing || !game.settings.sight) game.point(last);
    if (tool === 'walk') game.send(last);
    else if (tool === 'plan') game.place('goal', last);
    else game.paint(tool, cells);
    stage.follow(
      tool === 'walk' && (game.board.levels > 1 || !stage.showsWholeMap) ? 'unit' : undefined,
    );
  }

  #carry({ marker, offset }: { marker: Grabbed; offset: Point }, to: Point): void {
    const { game, renderer } = this.stage;
    const cell = renderer.painter().pick({ x: to.x + offset.x, y: to.y + offset.y });
    this.stage.follow(undefined);
    if (cell === undefined) return;
    if (marker === 'pointer') game.point(cell);
    else game.place(marker, cell);
  }

  #useAlong(from: Point, to: Point): void {
    const painter = this.stage.renderer.painter();
    const parts = Math.ceil((4 * Math.hypot(to.x - from.x, to.y - from.y)) / painter.scale) || 1;
    const cells = Array.from({ length: parts + 1 }, (_, part) =>
      painter.pick({
        x: from.x + ((to.x - from.x) * part) / parts,
        y: from.y + ((to.y - from.y) * part) / parts,
      }),
    );
    this.use(cells.filter((cell) => cell !== undefined));
  }

  #markerAt(at: Point, isFinger: boolean): { marker: Grabbed; offset: Point } | undefined {
    const { game, renderer, tool } = this.stage;
    const painter = renderer.painter();
    const { unit, goal, others = [] } = game.places;
    const pointer = isFinger && game.settings.sight ? game.pointer : undefined;
    const markers: [Grabbed, number | undefined][] = [
      ['unit', unit],
      ['goal', goal],
      ['pointer', pointer],
      ...others.entries(),
    ];
    // With a brush in hand, the tiles next to a marker must stay free to paint.
    let least = unitRadius(painter) + (isBrush(tool) ? 0 : REACH[isFinger ? 'finger' : 'mouse']);
    let found;
    for (const [marker, cell] of markers) {
      for (const [x, y] of cell === undefined ? [] : painter.pixelsOf(cell)) {
        const flag = marker === 'goal' && !isBrush(tool) ? flagSize(painter) : 0;
        const apart = Math.min(
          Math.hypot(at.x - x, at.y - y),
          Math.hypot(at.x - x - 0.25 * flag, at.y - y + 0.7 * flag),
        );
        if (apart < least)
          [least, found] = [apart, { marker, offset: { x: x - at.x, y: y - at.y } }];
      }
    }
    return found;
  }
}
