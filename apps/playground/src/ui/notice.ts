import { asSentence, find } from './dom.js';

const NOTICE_MS = 5000;
let timer: number | undefined;

export function dismissNotice(): void {
  find('#notice').hidden = true;
}

/** News disappears after a few seconds. A problem stays until it is dismissed or solved. */
export function showNotice(text: string, kind: 'news' | 'problem' = 'news'): void {
  Object.assign(find('#notice'), { hidden: false, className: kind });
  find('#notice-text').textContent = text;
  clearTimeout(timer);
  if (kind === 'news') timer = window.setTimeout(dismissNotice, NOTICE_MS);
}

export function showError(what: string, error: unknown): void {
  const why = error instanceof Error ? error.message : String(error);
  // A message that starts with a file's name keeps that name's letter case.
  showNotice(`${what} ${/^\S*[./]\S*[:,]/.test(why) ? why : asSentence(why)}`, 'problem');
}
