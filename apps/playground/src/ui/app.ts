import type { CanvasName, Layout } from '../draw/renderer.js';
import { parseLink } from '../model/link.js';
import type { MapFiles } from '../model/session.js';
import { DEFAULTS } from '../model/settings.js';
import { newWork, strokesOf, type Work } from '../model/work.js';
import type { Commands } from '../worker/commands.js';
import type { Facts, Method, News, Report } from '../worker/protocol.js';
import { find } from './dom.js';
import { storedFiles, storeFiles, unstoredFiles } from './file-store.js';
import { Journal } from './journal.js';
import { dismissNotice, showError, showNotice } from './notice.js';
import { hideProgress, showProgress } from './progress.js';
import { Ended, Remote, type Result } from './remote.js';

const HOLDERS: Record<CanvasName, string> = {
  map: '#map',
  view3d: '#view-3d',
  minimap: '#minimap',
  sideView: '#side-view',
};

/** A world that has not answered for this long is shown to be busy. */
const BUSY_MS = 400;
/** More pixels than this for each of the page's cost time, and do not show. */
const MOST_DENSITY = 2;

interface Events {
  /** A world is shown: a new one, or the old one again when a new one has not opened. */
  world: Facts;
  work: Work;
  report: Report;
  /** The share that is done of a race's preparation. */
  progress: number;
}

interface OpenOptions {
  /** The world takes the place of the history's present entry, and does not follow it. */
  replaces?: boolean;
  /** The files of the work's source, if they are not stored yet. */
  files?: MapFiles;
}

function layout(): Layout {
  const { clientWidth, clientHeight } = find('#map');
  return {
    width: Math.max(1, clientWidth),
    height: Math.max(1, clientHeight),
    density: Math.min(MOST_DENSITY, devicePixelRatio),
    view3dWidth: find('#view-3d').clientWidth,
    minimapWidth: find('#insets').clientWidth,
  };
}

/** The page's side of the playground: which world is shown, and how the user got there. */
export class App {
  work: Work = newWork(DEFAULTS);
  facts: Facts | undefined;
  readonly journal = new Journal();
  #shown: Remote | undefined;
  #opening: Remote | undefined;
  #unanswered = 0;
  #busyTimer: number | undefined;
  #isBusy = false;
  #hasWarned = false;
  readonly #events = new EventTarget();

