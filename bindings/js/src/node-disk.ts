/** Gives the package Node's files. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { useDisk } from './load.js';

const pathOf = (name: string | URL) =>
  String(name).startsWith('file:') ? fileURLToPath(name) : String(name);

useDisk({
  has: (name) => !/^(https?|data|blob):/.test(String(name)),
  pathOf,
  read(name) {
    const path = pathOf(name);
    // Reading a pipe or a device might never end.
    if (!statSync(path).isFile()) throw new Error('it is not a regular file');
    return readFileSync(path);
  },
  list: (folder) => readdirSync(folder || '.'),
});
