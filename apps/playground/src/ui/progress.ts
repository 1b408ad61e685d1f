/** The bar that shows long work. Its style sheet keeps it unseen for the first moments. */
import { find, setText } from './dom.js';

/** Without a share the bar only shows that work goes on, and that work cannot be cancelled. */
export function showProgress(doing: string, share?: number): void {
  const bar = find<HTMLProgressElement>('#progress progress');
  if (share === undefined) bar.removeAttribute('value');
  else bar.value = share;
  setText(find('#progress-text'), `${doing}…`);
  find('#cancel').hidden = share === undefined;
  find('#progress').hidden = false;
}

export function hideProgress(): void {
  find('#progress').hidden = true;
}
