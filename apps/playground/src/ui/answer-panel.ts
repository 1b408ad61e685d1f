/** A card for each answer, which opens on the code that asks for it. */
import { codeOf, LANGUAGES, type LanguageName } from '../code/languages.js';
import type { AnswerName } from '../model/answers.js';
import { showTime } from '../model/stopwatch.js';
import type { Report } from '../worker/protocol.js';
import type { App } from './app.js';
import { addButton, addElement, find, markChosen, setText } from './dom.js';

/** In the order of the panel. */
const TITLES: Record<AnswerName, string> = {
  army: 'Army',
  shot: 'Shots and cover',
  flow: 'Flow field',
  path: 'Path',
  borders: 'Borders',
  light: 'Light',
  sight: 'Line of sight',
  range: 'Movement range',
  fov: 'Field of view',
  world: 'World',
  view: 'View',
};

const NAMES = Object.keys(TITLES) as AnswerName[];

/** These answers have a switch among the settings, so that the map shows one idea at a time. */
const SWITCHED: AnswerName[] = ['sight', 'range', 'fov'];

const timeText = (ms?: number) => (ms === undefined ? '' : showTime(ms));

function addCard(name: AnswerName): void {
  const card = find(
    '.answer',
    document.importNode(find<HTMLTemplateElement>('#answer').content, true),
  );
  Object.assign(card, { id: name, hidden: true });
  find('b', card).textContent = TITLES[name];
  addElement(find('summary', card), 'span').className = 'note';
  if (name === 'sight') addElement(find('summary', card), 'span').id = 'side-view';
  if (SWITCHED.includes(name)) {
    Object.assign(find('input', card), { name, ariaLabel: `Show ${TITLES[name].toLowerCase()}` });
    // The card of an answer that is off has no code to open, so a click turns the answer on.
    find('summary', card).addEventListener(
      'click',
      () => card.matches('.off') && find('input', card).click(),
    );
  } else find('.show', card).remove();
  find('#answers').append(card);
}

/** The answer that a scene is about. It is repeated under the map. */
function leadingAnswer({ answers }: Report, { work }: App): AnswerName {
  const first = NAMES.find((name) => answers[name]) ?? 'path';
  const isAboutSight = work.settings.sight && !work.source && work.settings.fill === 'battlefield';
  return isAboutSight ? 'sight' : first;
}

function showReport(app: App, report: Report, language: LanguageName): void {
  for (const name of NAMES) {
    const [card, answer] = [find(`#${name}`), report.answers[name]];
    card.hidden = !answer;
    if (!answer) continue;
    card.classList.toggle(
      'off',
      SWITCHED.includes(name) && !find<HTMLInputElement>('input', card).checked,
    );
    setText(find('.words', card), answer.words);
    setText(find('.note', card), answer.note ?? '');
    setText(find('.time', card), timeText(answer.ms));
    setText(
      find('code', card),
      answer.question ? codeOf(language, answer.question, report.sizes) : '',
    );
    find('pre', card).hidden = !answer.question;
  }
  find('#side-view').hidden = !report.hasSideView;
  const leading = report.answers[leadingAnswer(report, app)];
  setText(find('#result-words'), leading?.words ?? '');
  setText(find('#result-time'), timeText(leading?.ms));
}

export function setUpAnswers(app: App): void {
  let language: LanguageName = 'c';
  let last: Report | undefined;
  let isNewWorld = true;
  NAMES.forEach(addCard);
  for (const [name, { title }] of Object.entries(LANGUAGES)) {
    const choose = () => {
      markChosen(find('#languages'), (language = name as LanguageName));
      if (last) showReport(app, last, language);
    };
    addButton(find('#languages'), title, title, choose).value = name;
  }
  markChosen(find('#languages'), language);
  app.on('world', () => (isNewWorld = true));
  app.on('report', (report) => {
    showReport(app, (last = report), language);
    for (const name of isNewWorld ? NAMES : [])
      find<HTMLDetailsElement>(`#${name} details`).open = name === leadingAnswer(report, app);
    isNewWorld = false;
  });
}
