/** Plays back the library's search beside a plain A*, in slow motion. */
import { COLOURS } from '../draw/colour.js';
import type { FilmedRun, RaceFilm } from '../draw/race-film.js';
import { addCircle, addSegment, contextOf, drawFlag, drawUnit } from '../draw/shapes-2d.js';
import { strokeOutlined, type Context } from '../draw/shapes-2d.js';
import { showTime } from '../model/stopwatch.js';
import { counted, numeral, rounded } from '../model/words.js';
import type { App } from './app.js';
import { find, setText } from './dom.js';
import { showError } from './notice.js';
import { Ended } from './remote.js';

/** How long the slower search takes to play. */
const PLAY_MS = 3500;
const SEARCHED = '#8a2be2';

const METHODS: Record<string, string | undefined> = {
  JPS: 'Jump point search scans past open ground, and stops at',
  'A*': 'A* reached',
};

/** One search, which is drawn up to any share of its course. */
class Lane {
  readonly #figure: HTMLElement;
  readonly #ground: OffscreenCanvas;
  /** The marks are gathered apart, so that they can be laid over the ground half clear. */
  readonly #marks: Context;
  #drawn = 0;

  constructor(
    private readonly name: keyof RaceFilm['runs'],
    private readonly film: RaceFilm,
  ) {
    const { width, height } = film.ground;
    this.#figure = find(`#lane-${name}`);
    Object.assign(find('canvas', this.#figure), { width, height });
    this.#ground = new OffscreenCanvas(width, height);
    contextOf(this.#ground).putImageData(film.ground, 0, 0);
    this.#marks = contextOf(new OffscreenCanvas(width, height));
    this.#marks.fillStyle = SEARCHED;
  }

  get run(): FilmedRun {
    return this.film.runs[this.name];
  }

  draw(share: number): void {
    const { run, film } = this;
    const count = Math.round((share * run.reached.length) / 2);
    this.#markUpTo(count);
    const context = contextOf(find<HTMLCanvasElement>('canvas', this.#figure));
    context.clearRect(0, 0, film.ground.width, film.ground.height);
    context.drawImage(this.#ground, 0, 0);
    context.globalAlpha = run.kernel === 'JPS' ? 1 : 0.6;
    context.drawImage(this.#marks.canvas, 0, 0);
    context.globalAlpha = 1;
    if (share === 1) this.#drawPath(context);
    if (film.ends[0]) drawUnit(context, film.ends[0], 9);
    if (film.ends[1]) drawFlag(context, film.ends[1], 30);
    const method = METHODS[run.kernel];
    const words = method && `${method} ${counted(count, 'tile')}.`;
    const instant =
      run.cost < Infinity ? 'The straight line is clear' : 'It knows that the flag is cut off';
    setText(find('.words', this.#figure), words ?? `${instant}, so it needs no search.`);
    setText(find('.time', this.#figure), share ? showTime(share * run.ms) : '');
  }

  #markUpTo(count: number): void {
    const { reached, kernel } = this.run;
    const marks = this.#marks;
    const radius = Math.max(
      kernel === 'JPS' ? (reached.length > 4000 ? 1 : 3) : 0.6,
      0.5 * this.film.scale,
    );
    for (; this.#drawn < count; this.#drawn++) {
      const [x, y] = [reached[2 * this.#drawn], reached[2 * this.#drawn + 1]];
      if (radius < 2) {
        marks.fillRect(
          Math.round(x - radius),
          Math.round(y - radius),
          Math.ceil(2 * radius),
          Math.ceil(2 * radius),
        );
        continue;
      }
      marks.beginPath();
      addCircle(marks, x, y, radius);
      marks.fill();
    }
  }

  #drawPath(context: Context): void {
    const { path } = this.run;
    context.beginPath();
    for (let at = 1; at < path.length; at++) {
      // A step across a seam leaps over the picture.
      const length = Math.hypot(path[at][0] - path[at - 1][0], path[at][1] - path[at - 1][1]);
      if (length < 3 * this.film.scale) addSegment(context, path[at - 1], path[at]);
    }
    strokeOutlined(context, COLOURS.path, COLOURS.white, 3.5);
  }
}

function verdictOf({ tilelore, plain }: RaceFilm['runs']): string {
  const ratio = Math.max(plain.ms / tilelore.ms, tilelore.ms / plain.ms);
  const times = ratio < 10 ? rounded(ratio) : numeral(Math.round(ratio));
  const winner = plain.ms > tilelore.ms ? 'tilelore' : 'The plain A*';
  const speed = ratio < 1.1 ? 'They took about as long.' : `${winner} was ${times} times as fast.`;
  const [ours, theirs] = [tilelore, plain].map(({ cost }) => rounded(cost));
  if (ours !== theirs) return `${speed} The paths cost ${ours} and ${theirs}.`;
  return `${speed} ${plain.cost < Infinity ? `Both paths cost ${ours}.` : 'There is no path.'}`;
}

function noteOf({ isShort, index, runs }: RaceFilm): string {
  if (isShort && runs.plain.ms < 2 * runs.tilelore.ms)
    return 'A trip this short leaves little to win. Try a long one, or the scene Big map.';
  if (!index) return '';
  return `With an index, which took ${showTime(index.buildMs)} to prepare, tilelore takes ${showTime(index.ms)}.`;
}

export function setUpRace(app: App): void {
  const dialog = find<HTMLDialogElement>('#race');
  const [bar, stretch] = [
    find<HTMLProgressElement>('#race-progress'),
    find<HTMLInputElement>('#stretch'),
  ];
  let film: RaceFilm | undefined;
  let request = 0;

  function play(): void {
    cancelAnimationFrame(request);
    if (!film) return;
    const lanes = [new Lane('tilelore', film), new Lane('plain', film)];
    const longest = Math.max(...lanes.map(({ run }) => run.ms));
    const start =
      performance.now() - (matchMedia('(prefers-reduced-motion)').matches ? PLAY_MS : 0);
    const verdict = verdictOf(film.runs);
    const frame = () => {
      const share = Math.min(1, (performance.now() - start) / PLAY_MS);
      for (const lane of lanes)
        lane.draw(Math.min(1, stretch.checked ? share : share * (longest / lane.run.ms)));
      setText(find('#verdict'), share < 1 ? 'Searching, in slow motion…' : verdict);
      if (share < 1) request = requestAnimationFrame(frame);
    };
    setText(find('#race-note'), noteOf(film));
    frame();
  }

  async function start(): Promise<void> {
    film = undefined;
    bar.removeAttribute('value');
    dialog.className = 'preparing';
    dialog.showModal();
    try {
      film = await app.call('race');
      if (film) dialog.className = '';
      play();
    } catch (error) {
      dialog.close();
      if (!(error instanceof Ended)) showError('There is no search to watch.', error);
    }
  }

  find('#watch').addEventListener('click', () => void start());
  find('#replay').addEventListener('click', play);
  stretch.addEventListener('change', play);
  find('#close-race').addEventListener('click', () => dialog.close());
  dialog.addEventListener('close', () => {
    cancelAnimationFrame(request);
    app.send('endRace');
  });
  app.on('progress', (share) => (bar.value = share));
  app.on('world', () => dialog.close());
}
