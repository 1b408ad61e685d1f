import { App } from './ui/app.js';
import { setUpAnswers } from './ui/answer-panel.js';
import { find } from './ui/dom.js';
import { setUpFiles } from './ui/files.js';
import { setUpForm } from './ui/form.js';
import { setUpKeys } from './ui/keys.js';
import { dismissNotice, showError } from './ui/notice.js';
import { setUpPointer } from './ui/pointer.js';
import { setUpRace } from './ui/race-dialog.js';
import { setUpReading } from './ui/reading-panel.js';
import { setUpTools } from './ui/tools.js';

declare global {
  /** For the browser's console, the tests and the benchmark. */
  var playground: App;
}

const app = new App();
const parts = [setUpAnswers, setUpForm, setUpTools, setUpKeys, setUpPointer, setUpFiles];
for (const setUp of [...parts, setUpReading, setUpRace]) setUp(app);
find('#dismiss').addEventListener('click', dismissNotice);
app.start().then(
  () => (globalThis.playground = app),
  (error: unknown) => showError('The playground cannot start.', error),
);
