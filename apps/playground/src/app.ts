import { fitCanvases, Screen, type Canvases } from './draw/screen.js';
import type { Stage } from './draw/stage.js';
import { writeAddress, type Link } from './model/address.js';
import { Camera, type Frame } from './model/camera.js';
import type { Game } from './model/game.js';
import { openLink, type Session } from './model/session.js';
import type { Settings } from './model/settings.js';
import { AnswerPanel } from './ui/answer-panel.js';
import { find } from './ui/dom.js';
import { dismiss } from './ui/notice.js';
import type { Tool } from './ui/tools.js';

/** The words follow an answer after this long: no one reads them at each frame. */
const WORDS_MS = 100;
/** The address, and the words about the view, wait until nothing has changed for this long. */
const REST_MS = 400;

/** A first scale that suits the screen and what is to be seen on it. */
function firstFrame({ clientWidth: width, clientHeight: height }: HTMLElement, game: Game): Frame {
  const steps = game.crowd ? 46 : game.board.storeyed ? 27 : 30;
  const usual = (0.62 * Math.sqrt(width * height) + 330) / steps;
  const fitting = Math.min(64, (0.6 * Math.min(width, height)) / Math.sqrt(game.board.columns));
  return { width, height, scale: Math.round(Math.max(14, usual, fitting)) };
}

/** The present world, and the loop that shows it. It draws only while something changes. */
export class App {
  session!: Session;
  camera!: Camera;
  screen!: Screen;
  tool: Tool = 'walk';
  /** What the camera keeps in sight. */
  #followed: 'unit' | 'pointer' | undefined;
  #lastFrame: number | undefined;
  #waking = false;
  #cold = true;
  #shown = { revision: -1, sheet: undefined as unknown };
  #wordsTimer: number | undefined;
  #restTimer: number | undefined;
  readonly #listeners: ((session: Session) => void)[] = [];
  readonly #panel = new AnswerPanel(() => this.#showWords());
  readonly #canvases: Canvases = {
    map: find('#map'),
    solid: find('#solid'),
    overview: find('#overview'),
  };

  constructor(session: Session) {
    this.open(session);
    const observer = new ResizeObserver(() => this.#resize());
    for (const canvas of Object.values(this.#canvases)) observer.observe(canvas);
  }

  get game(): Game {
    return this.session.game;
  }

  stage(): Stage {
    return this.screen.stage();
  }

  /** Calls back now, and for each new world. */
  onSession(listener: (session: Session) => void): void {
    this.#listeners.push(listener);
    listener(this.session);
  }

  openLink(link: Link): void {
    this.open(openLink(link));
  }

  open(session: Session): void {
    const { game } = session;
    const camera = new Camera(
      game.board,
      game.settings,
      firstFrame(this.#canvases.map, game),
      game.unit,
    );
    camera.centreBetween(game.unit, game.board.storeyed ? undefined : game.goal);
    // Into the middle of what the insets leave free.
    const aside = Math.max(0, Math.min(90, (camera.frame.width - 500) / 4));
    camera.pan(aside / camera.frame.scale + (game.board.storeyed ? 2 : 0), 0);
    const screen = new Screen(this.#canvases, game, camera);
    // Nothing has failed, so the old world can go.
    const old = this.session as Session | undefined;
    if (old) for (const owned of [this.screen.overview, this.camera, old.game]) owned.dispose();
    Object.assign(this, { session, camera, screen });
    this.#followed = undefined;
    find('#solid-frame').hidden = !screen.solid;
    dismiss();
    for (const listener of this.#listeners) listener(session);
    this.#showWords();
    this.wake();
  }

  setSettings(settings: Settings): void {
    this.camera.setSettings(settings);
    this.game.setSettings(settings);
    dismiss();
    this.wake();
  }

  setTool(tool: Tool): void {
    this.tool = tool;
    this.wake();
  }

  /** Uses the tool on the cells, and leaves the pointer on the last. */
  use(cells: number[]): void {
    const { game, tool } = this;
    const last = cells.at(-1);
    if (last === undefined) return;
    game.point(last);
    if (tool === 'walk') game.send(last);
    else if (tool === 'plan') game.plan(last);
    else game.paint(cells.map((cell) => ({ brush: tool, cell })));
    this.follow(tool === 'walk' ? 'unit' : undefined);
  }

  follow(what: 'unit' | 'pointer' | undefined): void {
    this.#followed = what;
    this.wake();
  }

  /** By pixels. */
  scroll(x: number, y: number): void {
    this.camera.pan(x / this.camera.frame.scale, y / this.camera.frame.scale);
    this.follow(undefined);
  }

  zoom(factor: number): void {
    this.camera.reframe({ scale: factor * this.camera.frame.scale });
    this.wake();
  }

  lookAt(cell: number): void {
    this.camera.jumpTo(cell);
    this.showLevel(this.game.board.level(cell));
  }

  showLevel(level: number): void {
    this.camera.level = level;
    this.screen.insetsStale = true;
    this.#showWords();
    this.follow(undefined);
  }

  turnSolid(right: number, down: number): void {
    this.screen.solid?.turnBy(right, down);
    this.screen.insetsStale = true;
    this.wake();
  }

  writeAddress(): void {
    const { settings, unit, goal, dabs } = this.game;
    const hash =
      this.session.file === undefined ? writeAddress({ settings, unit, goal, dabs }) : '';
    if (hash !== location.hash) history.replaceState(null, '', hash || location.pathname);
  }

  /** Asks for a frame. */
  wake(): void {
    if (!this.#waking) requestAnimationFrame((now) => this.#frame(now));
    this.#waking = true;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#canvases.map;
    fitCanvases(this.#canvases);
    this.camera.reframe({ width, height });
    this.screen.insetsStale = true;
    this.#draw();
  }

  #frame(now: number): void {
    const { game, camera } = this;
    const seconds = Math.min(0.1, (now - (this.#lastFrame ?? now - 16)) / 1000);
    let moving = game.advance(seconds);
    const followed = this.#followed && game[this.#followed];
    if (followed !== undefined) {
      if (this.#followed === 'unit') camera.level = game.board.level(followed);
      if (!camera.approach(followed, Math.min(1, 7 * seconds))) moving = true;
    }
    this.#draw();
    this.#waking = false;
    this.#lastFrame = moving ? now : undefined;
    if (moving) this.wake();
  }

  #draw(): void {
    this.screen.draw(this.tool === 'raise' || this.tool === 'lower');
    const [{ revision }, { sheet }] = [this.game, this.camera];
    if (revision !== this.#shown.revision) {
      this.#wordsTimer ??= window.setTimeout(() => this.#showWords(), WORDS_MS);
    }
    if (revision !== this.#shown.revision || sheet !== this.#shown.sheet) {
      clearTimeout(this.#restTimer);
      this.#restTimer = window.setTimeout(() => this.#rest(), REST_MS);
    }
    this.#shown = { revision, sheet };
  }

  #rest(): void {
    // The first answers came while the browser was still compiling, so their times mislead.
    if (this.#cold) this.game.setSettings(this.game.settings);
    this.#cold = false;
    this.#showWords();
    this.writeAddress();
  }

  #showWords(): void {
    clearTimeout(this.#wordsTimer);
    this.#wordsTimer = undefined;
    this.#panel.show(this.session, this.camera);
    for (const button of find('#storeys').querySelectorAll('button')) {
      button.ariaPressed = String(+button.value === this.camera.level);
    }
  }
}
