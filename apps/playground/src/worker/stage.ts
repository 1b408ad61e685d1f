import { Renderer, type Canvases, type Layout } from '../draw/renderer.js';
import { answersOf } from '../model/answers.js';
import { Camera } from '../model/camera.js';
import type { Game } from '../model/game.js';
import type { Session } from '../model/session.js';
import type { Tool } from '../model/tools.js';
import type { Work } from '../model/work.js';
import { frameScene } from './framing.js';
import type { News, Report } from './protocol.js';

/** The panel is updated at most this often, since nobody can read it at every frame. */
const REPORT_MS = 120;
/** The answers are timed once nothing has changed for this long, and again after that long. */
const IDLE_MS = [300, 1200];
/** A hidden page gets no frames, so a command waits no longer than this for one. */
const FRAME_TIMEOUT_MS = 200;

/** Holds one world's camera and renderer, and draws frames while something changes. */
export class Stage {
  readonly game: Game;
  readonly camera: Camera;
  readonly renderer: Renderer;
  tool: Tool = 'plan';
  /** Whether a mouse or the keys are moving the pointer. */
  pointing = false;
  /** The number of frames drawn, for the benchmark. */
  frames = 0;
  /** While a race is on, nothing moves, so that the timings have the processor. */
  paused = false;
  /** What the camera scrolls to keep on screen. */
  #followed: 'unit' | 'pointer' | undefined;
  /** Until the user does something, the camera frames the path anew at each change of layout. */
  #isUntouched: boolean;
  #hasMovedCamera: boolean;
  /** The pixels to scroll by at the next frame, so that many events make only one view. */
  #scroll = { x: 0, y: 0 };
  #lastFrame: number | undefined;
  #frame: { request: number; timer?: number; waiting: (() => void)[] } | undefined;
  #sent = { work: -1, any: -1 };
  #reportTimer: number | undefined;
  #idleTimer: number | undefined;

  constructor(
    readonly session: Session,
    canvases: Canvases,
    private layout: Layout,
    private readonly post: (news: News) => void,
  ) {
    const { game, viewpoint } = session;
    const viewport = { width: layout.width, height: layout.height, scale: viewpoint?.scale ?? 30 };
    this.game = game;
    this.camera = new Camera(game.board, game.settings, viewport, viewpoint?.centre ?? game.unit);
    this.camera.level = Math.min(game.board.levels - 1, viewpoint?.level ?? this.camera.level);
    this.renderer = new Renderer(canvases, game, this.camera);
    this.#hasMovedCamera = !!viewpoint;
    this.#isUntouched = !viewpoint;
    this.#sent.work = game.revisions.work;
  }

  get work(): Work {
    const { centre, level, viewport } = this.camera;
    const viewpoint = this.#hasMovedCamera ? { centre, level, scale: viewport.scale } : undefined;
    return { ...this.game.work, source: this.session.source, viewpoint };
  }

  get showsWholeMap(): boolean {
    const { board } = this.game;
    if (!board.isGrid || this.camera.tiles.isometric) return false;
    const [shown, { width, height }] = [this.camera.window(), board.world.surface.info];
    return shown.left <= 0 && shown.top <= 0 && shown.right >= width && shown.bottom >= height;
  }

