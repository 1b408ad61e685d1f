/** Opens the user's maps, saves worlds, and shares links. */
import { formatLink } from '../model/link.js';
import type { MapFiles } from '../model/session.js';
import { DEFAULTS, quoted } from '../model/settings.js';
import { newWork } from '../model/work.js';
import { reportFailure, type App } from './app.js';
import { find } from './dom.js';
import { storedFiles } from './file-store.js';
import { newKey } from './journal.js';
import { showError, showNotice } from './notice.js';

const MAX_MEGABYTES = 64;
const MAX_FILES = 2000;

/** No reader needs these beside a map, and they can be large. A lone PNG is itself a map. */
const ART = /\.(png|jpe?g|gif|bmp|webp|ase(prite)?|psd|xcf|kra|ogg|wav|mp[34]|ttf|zip|exe|dll)$/i;
/** These only ever complete a map. */
const COMPANION = /\.(tsx|tsj|tx|tj|tiled-project)$/i;

type Chosen = [path: string, file: File][];

const byName = (files: Iterable<File>): Chosen => Array.from(files, (file) => [file.name, file]);

async function addEntry(entry: FileSystemEntry, chosen: Chosen): Promise<void> {
  if (entry.name.startsWith('.') || chosen.length > MAX_FILES) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return void chosen.push([entry.fullPath.slice(1), file]);
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const read = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let some; (some = await read()).length;) {
    for (const each of some) await addEntry(each, chosen);
  }
}

/** The dropped files, and all the files in a dropped folder. */
async function dropped({ items, files }: DataTransfer): Promise<Chosen> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return byName(files);
  const chosen: Chosen = [];
  for (const entry of entries) await addEntry(entry, chosen);
  return chosen;
}

async function readAll(chosen: Chosen, others: MapFiles = new Map()): Promise<MapFiles> {
  if (chosen.length > MAX_FILES) throw new Error(`there are more than ${MAX_FILES} files`);
  const maps = chosen.filter(([path]) => !ART.test(path));
  const wanted = maps.length || others.size ? maps : chosen;
  const sizes = [
    ...wanted.map(([, { size }]) => size),
    ...[...others.values()].map(({ length }) => length),
  ];
  if (sizes.reduce((sum, size) => sum + size) > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  const files = new Map(others);
  for (const [path, file] of wanted) files.set(path, new Uint8Array(await file.arrayBuffer()));
  return files;
}

/** With `adds`, or if all are tilesets, the files complete the map that is open. */
async function open(app: App, choosing: Promise<Chosen> | Chosen, adds = false): Promise<void> {
  let failure = 'That cannot be opened.';
  try {
    const chosen = await choosing;
    const paths = chosen.map(([path]) => path);
    if (!paths.length) return;
    const named = paths.find((path) => !ART.test(path) && !COMPANION.test(path));
    failure = `${quoted(named ?? paths[0])} cannot be opened.`;
    const completes = adds || (!named && paths.some((path) => COMPANION.test(path)));
    const old = completes && app.facts?.reading ? app.work.source : undefined;
    const files = await readAll(chosen, old && (await storedFiles(old.key)));
    const work = () => ({
      ...(old ? app.work : newWork(DEFAULTS)),
      source: { ...old, key: newKey() },
    });
    await app.open(work, failure, { files, replaces: !!old });
  } catch (error) {
    showError(failure, error);
  }
}

async function save(app: App): Promise<void> {
  const href = URL.createObjectURL(new Blob([await app.call('save')]));
  const { source, settings } = app.work;
  const name = source?.name?.replace(/^.*\/|\.[^.]*$/g, '') ?? `${settings.fill}-${settings.seed}`;
  Object.assign(document.createElement('a'), { href, download: `${name}.tlw` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function share({ work, journal }: App): Promise<void> {
  if (!formatLink(work).whole) {
    const what = work.source ? 'a map from a file' : 'this much paint';
    return showNotice(`A link cannot hold ${what}. Save it, and send the file.`, 'problem');
  }
  journal.writeAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    showNotice('The link is copied.');
  } catch {
    showNotice('Copy the link from the address bar.');
  }
}

function setUpDrop(app: App): void {
  const zone = find('#drop-zone');
  document.addEventListener('dragover', (event) => {
    event.preventDefault();
    zone.hidden = !event.dataTransfer?.types.includes('Files');
  });
  document.addEventListener('dragenter', (event) => event.preventDefault());
  document.addEventListener('dragleave', ({ relatedTarget }) => (zone.hidden ||= !relatedTarget));
  document.addEventListener('drop', (event) => {
    event.preventDefault();
    zone.hidden = true;
    if (event.dataTransfer) void open(app, dropped(event.dataTransfer));
  });
}

export function setUpFiles(app: App): void {
  for (const [button, picker] of Object.entries({
    '#open': '#file',
    '#add-files': '#more-files',
  })) {
    const input = find<HTMLInputElement>(picker);
    find(button).addEventListener('click', () => input.click());
    input.addEventListener('change', () => {
      void open(app, byName(input.files ?? []), picker !== '#file');
      input.value = ''; // so that the same file can be chosen again
    });
  }
  setUpDrop(app);
  find('#save').addEventListener('click', () => save(app).catch(reportFailure));
  find('#share').addEventListener('click', () => void share(app));
}