  /** Whether a world is on its way. */
  get isOpening(): boolean {
    return !!this.#opening;
  }

  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): void {
    this.#events.addEventListener(name, (event) => listener((event as CustomEvent).detail));
  }

  async start(): Promise<void> {
    this.journal.recoverEntry();
    addEventListener('popstate', () => void this.#followHistory());
    addEventListener('beforeunload', (event) => {
      if (this.#isBusy || this.#isUnstored) event.preventDefault();
    });
    find('#cancel').addEventListener('click', () => this.cancel());
    const observer = new ResizeObserver(() => this.send('resize', layout()));
    for (const selector of ['#map', '#view-3d']) observer.observe(find(selector));
    try {
      await this.#open(this.#workOfEntry(), { replaces: true });
    } catch (error) {
      if (this.#opening || this.#shown) return reportFailure(error);
      await this.#open(newWork(DEFAULTS), {});
      if (!(error instanceof Ended))
        showError('This link cannot be opened, so here is the globe.', error);
    }
  }

  /** Opens a world, or shows `failure` with its cause and leaves the present world as it is. */
  async open(work: () => Work, failure: string, options: OpenOptions = {}): Promise<boolean> {
    const hadPaint = strokesOf(this.work).length > 0;
    try {
      await this.#open(work(), options);
      if (hadPaint && !options.replaces) showNotice('Your paint is kept. Go Back to return to it.');
      return true;
    } catch (error) {
      if (!(error instanceof Ended)) showError(failure, error);
      if (this.facts && !this.#opening) this.#emit('world', this.facts);
      return false;
    }
  }

  /** Stops opening a world. */
  cancel(): void {
    this.#opening?.end();
  }

  /** Gives the world a command, and resolves once the map shows its effect. */
  async call<Name extends Method>(
    method: Name,
    ...values: Parameters<Commands[Name]>
  ): Result<Name> {
    if (!this.#shown) throw new Ended();
    if (method !== 'race' && this.#unanswered++ === 0) this.#watchForBusy();
    try {
      return await this.#shown.call(method, ...values);
    } finally {
      if (method !== 'race') this.#unanswered--;
      this.#watchForBusy();
    }
  }

  /** Like call(), for a command whose answer nobody needs. */
  send<Name extends Method>(method: Name, ...values: Parameters<Commands[Name]>): void {
    this.call(method, ...values).catch(reportFailure);
  }

  get #isUnstored(): boolean {
    return this.journal.unstored.size + unstoredFiles.size > 0;
  }

  #emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #workOfEntry(): Work {
    const key = this.journal.keyOfEntry;
    return (key === undefined ? undefined : this.journal.read(key)) ?? parseLink(location.hash);
  }

  async #followHistory(): Promise<void> {
    const { journal } = this;
    const isTyped = journal.keyOfEntry === undefined;
    this.cancel();
    if (isTyped ? location.hash !== journal.hash : journal.keyOfEntry !== journal.key) {
      const failure = isTyped
        ? 'This link cannot be opened.'
        : 'That world cannot be opened again.';
      await this.open(() => this.#workOfEntry(), failure, { replaces: true });
    }
    if (journal.keyOfEntry === undefined && !this.#opening) journal.claimEntry();
  }

  async #open(work: Work, { replaces, files }: OpenOptions): Promise<void> {
    this.cancel();
    const remote = (this.#opening = new Remote((news) => {
      if (news.kind === 'progress') showProgress(news.doing, news.share);
    }));
    showProgress('Starting', 0);
    try {
      const { source } = work;
      const facts = await remote.open(
        work,
        files ?? (source && (await storedFiles(source.key))),
        layout(),
      );
      if (source && files) await storeFiles(source.key, files);
      // This fails if the user has cancelled meanwhile.
      await remote.call('leave');
      await this.#show(remote, facts, !replaces);
    } catch (error) {
      remote.end();
      throw error;
    } finally {
      if (this.#opening === remote) this.#opening = undefined;
      if (!this.#opening) hideProgress();
    }
  }

  /** The old canvases stay under the new ones until those have been drawn. */
  async #show(remote: Remote, facts: Facts, isNewEntry: boolean): Promise<void> {
    const old = this.#shown;
    old?.end();
    [this.#shown, this.#opening, this.facts, this.work] = [remote, undefined, facts, facts.work];
    remote.onNews = (news) => this.#hear(news);
    dismissNotice();
    this.journal.begin(facts.work, isNewEntry);
    find('#view-3d-frame').hidden = !facts.hasView3d;
    for (const [name, selector] of Object.entries(HOLDERS))
      find(selector).append(remote.canvases[name as CanvasName]);
    this.#emit('world', facts);
    this.#hear({ kind: 'work', work: facts.work });
    try {
      await Promise.all([this.call('resize', layout()), this.call('report')]);
    } finally {
      for (const canvas of Object.values(old?.canvases ?? {})) canvas.remove();
    }
  }

  #hear(news: News): void {
    if (news.kind === 'report') return this.#emit('report', news.report);
    if (news.kind === 'progress') return this.#emit('progress', news.share);
    this.journal.write((this.work = news.work));
    this.#emit('work', news.work);
    if (!this.#isUnstored || this.#hasWarned) return;
    this.#hasWarned = true;
    showNotice('The browser will not store this work, so Save it before you reload.', 'problem');
  }

  #watchForBusy(): void {
    clearTimeout(this.#busyTimer);
    if (this.#isBusy && !this.#opening) hideProgress();
    this.#isBusy = false;
    if (!this.#unanswered) return;
    this.#busyTimer = window.setTimeout(() => {
      this.#isBusy = true;
      if (!this.#opening) showProgress('Working');
    }, BUSY_MS);
  }
}

export function reportFailure(error: unknown): void {
  if (!(error instanceof Ended)) showError('That did not work.', error);
}
