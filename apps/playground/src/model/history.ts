import type { Board } from './board.js';
import { paint, restore } from './brushes.js';
import type { Brush } from './tools.js';
import { isStroke, strokesOf, type Places, type Step, type Stroke } from './work.js';

/** Paints the world, and keeps the steps for undo and redo. */
export class History {
  /** The cells whose paint has changed. Whoever draws them empties this. */
  readonly changedCells = new Set<number>();
  /** The step that the gesture under way adds to. */
  #open: Step | undefined;

  constructor(
    private readonly board: Board,
    readonly steps: Step[],
    public done: number,
  ) {
    this.#replay();
  }

  /** Ends a gesture, so that the next change is a step of its own. */
  close(): void {
    this.#open = undefined;
  }

  /** Adds cells to the open stroke, which takes each cell once. */
  paint(brush: Brush, cells: readonly number[]): void {
    const open = this.#open && isStroke(this.#open) && this.#open.brush === brush && this.#open;
    const stroke: Stroke = open || { brush, cells: [] };
    const fresh = [...new Set(cells)].filter((cell) => !stroke.cells.includes(cell));
    if (!fresh.length) return;
    if (!open) this.steps.splice(this.done++, Infinity, (this.#open = stroke));
    const first = stroke.cells.push(...fresh) - fresh.length;
    this.board.world.batchEdits(() => paint(this.board, stroke, first));
    this.#noteChanged(fresh);
  }

  /** Notes the places before a move. Unlike a stroke, a move keeps the steps that can be redone. */
  move(places: Places): void {
    if (this.#open && !isStroke(this.#open)) return;
    this.steps.splice(this.done++, 0, (this.#open = { places }));
  }

  /** Undoes the last step, if there is one, and returns the places that then hold. */
  undo(places: Places): Places {
    if (!this.done) return places;
    const step = this.steps[this.done - 1];
    if (isStroke(step)) restore(this.board, [...new Set(strokesOf(this).flatMap(cellsOf))]);
    this.done--;
    if (isStroke(step)) this.#replay();
    return this.#finish(step, places);
  }

  redo(places: Places): Places {
    if (this.done === this.steps.length) return places;
    const step = this.steps[this.done++];
    if (isStroke(step)) this.board.world.batchEdits(() => paint(this.board, step));
    return this.#finish(step, places);
  }

  #finish(step: Step, places: Places): Places {
    this.close();
    if (isStroke(step)) this.#noteChanged(step.cells);
    else [places, step.places] = [step.places, places];
    return places;
  }

  #replay(): void {
    this.board.world.batchEdits(() => {
      for (const stroke of strokesOf(this)) paint(this.board, stroke);
    });
  }

  #noteChanged(cells: readonly number[]): void {
    for (const cell of cells) this.changedCells.add(cell);
  }
}

const cellsOf = ({ cells }: Stroke) => cells;