  resize(layout: Layout): void {
    this.layout = layout;
    this.renderer.resize(layout);
    this.camera.resize({ width: layout.width, height: layout.height });
    if (this.#isUntouched) this.frameTrip();
  }

  /** Shows what the scene is about: a building, the whole of a rectangle, or else the path. */
  frameTrip(): void {
    this.camera.level = this.game.board.level(this.game.unit);
    frameScene(this.camera, this.game, this.layout);
    this.follow(undefined);
  }

  /** The user has moved the camera. It follows the unit, the pointer, or nothing. */
  steerCamera(followed?: 'unit' | 'pointer'): void {
    this.#hasMovedCamera = true;
    this.touch();
    this.follow(followed);
  }

  touch(): void {
    this.#isUntouched = false;
  }

  follow(what: 'unit' | 'pointer' | undefined): void {
    this.#followed = what;
  }

  scroll(x: number, y: number): void {
    this.#scroll = { x: this.#scroll.x + x, y: this.#scroll.y + y };
    this.steerCamera();
  }

  /** Call this after each command. It passes on the work at once, and resolves at the next frame. */
  update(): Promise<void> {
    this.#sendWork();
    this.#idleSoon();
    const frame = this.#requestFrame();
    frame.timer ??= self.setTimeout(() => this.#onFrame(), FRAME_TIMEOUT_MS);
    return new Promise((resolve) => frame.waiting.push(resolve));
  }

  report(): Report {
    clearTimeout(this.#reportTimer);
    this.#reportTimer = undefined;
    const answers = Object.entries(answersOf(this.session, this.camera)).flatMap(
      ([name, answer]) => {
        if (!answer) return [];
        const { memo, ...rest } = answer;
        return [[name, { ms: memo?.ms, ...rest }]];
      },
    );
    const report = {
      answers: Object.fromEntries(answers),
      sizes: this.game.board.world.surface.info,
      level: this.camera.level,
      hasMinimap: this.renderer.needsMinimap,
      hasSideView: this.renderer.drawSideView(),
    };
    this.post({ kind: 'report', report });
    return report;
  }

  #requestFrame() {
    return (this.#frame ??= { request: requestAnimationFrame(() => this.#onFrame()), waiting: [] });
  }

  #onFrame(): void {
    const { request, timer, waiting } = this.#requestFrame();
    cancelAnimationFrame(request);
    clearTimeout(timer);
    this.#frame = undefined;
    const now = performance.now();
    const moving = this.#advance(Math.min(0.1, (now - (this.#lastFrame ?? now - 16)) / 1000));
    const { tool, pointing, game } = this;
    const withHeights =
      tool === 'raise' || tool === 'lower' || game.settings.heights === 'tabletop';
    // A frame that only the insets have asked for leaves the map as it is.
    if (moving || waiting.length || this.#lastFrame !== undefined) {
      this.renderer.drawMap({ withHeights, pointing });
      this.frames++;
    }
    const unfinished = this.renderer.drawInsets();
    this.#sendWork();
    if (game.revisions.any !== this.#sent.any) this.#idleSoon();
    this.#sent.any = game.revisions.any;
    this.#reportTimer ??= self.setTimeout(() => this.report(), REPORT_MS);
    this.#lastFrame = moving ? now : undefined;
    if (moving || unfinished) this.#requestFrame();
    for (const resolve of waiting) resolve();
  }

  /** Returns true while anything moves. */
  #advance(seconds: number): boolean {
    const { game, camera } = this;
    const { scale } = camera.viewport;
    camera.pan(this.#scroll.x / scale, this.#scroll.y / scale);
    this.#scroll = { x: 0, y: 0 };
    const moving = !this.paused && game.advance(seconds);
    const followed = this.#followed && game[this.#followed];
    if (followed === undefined) return moving;
    if (this.#followed === 'unit') camera.level = game.board.level(followed);
    return !camera.approach(followed, Math.min(1, 7 * seconds)) || moving;
  }

  #sendWork(): void {
    if (this.#sent.work === this.game.revisions.work) return;
    this.#sent.work = this.game.revisions.work;
    this.post({ kind: 'work', work: this.work });
  }

  #idleSoon(round = 0): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = self.setTimeout(() => {
      for (const answer of Object.values(answersOf(this.session, this.camera)))
        answer?.memo?.measure();
      this.report();
      // The camera and the pointer change too often to be stored at each change.
      this.post({ kind: 'work', work: this.work });
      if (round + 1 < IDLE_MS.length) this.#idleSoon(round + 1);
    }, IDLE_MS[round]);
  }
}
