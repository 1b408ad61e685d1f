/**
 * Keeps the work of each entry of the tab's history, for Back, Forward and a reload. The entry holds
 * only a key. The work is in sessionStorage, which is written at once and lasts as long as the tab.
 */
import { formatLink } from '../model/link.js';
import type { Work } from '../model/work.js';

/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY_MS = 300;

export const newKey = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

const storageKey = (key: string) => `tilelore/${key}`;

/** Holds the key of the work that was written last. */
const LAST = storageKey('last');

export class Journal {
  /** The key of the world that is shown. */
  key: string | undefined;
  /** The link that was last put in the address bar. */
  hash: string | undefined;
  /** The work that the browser has refused to store. It lasts until the page is left. */
  readonly unstored = new Map<string, Work>();
  #work: Work | undefined;
  #timer: number | undefined;

  /** The key of the entry that the browser is at, unless the user has typed its address. */
  get keyOfEntry(): string | undefined {
    return (history.state as { key?: string } | null)?.key;
  }

  /**
   * Call this once, before any world opens. In Chromium, a reload that overtakes a change of the
   * address can arrive without the entry's key, so the entry is given the last one again.
   */
  recoverEntry(): void {
    const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (this.keyOfEntry !== undefined || visit?.type !== 'reload') return;
    const key = this.#stored(LAST);
    if (key) history.replaceState({ key }, '');
  }

  read(key: string): Work | undefined {
    return (
      this.unstored.get(key) ?? JSON.parse(this.#stored(storageKey(key)) ?? 'null') ?? undefined
    );
  }

  /** Makes `work` that of a new entry, or else of the entry that the browser is at. */
  begin(work: Work, isNewEntry: boolean): void {
    this.writeAddress();
    this.key = (isNewEntry ? undefined : this.keyOfEntry) ?? newKey();
    if (isNewEntry) history.pushState({ key: this.key }, '');
    this.write(work);
    this.claimEntry();
  }

  write(work: Work): void {
    if (this.key === undefined) return;
    this.#work = work;
    this.#timer ??= window.setTimeout(() => this.writeAddress(), ADDRESS_DELAY_MS);
    try {
      sessionStorage.setItem(storageKey(this.key), JSON.stringify(work));
      sessionStorage.setItem(LAST, this.key);
      this.unstored.delete(this.key);
    } catch {
      this.unstored.set(this.key, work);
    }
  }

  /** Gives the entry that the browser is at to the world that is shown. */
  claimEntry(): void {
    history.replaceState({ key: this.key }, '');
    this.writeAddress();
  }

  writeAddress(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#work || this.keyOfEntry !== this.key) return;
    this.hash = formatLink(this.#work).hash;
    if (this.hash !== location.hash)
      history.replaceState(history.state, '', this.hash || location.pathname + location.search);
  }

  /** A browser that blocks storage throws even for a read. */
  #stored(name: string): string | null {
    try {
      return sessionStorage.getItem(name);
    } catch {
      return null;
    }
  }
}
