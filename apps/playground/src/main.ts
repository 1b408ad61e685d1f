import { init } from 'tilelore';
import { App } from './app.js';
import { readAddress } from './model/address.js';
import { openLink } from './model/session.js';
import { DEFAULTS } from './model/settings.js';
import { find } from './ui/dom.js';
import { wireForm } from './ui/form.js';
import { wireKeys } from './ui/keys.js';
import { complain, dismiss } from './ui/notice.js';
import { wirePointing } from './ui/pointing.js';
import { wireSharing } from './ui/sharing.js';
import { wireTools } from './ui/tools.js';

declare global {
  /** For the browser's console, the tests and the benchmark. */
  var playground: App;
}

function firstApp(): App {
  let session;
  try {
    session = openLink(readAddress(location.hash));
  } catch (error) {
    const app = new App(openLink({ settings: DEFAULTS }));
    complain('This link cannot be opened, so here is the globe.', error);
    return app;
  }
  return new App(session);
}

async function start(): Promise<void> {
  await init();
  const app = firstApp();
  for (const wire of [wireForm, wireTools, wireKeys, wirePointing, wireSharing]) wire(app);
  globalThis.playground = app;
}

find('#dismiss').addEventListener('click', dismiss);
start().catch((error: unknown) => complain('The playground cannot start.', error));
