import { find } from './dom.js';

const NEWS_MS = 5000;
let timer: number | undefined;

export function dismiss(): void {
  find('#notice').hidden = true;
}

/** News goes by itself. A problem stays until it is dismissed or put right. */
export function tell(text: string, kind: 'news' | 'problem' = 'news'): void {
  Object.assign(find('#notice'), { hidden: false, className: kind });
  find('#notice-text').textContent = text;
  clearTimeout(timer);
  if (kind === 'news') timer = window.setTimeout(dismiss, NEWS_MS);
}

export function complain(what: string, error: unknown): void {
  const why = error instanceof Error ? error.message : String(error);
  tell(`${what} ${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.?$/, '.')}`, 'problem');
}
